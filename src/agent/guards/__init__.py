"""Guards check a model's work. Nothing here imports the graph, so a middleware can run them too."""

from agent.guards.base import Guard, Guidance, Objection, Referral, Verdict
from agent.guards.context import GuardContext

__all__ = ["Guard", "GuardContext", "Guidance", "Objection", "Referral", "Verdict"]
