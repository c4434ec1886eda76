"""One node's view of a run: its settings, models, tools and guards, checked and put together."""

import asyncio
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from langchain_core.tools import BaseTool
from langgraph.runtime import get_runtime
from langgraph.store.base import BaseStore
from langgraph.types import Command

from agent import hosting, quota
from agent.context import Context
from agent.environment import env, is_development
from agent.events import EVENT_KEY, Event
from agent.guards import GuardContext
from agent.guards.pipeline import Pipeline
from agent.guards.structured import Structured
from agent.ledger import Ledger
from agent.metrics import Tally
from agent.models.catalog import ModelSpec, default_model, resolve
from agent.models.facts import learn_facts
from agent.models.gateway import Gateway
from agent.models.reasoning import Reasoning
from agent.models.substitute import substitute
from agent.models.usage import Meter
from agent.nodes.blueprint import Blueprint
from agent.prompts import protocol as say
from agent.prompts.tools import OUTAGE
from agent.protocol.response_format import ResponseFormat, format_of
from agent.protocol.toolspec import ToolSpec
from agent.state import State
from agent.tools.documents.library import Library, is_among
from agent.tools.mail import deliver
from agent.tools.policy import ToolPolicy
from agent.tools.record import local_store
from agent.tools.registry import ToolRegistry, matching
from agent.tools.search.configured import configured_search, search_folder
from agent.tools.services import Services
from agent.tools.shortlist import FINDER, Shortlist, has_room
from agent.tools.world import World
from agent.tracing import trace_decision


