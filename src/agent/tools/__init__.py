"""The built-in tools."""

from langchain_core.tools import BaseTool

from agent.tools.calculator import calculator
from agent.tools.deep_think import deep_think
from agent.tools.document_summarizer import document_summarizer
from agent.tools.email import email
from agent.tools.network_search import network_search

BUILTIN_TOOLS: list[BaseTool] = [network_search, calculator, document_summarizer, email, deep_think]

# MCP's marker, so that a user's tools, a server's and ours are told apart in one way.
READ_ONLY = "readOnlyHint"

for _tool in BUILTIN_TOOLS:
    _tool.metadata = {READ_ONLY: _tool is not email}


def is_read_only(tool: BaseTool) -> bool:
    return (tool.metadata or {}).get(READ_ONLY) is True
