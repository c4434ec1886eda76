"""The graph's nodes, and what they share."""
