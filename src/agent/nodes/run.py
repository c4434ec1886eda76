"""One node's view of a run: its settings, models and tools, checked and put together."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from langchain_core.tools import BaseTool

from agent.checklist.progress import Progress
from agent.context import Context
from agent.environment import env_flag
from agent.models.catalog import default_model, resolve
from agent.models.gateway import Gateway
from agent.models.usage import Meter
from agent.protocol.toolspec import ToolSpec
from agent.state import State
from agent.tools import BUILTIN_TOOLS, is_read_only
from agent.tools.mail import deliver
from agent.tools.search import configured_search
from agent.tools.workspace import Workspace
from agent.tools.world import World

_READS = re.compile(r"(?:get|list|search|find|read|fetch|look|query|check|show|describe)", re.I)


class Equipment:
    """What a graph is built with. Tool schemas are slow to derive, so that happens once, here."""

    def __init__(self, tools: Sequence[BaseTool], closed_worlds: bool = False) -> None:
        self.tools = {tool.name: tool for tool in tools}
        if len(self.tools) < len(tools):
            raise ValueError(f"Two tools share a name among {[tool.name for tool in tools]}.")
        self.specs = {tool.name: ToolSpec.of(tool) for tool in tools}
        self.own = {t.name for t in tools if not any(t is ours for ours in BUILTIN_TOOLS)}
        self.actions = {
            name
            for name in self.own - {"email"}
            if not is_read_only(self.tools[name]) and not _READS.match(name)
        }
        self.closed_worlds = closed_worlds


@dataclass
class Run:
    equipment: Equipment
    settings: Context
    state: State

    @cached_property
    def meter(self) -> Meter:
        return Meter(self.state.get("usage"))

    @cached_property
    def model(self) -> Gateway:
        name, settings = self.settings.model or default_model(), self.settings
        return self._gateway(
            name, temperature=settings.temperature, tool_calling=settings.tool_calling
        )

    @cached_property
    def helper(self) -> Gateway | None:
        return self._gateway(self.settings.helper_model) if self.settings.helper_model else None

    @cached_property
    def reasoner(self) -> Gateway | None:
        return self._gateway(self.settings.reasoner_model) if self.settings.reasoner_model else None

    def _gateway(self, name: str, **options: Any) -> Gateway:
        spec = resolve(name)
        if missing := spec.missing:
            raise ValueError(f"{spec.id} is not set up: {missing}.")
        return Gateway(spec, self.meter, **options)

    @cached_property
    def tools(self) -> dict[str, ToolSpec]:
        specs, chosen = self.equipment.specs, self.settings.tools
        if unknown := [name for name in chosen or () if name not in specs]:
            raise ValueError(f"Unknown tool {unknown[0]!r}. The tools are {', '.join(specs)}.")
        offered = {name: spec for name, spec in specs.items() if chosen is None or name in chosen}
        if not self.settings.reasoner_model and "deep_think" not in self.equipment.own:
            offered.pop("deep_think", None)
        return offered

    @cached_property
    def world(self) -> World | None:
        if (world := self.state.get("world")) is None:
            return None
        if not (self.equipment.closed_worlds or env_flag("ANYREACT_CLOSED_WORLDS")):
            raise ValueError(
                "Closed worlds are off here. The operator can set ANYREACT_CLOSED_WORLDS=1."
            )
        return World.model_validate(world)

    @cached_property
    def workspace(self) -> Workspace:
        world, helper = self.world, self.helper or self.model
        return Workspace(
            search=world.search if world else configured_search()[1],
            deliver=world.deliver if world else deliver,
            helper=helper.ask,
            helper_context=helper.context,
            reasoner=self.reasoner.ask if self.reasoner else None,
            failing=world.failing if world else frozenset(),
        )

    @property
    def is_coached(self) -> bool:
        """The coach needs a schema to narrow, and knows what the built-in tools are for only."""
        return (
            "coach" in self.settings.guards
            and self.model.spec.small
            and self.model.modes[0] == "json"
            and not self.equipment.own & self.tools.keys()
        )

    def progress(self, verdicts: dict[str, bool | None] | None = None) -> Progress:
        actions = tuple(spec for name, spec in self.tools.items() if name in self.equipment.actions)
        verdicts = self.state.get("verdicts", {}) if verdicts is None else verdicts
        return Progress(self.state["messages"], actions, self.tools, verdicts)
