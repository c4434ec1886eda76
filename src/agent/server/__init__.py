"""What `langgraph.json` adds to a server: who may call it, and what each caller may see."""
