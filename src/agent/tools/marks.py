"""What a tool's metadata says about the care that it needs."""

from collections.abc import Callable
from typing import Any

from langchain_core.tools import BaseTool, tool

Tool = BaseTool | Callable[..., Any]

# MCP's marker, so that a user's tools, a server's and ours are told apart in one way.
READ_ONLY = "readOnlyHint"
AUTO_APPROVED = "anyreactAutoApproved"


def as_tool(given: Tool) -> BaseTool:
    return given if isinstance(given, BaseTool) else tool(given)


def read_only(given: Tool) -> BaseTool:
    """Marks a tool that changes nothing. It needs no approval, and may run beside others."""
    return _marked(as_tool(given), READ_ONLY)


def auto_approved(given: Tool) -> BaseTool:
    """Marks a tool that has side effects, but may run without asking a person."""
    return _marked(as_tool(given), AUTO_APPROVED)


def has_mark(given: BaseTool, mark: str) -> bool:
    return (given.metadata or {}).get(mark) is True


def _marked(given: BaseTool, mark: str) -> BaseTool:
    return given.model_copy(update={"metadata": {**(given.metadata or {}), mark: True}})
