"""What a graph is built with. Tool schemas are slow to derive, so that happens once, here."""

import asyncio
import re
from collections.abc import Sequence
from importlib import import_module

from langchain_core.tools import BaseTool

from agent.environment import env
from agent.protocol.toolspec import ToolSpec
from agent.tools import BUILTIN_TOOLS
from agent.tools.marks import READ_ONLY, has_mark

_READS = re.compile(r"(?:get|list|search|find|read|fetch|look|query|check|show|describe)", re.I)


class Equipment:
    def __init__(self, tools: Sequence[BaseTool], closed_worlds: bool = False) -> None:
        self.tools = {tool.name: tool for tool in tools}
        if len(self.tools) < len(tools):
            raise ValueError(f"Two tools share a name among {[tool.name for tool in tools]}.")
        self.specs = {tool.name: ToolSpec.of(tool) for tool in tools}
        self.own = {t.name for t in tools if not any(t is ours for ours in BUILTIN_TOOLS)}
        self.effects = {tool.name for tool in tools if not has_mark(tool, READ_ONLY)}
        self.actions = {
            name for name in (self.own & self.effects) - {"email"} if not _READS.match(name)
        }
        """The user's tools that a request can order to be carried out."""
        self.closed_worlds = closed_worlds
        self._extended: dict[str, Equipment] = {}

    async def with_mcp(self) -> "Equipment":
        """These tools, and those of the operator's MCP servers."""
        if not (path := env("ANYREACT_MCP_CONFIG")):
            return self
        if path not in self._extended:
            # Half a second of imports, which a run without MCP should not wait for.
            mcp = await asyncio.to_thread(import_module, "agent.tools.mcp")
            tools = [*self.tools.values(), *await mcp.mcp_tools(path)]
            self._extended[path] = Equipment(tools, self.closed_worlds)
        return self._extended[path]
