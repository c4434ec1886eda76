"""A graph's tools with their policies and schemas, which are slow to derive and so are kept."""

import asyncio
from collections.abc import Collection, Sequence
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache
from importlib import import_module
from typing import Any

from langchain_core.messages import AnyMessage
from langchain_core.tools import BaseTool
from langgraph.prebuilt import ToolNode

from agent.environment import env
from agent.ledger import calls_in
from agent.protocol.toolspec import ToolSpec
from agent.tools import BUILTIN_TOOLS
from agent.tools.deep_think import deep_think
from agent.tools.policy import policy_of
from agent.tools.shortlist import Shortlist
from agent.tools.simulated import Simulation, stand_in
from agent.tools.world import World


class ToolRegistry:
    def __init__(
        self, tools: Sequence[BaseTool], provider_tools: Sequence[dict[str, Any]] = ()
    ) -> None:
        self.tools = {tool.name: tool for tool in tools}
        if len(self.tools) < len(tools):
            raise ValueError(f"Two tools share a name among {[tool.name for tool in tools]}.")
        self.provider_tools = provider_tools
        self.specs = {tool.name: ToolSpec.of(tool) for tool in tools}
        self.policies = {tool.name: policy_of(tool) for tool in tools}
        self.own = {t.name for t in tools if not any(t is ours for ours in BUILTIN_TOOLS)}
        self.injected = set(self.own)
        """The user's Python tools, which may want the graph's state, store or runtime."""
        self.outages: dict[str, str] = {}
        """By name, why an MCP server is out of reach."""
        self._extended: tuple[Any, ToolRegistry] | None = None
        self.shortlist = lru_cache(maxsize=16)(self._shortlist)

    @cached_property
    def tool_node(self) -> ToolNode:
        tools = [tool for name, tool in self.tools.items() if name in self.injected]
        return ToolNode(tools, handle_tool_errors=False)

    def _shortlist(self, names: tuple[str, ...]) -> Shortlist:
        return Shortlist({name: self.specs[name] for name in names})

    def within(self, world: World, messages: Sequence[AnyMessage]) -> ToolRegistry:
        """The tools of a closed world, from which nothing real is within reach unless named."""
        if world.tools:
            ran = [call for call in calls_in(messages) if call.outcome in {"ok", "failed"}]
            made = [(call.tool, call.args) for call in ran]
            return self._with(Simulation(world.tools, made).tools, ())
        unsafe = {name for name in self.own - world.real if not self.policies[name].read_only}
        if not unsafe and not self.provider_tools:
            return self
        tools = [stand_in(tool) if name in unsafe else tool for name, tool in self.tools.items()]
        return self._with(tools, self.injected - unsafe)

    async def with_mcp(self) -> ToolRegistry:
        """These tools, and those that the operator's MCP servers offer now."""
        if not (path := env("ANYREACT_MCP_CONFIG")):
            return self
        if self._extended is None:
            # Half a second of imports, which a run without MCP should not wait for.
            await asyncio.to_thread(import_module, "agent.tools.mcp")
        offer = await import_module("agent.tools.mcp").offer(path)
        if self._extended is None or self._extended[0] != offer:
            registry = self._with([*self.tools.values(), *offer.tools(self.tools)], self.injected)
            registry.provider_tools, registry.outages = self.provider_tools, offer.problems
            self._extended = offer, registry
        return self._extended[1]

    @cached_property
    def with_deep_think(self) -> ToolRegistry:
        """A user's own tools replace the built-in ones, but `reasoner_model` asks for this one."""
        if deep_think.name in self.tools:
            return self
        registry = self._with([*self.tools.values(), deep_think], self.injected)
        registry.provider_tools, registry.outages = self.provider_tools, self.outages
        return registry

    def _with(self, tools: Sequence[BaseTool], injected: Collection[str]) -> ToolRegistry:
        registry = ToolRegistry(tools)
        registry.injected = set(injected)
        return registry


def matching(patterns: Sequence[str], names: Collection[str]) -> tuple[list[str], list[str]]:
    """The names that the patterns pick, and the patterns that pick none."""
    picked = {
        pattern: [pattern] if pattern in names else [n for n in names if fnmatchcase(n, pattern)]
        for pattern in patterns
    }
    chosen = {name for found in picked.values() for name in found}
    return [name for name in names if name in chosen], [p for p in patterns if not picked[p]]
