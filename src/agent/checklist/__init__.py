"""What a request asks for, and how much of it has really happened. Code only; no model calls."""