@dataclass
class NodeContext:
    registry: ToolRegistry
    settings: Context
    state: State
    configurable: Mapping[str, Any] = field(default_factory=dict)
    world: World | None = None
    blueprint: Blueprint = field(default_factory=Blueprint)
    write_event: Callable[[Any], None] | None = None
    """Set in an evaluation only, since events hold text that the guards keep from clients."""
    commands: list[Command[Any]] = field(default_factory=list)
    """What a user's tools have asked of the graph."""
    tally: Tally | None = None
    _library: Library = field(default_factory=Library)

    def emit(self, event: Event) -> None:
        trace_decision(event)
        if self.tally and event.type == "guard":
            self.tally.decided(event)
        if self.write_event:
            self.write_event({EVENT_KEY: event.model_dump()})

    @cached_property
    def instructions(self) -> str:
        started = self.state.get("started_at")
        now = datetime.fromisoformat(started) if started else datetime.now().astimezone()
        situation = self.world.context if self.world else ""
        outages = [OUTAGE.format(server=name) for name in self.registry.outages]
        return "\n".join([say.instructions(self.settings.system_prompt, now, situation), *outages])

    @property
    def is_served(self) -> bool:
        return hosting.is_served(self.configurable)

    @property
    def limited_user(self) -> str | None:
        """Whose quota the run counts against. A server without tokens has none."""
        return hosting.user_of(self.configurable) if env("ANYREACT_TOKENS") else None

    @property
    def max_steps(self) -> int:
        wanted = self.settings.max_steps
        return min(wanted, quota.max_steps()) if self.limited_user else wanted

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
        return await local_store() if given is None or is_development() else given

    async def prepare(self) -> None:
        """Before any gateway is made, since a small model is called in another way."""
        await learn_facts(self._main_model)
        for name in filter(None, [self._fallback_name, self.settings.helper_model]):
            await learn_facts(resolve(name))
        self._library = await self.world.library() if self.world else Library(search_folder())
        if not self._has_room:
            await asyncio.to_thread(lambda: self._shortlist)

    @cached_property
    def _main_model(self) -> ModelSpec:
        named, given = self.settings.model, self.blueprint.model
        return given if given and not named else resolve(named or default_model())

    @cached_property
    def meter(self) -> Meter:
        return Meter(self.state.get("usage"))

    @cached_property
    def model(self) -> Gateway:
        if self.state.get("fallback_from") and self.fallback:
            return self.fallback
        settings = self.settings
        return self._gateway(
            self._main_model,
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
            resolve(name), level, max_tokens=settings.max_tokens, temperature=settings.temperature
        )

    @cached_property
    def helper(self) -> Gateway | None:
        name = self.settings.helper_model
        return self._gateway(resolve(name)) if name else None

    @cached_property
    def reasoner(self) -> Gateway | None:
        if not (name := self.settings.reasoner_model):
            return None
        # A small model is otherwise told not to think, and here that is its whole job.
        return self._gateway(resolve(name), "medium" if resolve(name).at(None).reasoning else None)

    def _gateway(self, spec: ModelSpec, level: Reasoning | None = None, **options: Any) -> Gateway:
        spec = spec.at(level)
        if self.is_served and not spec.client:
            hosting.check_model(spec)
        if (missing := spec.missing) and substitute.get() is None:
            raise ValueError(f"{spec.id} is not set up: {missing}.")
        return Gateway(
            spec, self.meter, on_reply=self.emit if self.write_event else None, **options
        )

    @cached_property
    def response_format(self) -> ResponseFormat | None:
        given = self.settings.response_format
        return self.blueprint.response_format if given is None else format_of(given)

    @cached_property
    def allowed(self) -> dict[str, ToolSpec]:
        """The tools that the settings allow."""
        specs, offered = self.registry.specs, dict(self.registry.specs)
        if self.settings.tools is not None:
            names, unknown = matching(self.settings.tools, specs)
            if unknown and not self.registry.outages:
                raise ValueError(f"Unknown tool {unknown[0]!r}. The tools are {', '.join(specs)}.")
            offered = {name: specs[name] for name in names}
        if not self.settings.reasoner_model and "deep_think" not in self.registry.own:
            offered.pop("deep_think", None)
        if absent := [name for name in self.settings.required_tools if name not in offered]:
            raise ValueError(
                f"required_tools names {absent[0]!r}, but the tools are {', '.join(offered)}."
            )
        if (shape := self.response_format) and shape.tool.name in offered:
            raise ValueError(f"response_format and a tool share the name {shape.tool.name!r}.")
        return offered

    @property
    def _has_room(self) -> bool:
        return has_room(self.allowed, self.model.context, self.model.spec.provider.max_tools)

    @property
    def _shortlist(self) -> Shortlist:
        return self.registry.shortlist(tuple(self.allowed))

    def offered(self, context: int) -> dict[str, ToolSpec]:
        """The tools that a model with this many tokens of context is shown."""
        if has_room(self.allowed, context, self.model.spec.provider.max_tools):
            return self.allowed
        ledger, required = Ledger(self.state["messages"]), self.settings.required_tools
        return self._shortlist.offered(ledger, required, context)

    def runnable(self, name: str) -> BaseTool | None:
        if name in self.allowed:
            return self.registry.tools[name]
        return self._shortlist.finder if name == FINDER else None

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
            library=replace(self._library, may_fetch=self._may_fetch),
            context=self.model.context,
        )

    def _may_fetch(self, url: str) -> bool:
        context = self.guards.context
        calls = [*context.ledger.earlier_calls, *context.ledger.calls]
        searches = (call for call in calls if call.tool == "network_search")
        found = [hit["source"] for call in searches for hit in call.details.get("hits", [])]
        return (not self.world or self.world.web) and is_among(url, context.written, found)

    @cached_property
    def guards(self) -> Pipeline:
        settings, model = self.settings, self.model
        needs_coach = model.spec.needs_guidance and model.modes[0] == "json"
        is_guided = "coach" in settings.guards and (needs_coach or settings.guidance == "always")
        context = GuardContext(
            messages=self.state["messages"],
            tools=self.offered(model.context) if is_guided else self.allowed,
            policies={FINDER: ToolPolicy(read_only=True), **self.registry.policies},
            instructions=self.instructions,
            ask=model.ask_for,
            memory=deepcopy(self.state.get("guard_memory", {})),
            required_tools=settings.required_tools,
            is_guided=is_guided,
            room=model.context,
        )
        reader = self.helper.ask_for if self.helper else None
        shape = [Structured(self.response_format)] if self.response_format else []
        own = [*self.blueprint.guards, *shape]
        return Pipeline(context, settings.guards, own, reader, self.emit)

    def progress(self) -> dict[str, Any]:
        """What a node has added to the request's counts and lists."""
        return self.guards.output() | {
            "guard_memory": self.guards.context.memory,
            "absorbed": [*self.state.get("absorbed", []), *self.guards.faults],
            "usage": self.meter.total,
        }
