"""Messages to prompt and reply to action. Knows no graph and no particular tool."""
