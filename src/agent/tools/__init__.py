"""The built-in tools, and the marks for a user's own."""

from langchain_core.tools import BaseTool

from agent.tools.calculator import calculator
from agent.tools.deep_think import deep_think
from agent.tools.document_summarizer import document_summarizer
from agent.tools.email import email
from agent.tools.marks import READ_ONLY, auto_approved, read_only
from agent.tools.network_search import network_search

__all__ = ["BUILTIN_TOOLS", "auto_approved", "read_only"]

BUILTIN_TOOLS: list[BaseTool] = [network_search, calculator, document_summarizer, email, deep_think]

for _tool in BUILTIN_TOOLS:
    _tool.metadata = {READ_ONLY: _tool is not email}
