"""The `coach` guard: leads a small model through a request, one narrow question at a time."""

from agent.guards.coach.leading import Coach
from agent.guards.coach.planning import read_guided

__all__ = ["Coach", "read_guided"]
