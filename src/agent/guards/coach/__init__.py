"""The `coach` guard: a small model is told what is left, and offered only the choices still open.

It picks its advice from what has been observed so far. Sending is never the only choice.
"""

from agent.guards.coach.advice import Advice, advise, view
from agent.guards.coach.checks import checked, objections

__all__ = ["Advice", "advise", "checked", "objections", "view"]
