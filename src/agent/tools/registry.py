"""A graph's tools with their policies and schemas, which are slow to derive and so are kept."""

import asyncio
from collections.abc import Sequence
from importlib import import_module

from langchain_core.messages import AnyMessage
from langchain_core.tools import BaseTool

from agent.environment import env
from agent.ledger import calls_in
from agent.protocol.toolspec import ToolSpec
from agent.tools import BUILTIN_TOOLS
from agent.tools.policy import policy_of
from agent.tools.simulated import Simulation, stand_in
from agent.tools.world import World


class ToolRegistry:
    def __init__(self, tools: Sequence[BaseTool]) -> None:
        self.tools = {tool.name: tool for tool in tools}
        if len(self.tools) < len(tools):
            raise ValueError(f"Two tools share a name among {[tool.name for tool in tools]}.")
        self.specs = {tool.name: ToolSpec.of(tool) for tool in tools}
        self.policies = {tool.name: policy_of(tool) for tool in tools}
        self.own = {t.name for t in tools if not any(t is ours for ours in BUILTIN_TOOLS)}
        self._extended: dict[str, ToolRegistry] = {}

    def within(self, world: World, messages: Sequence[AnyMessage]) -> "ToolRegistry":
        """The tools of a closed world, from which nothing real is within reach unless named."""
        if world.tools:
            ran = [call for call in calls_in(messages) if call.outcome in {"ok", "failed"}]
            return ToolRegistry(Simulation(world.tools, [(c.tool, c.args) for c in ran]).tools)
        unsafe = {name for name in self.own - world.real if not self.policies[name].read_only}
        if not unsafe:
            return self
        return ToolRegistry([stand_in(t) if n in unsafe else t for n, t in self.tools.items()])

    async def with_mcp(self) -> "ToolRegistry":
        """These tools, and those of the operator's MCP servers."""
        if not (path := env("ANYREACT_MCP_CONFIG")):
            return self
        if path not in self._extended:
            # Half a second of imports, which a run without MCP should not wait for.
            mcp = await asyncio.to_thread(import_module, "agent.tools.mcp")
            self._extended[path] = ToolRegistry([*self.tools.values(), *await mcp.mcp_tools(path)])
        return self._extended[path]
