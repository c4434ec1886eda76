"""Tokens, ownership, limits and metrics, as langgraph.json names them."""

from agent.server.app import app
from agent.server.auth import auth

__all__ = ["app", "auth"]
