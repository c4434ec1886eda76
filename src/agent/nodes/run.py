"""One node's view of a run: its settings, models and tools, checked and put together."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from langchain_core.messages import ToolCall
from langgraph.runtime import get_runtime
from langgraph.store.base import BaseStore

from agent import hosting
from agent.checklist.progress import Progress
from agent.context import Context
from agent.environment import env, env_flag
from agent.events import EVENT_KEY, Event
from agent.models.catalog import default_model, resolve
from agent.models.gateway import Gateway
from agent.models.reasoning import Reasoning
from agent.models.substitute import substitute
from agent.models.usage import Meter
from agent.nodes.equipment import Equipment
from agent.protocol.toolspec import ToolSpec
from agent.state import State
from agent.tools.mail import deliver
from agent.tools.record import local_store
from agent.tools.search import configured_search
from agent.tools.workspace import Workspace
from agent.tools.world import World


@dataclass
class Run:
    equipment: Equipment
    settings: Context
    state: State
    configurable: Mapping[str, Any] = field(default_factory=dict)
    write_event: Callable[[Any], None] | None = None
    """Set in an evaluation only, since events hold text that the guards keep from clients."""

    def emit(self, event: Event) -> None:
        if self.write_event:
            self.write_event({EVENT_KEY: event.model_dump()})

    @property
    def instructions(self) -> str:
        context = self.world.context if self.world else ""
        return "\n\n".join(filter(None, [self.settings.system_prompt, context]))

    @property
    def is_served(self) -> bool:
        return hosting.is_served(self.configurable)

    @property
    def id(self) -> str | None:
        """The server's id for this run, which stays the same when it is tried again."""
        given = self.configurable.get("run_id")
        return str(given) if given and self.is_served else None

    async def store(self) -> BaseStore:
        """Where side effects are recorded. The development server's own is lost in a crash."""
        given = get_runtime().store
        return await local_store() if given is None or hosting.is_development() else given

    def is_mail(self, call: ToolCall) -> bool:
        return call["name"] == "email" and "email" not in self.equipment.own

    def has_effect(self, call: ToolCall) -> bool:
        """Whether the call can change anything beyond this run and its outbox."""
        if self.is_mail(call):
            return not self.world and bool(env("SMTP_URL"))
        return call["name"] in self.equipment.effects

    @cached_property
    def meter(self) -> Meter:
        return Meter(self.state.get("usage"))

    @cached_property
    def model(self) -> Gateway:
        if self.state.get("fallback_from") and self.fallback:
            return self.fallback
        settings = self.settings
        return self._gateway(
            settings.model or default_model(),
            settings.reasoning,
            max_tokens=settings.max_tokens,
            temperature=settings.temperature,
            tool_calling=settings.tool_calling,
            is_patient=self.fallback is None,
        )

    @cached_property
    def fallback(self) -> Gateway | None:
        # An evaluation measures the model that it names.
        operators = "" if self.world else env("ANYREACT_FALLBACK_MODEL")
        name = self.settings.fallback_model or operators
        if not name:
            return None
        settings = self.settings
        level = None if resolve(name).traits.reasons == "never" else settings.reasoning
        return self._gateway(
            name, level, max_tokens=settings.max_tokens, temperature=settings.temperature
        )

    @cached_property
    def helper(self) -> Gateway | None:
        return self._gateway(self.settings.helper_model) if self.settings.helper_model else None

    @cached_property
    def reasoner(self) -> Gateway | None:
        if not (name := self.settings.reasoner_model):
            return None
        # A small model is otherwise told not to think, and here that is its whole job.
        return self._gateway(name, "medium" if resolve(name).at(None).reasoning else None)

    def _gateway(self, name: str, level: Reasoning | None = None, **options: Any) -> Gateway:
        spec = resolve(name).at(level)
        if self.is_served:
            hosting.check_model(spec)
        if (missing := spec.missing) and substitute.get() is None:
            raise ValueError(f"{spec.id} is not set up: {missing}.")
        return Gateway(
            spec, self.meter, on_reply=self.emit if self.write_event else None, **options
        )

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
