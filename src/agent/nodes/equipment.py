"""What a graph is built with. Tool schemas are slow to derive, so that happens once, here."""

import asyncio
import re
from collections.abc import Sequence
from importlib import import_module

from langchain_core.messages import AnyMessage
from langchain_core.tools import BaseTool

from agent.checklist.calls import calls_in
from agent.environment import env
from agent.protocol.toolspec import ToolSpec
from agent.tools import BUILTIN_TOOLS
from agent.tools.marks import READ_ONLY, has_mark
from agent.tools.simulated import Simulation, stand_in
from agent.tools.world import World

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

    def within(self, world: World, messages: Sequence[AnyMessage]) -> "Equipment":
        """The tools of a closed world, from which nothing real is within reach unless named."""
        if world.tools:
            ran = [call for call in calls_in(messages) if call.outcome in {"ok", "failed"}]
            return Equipment(Simulation(world.tools, [c[:2] for c in ran]).tools, True)
        if not (unsafe := (self.own & self.effects) - world.real):
            return self
        return Equipment([stand_in(t) if n in unsafe else t for n, t in self.tools.items()], True)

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
