"""The built-in tools, and the policies for a user's own."""

from langchain_core.tools import BaseTool

from agent.tools.calculator import calculator
from agent.tools.deep_think import deep_think
from agent.tools.document_summarizer import document_summarizer
from agent.tools.email import email
from agent.tools.mail_policy import MAIL_POLICY
from agent.tools.network_search import network_search
from agent.tools.policy import ToolPolicy, auto_approved, read_only, with_policy
from agent.tools.query_table import query_table
from agent.tools.read_document import read_document

__all__ = ["BUILTIN_TOOLS", "ToolPolicy", "auto_approved", "read_only", "with_policy"]

BUILTIN_TOOLS: list[BaseTool] = [
    network_search,
    calculator,
    document_summarizer,
    email,
    deep_think,
    read_document,
    query_table,
]

_SAME_EACH_TIME = ToolPolicy(read_only=True, may_repeat=False)

for _tool in BUILTIN_TOOLS:
    _tool.metadata = with_policy(_tool, MAIL_POLICY if _tool is email else _SAME_EACH_TIME).metadata
