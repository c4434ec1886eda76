"""A ReAct agent that finishes multi-step work on any chat model."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from agent.forgetting import delete_thread
    from agent.graph import build_graph
    from agent.middleware import GuardMiddleware
    from agent.protocol.model import ReActModel

__all__ = ["GuardMiddleware", "ReActModel", "build_graph", "delete_thread"]

_HOMES = {
    "GuardMiddleware": "agent.middleware",
    "ReActModel": "agent.protocol.model",
    "build_graph": "agent.graph",
    "delete_thread": "agent.forgetting",
}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `anyreact --help` does not wait for LangGraph.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
