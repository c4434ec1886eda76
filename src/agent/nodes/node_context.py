"""One node's view of a run: its settings, models, tools and guards, checked and put together."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from langgraph.runtime import get_runtime
from langgraph.store.base import BaseStore

from agent import hosting
from agent.context import Context
from agent.environment import env
from agent.events import EVENT_KEY, Event
from agent.guards import Guard, GuardContext
from agent.guards.pipeline import Pipeline
from agent.models.catalog import default_model, resolve
from agent.models.gateway import Gateway
from agent.models.reasoning import Reasoning
from agent.models.sizes import learn_size
from agent.models.substitute import substitute
from agent.models.usage import Meter
from agent.protocol.toolspec import ToolSpec
from agent.state import State
from agent.tools.mail import deliver
from agent.tools.record import local_store
from agent.tools.registry import ToolRegistry
from agent.tools.search import configured_search
from agent.tools.services import Services
from agent.tools.world import World


@dataclass
class NodeContext:
    registry: ToolRegistry
    settings: Context
    state: State
    configurable: Mapping[str, Any] = field(default_factory=dict)
    world: World | None = None
    own_guards: Sequence[Guard] = ()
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

    @property
    def has_thread(self) -> bool:
        """Without one, a run can be neither resumed nor repeated."""
        return bool(self.configurable.get("thread_id"))

    async def store(self) -> BaseStore:
        """Where side effects are recorded. The development server's own is lost in a crash."""
        given = get_runtime().store
        return await local_store() if given is None or hosting.is_development() else given

    async def learn_sizes(self) -> None:
        """Before any gateway is made, since a small model is called in another way."""
        for name in (self.settings.model or default_model(), self._fallback_name):
            if name:
                await learn_size(resolve(name))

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

    @property
    def _fallback_name(self) -> str:
        # An evaluation measures the model that it names.
        operators = "" if self.world else env("ANYREACT_FALLBACK_MODEL")
        return self.settings.fallback_model or operators

    @cached_property
    def fallback(self) -> Gateway | None:
        if not (name := self._fallback_name):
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
        specs, chosen = self.registry.specs, self.settings.tools
        if unknown := [name for name in chosen or () if name not in specs]:
            raise ValueError(f"Unknown tool {unknown[0]!r}. The tools are {', '.join(specs)}.")
        offered = {name: spec for name, spec in specs.items() if chosen is None or name in chosen}
        if not self.settings.reasoner_model and "deep_think" not in self.registry.own:
            offered.pop("deep_think", None)
        if absent := [name for name in self.settings.required_tools if name not in offered]:
            raise ValueError(
                f"required_tools names {absent[0]!r}, but the tools are {', '.join(offered)}."
            )
        return offered

    @cached_property
    def services(self) -> Services:
        world, helper = self.world, self.helper or self.model
        return Services(
            search=world.search if world else configured_search()[1],
            deliver=world.deliver if world else deliver,
            helper=helper.ask,
            helper_context=helper.context,
            reasoner=self.reasoner.ask if self.reasoner else None,
            failing=world.failing if world else frozenset(),
        )

    @cached_property
    def guards(self) -> Pipeline:
        settings, model = self.settings, self.model
        needs_coach = model.spec.needs_guidance and model.modes[0] == "json"
        context = GuardContext(
            messages=self.state["messages"],
            tools=self.tools,
            policies=self.registry.policies,
            instructions=self.instructions,
            ask=model.ask_for,
            memory=deepcopy(self.state.get("guard_memory", {})),
            required_tools=settings.required_tools,
            is_guided="coach" in settings.guards and (needs_coach or settings.guidance == "always"),
            room=model.context,
        )
        reader = self.helper.ask_for if self.helper else None
        return Pipeline(context, settings.guards, self.own_guards, reader, self.emit)

    def progress(self) -> dict[str, Any]:
        """What a node has added to the request's counts and lists."""
        return self.guards.output() | {
            "guard_memory": self.guards.context.memory,
            "absorbed": [*self.state.get("absorbed", []), *self.guards.faults],
            "usage": self.meter.total,
        }
