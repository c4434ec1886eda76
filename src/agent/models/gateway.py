"""The one way in which the agent calls a model: with retries, a deadline and a step down."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.runnables import RunnableConfig

from agent.events import ReplyEvent
from agent.models import embedded, modes, objects
from agent.models.catalog import Facts, ModelSpec, known_facts
from agent.models.compatible import CompatibleModel
from agent.models.errors import BadRequest, ModelError
from agent.models.objects import ChatModel
from agent.models.reasoning import REPLY_TOKENS, THINKING_BUDGETS, budget_fields, limit_field
from agent.models.retrying import deadline_for, persist
from agent.models.substitute import substitute
from agent.models.usage import Meter
from agent.protocol.audience import offstage
from agent.protocol.exchange import Withholding
from agent.protocol.model import ReActModel
from agent.protocol.outcomes import Mode
from agent.protocol.questions import read_object, with_schema
from agent.protocol.reply import Reply
from agent.protocol.schema import response_format
from agent.protocol.toolspec import Schema, Toolbox, ToolSpec

_QUIET: RunnableConfig = {"tags": ["nostream"]}
_MAX_CLIENTS = 64

_experience: defaultdict[tuple[object, ...], modes.Experience] = defaultdict(modes.Experience)
_clients: dict[str, ChatModel] = {}


async def warm_up(spec: ModelSpec) -> None:
    """Loads an embedded model, which may first mean a download. No deadline applies to that."""
    if spec.provider.name == "embedded" and substitute.get() is None:
        await asyncio.to_thread(embedded.load, spec.name)


@dataclass(frozen=True)
class Gateway:
    spec: ModelSpec
    meter: Meter
    temperature: float | None = None
    tool_calling: Mode | Literal["auto"] = "auto"
    is_patient: bool = True
    """False where another model stands by, which is better than a long wait."""
    max_tokens: int | None = None
    on_reply: Callable[[ReplyEvent], None] | None = None

    @cached_property
    def _known(self) -> modes.Experience:
        # A control's refusals and a reasoning level's say nothing about the model otherwise.
        spec = self.spec
        return _experience[spec.address, spec.reasoning, id(spec.client), type(substitute.get())]

    @cached_property
    def _asking(self) -> asyncio.Lock:
        return asyncio.Lock()

    @property
    def context(self) -> int:
        return min(self.spec.context, self._known.context or self.spec.context)

    def remember_context(self, tokens: int) -> None:
        self._known.context = tokens

    @property
    def modes(self) -> list[Mode]:
        """The modes left to try. One that the user chose is never swapped."""
        if self.tool_calling != "auto":
            return [self.tool_calling]
        *better, last = self.spec.modes
        return [*(mode for mode in better if not self._known.is_off(mode)), last]

    async def step(
        self,
        messages: Sequence[BaseMessage],
        tools: Sequence[ToolSpec],
        *,
        helper: Gateway | None = None,
        withhold: Callable[[], bool] = lambda: False,
        provider_tools: Sequence[dict[str, Any]] = (),
    ) -> AIMessage:
        """The model's next calls or its answer. `withhold` keeps an answer from streaming."""
        left, refused, doubted = self.modes, {}, None
        while True:
            mode = left.pop(0)
            options = {"tools": tools, "withhold": Withholding(withhold)}
            try:
                reply = await self._call(
                    messages, mode, helper, None, options | {"provider_tools": provider_tools}
                )
            except ModelError as refusal:
                if doubted:  # A check that fails must not cost the reply that was in hand.
                    self._known.reads_tools = True
                    return doubted
                if not left or not isinstance(refusal, BadRequest):
                    raise
                refused[mode] = refusal.said
                continue
            self._known.note(mode, refused)
            if mode == "native" and left and await self._is_in_doubt(reply, messages, tools):
                doubted = reply
            elif doubted and not modes.was_blind(doubted, reply):
                self._known.reads_tools = True
                return doubted
            else:
                if doubted:
                    self._known.switch_off("native")
                return reply

    async def _is_in_doubt(
        self, reply: AIMessage, messages: Sequence[BaseMessage], tools: Sequence[ToolSpec]
    ) -> bool:
        """A server or its chat template may drop the tools without a word."""
        self._known.reads_tools |= bool(reply.tool_calls) or self.spec.provider.hosted
        if self._known.reads_tools or not modes.seems_blind(reply, messages, tools):
            return False
        if any(map(modes.is_native_call, messages)):
            return False
        async with self._asking:  # A side question may yet show that the counts mean nothing.
            return not self._known.reads_tools

    async def ask(self, prompt: str) -> str:
        """A plain answer to one prompt, without its reasoning."""
        return (await self._call([HumanMessage(prompt)], "native", None, _QUIET, {})).text

    async def answer(
        self, messages: Sequence[BaseMessage], withhold: Callable[[], bool]
    ) -> AIMessage:
        """An answer for the user, with no tool on offer."""
        return await self._call(messages, "native", None, None, {"withhold": Withholding(withhold)})

    async def ask_for(
        self, messages: Sequence[BaseMessage], schema: Schema
    ) -> dict[str, Any] | None:
        """A side question. It is asked once, and None stands for a reply of no use."""
        await warm_up(self.spec)
        client = await self._client()
        options = self._options(client, is_side=True)
        can_constrain = "json" in self.spec.provider.modes and not self.spec.traits.thinks
        if can_constrain and not self._known.is_off("json"):
            body = options.get("extra_body", {}) | {"response_format": response_format(schema)}
            with suppress(BadRequest):
                return await self._ask_for(client, messages, schema, options | {"extra_body": body})
        with suppress(BadRequest):
            return await self._ask_for(client, with_schema(messages, schema), schema, options)
        return None

    async def _ask_for(
        self,
        client: ChatModel,
        messages: Sequence[BaseMessage],
        schema: Schema,
        options: dict[str, Any],
    ) -> dict[str, Any] | None:
        config = offstage(None, "side question")
        try:
            async with nullcontext() if self._asking.locked() else self._asking:
                whole = await persist(
                    lambda: client.ainvoke(list(messages), config, **options), self.spec, False
                )
        except BadRequest:
            raise
        except ModelError:
            return None
        reply = Reply(Toolbox(), "native", self.spec.traits.thinks, live=lambda: False)
        list(reply.feed(whole))
        usage, is_estimate = reply.usage_for(messages)
        self.meter.add(usage, is_estimate)
        self._known.note_count(messages, usage["input_tokens"])
        if self.on_reply:
            _report(self.on_reply, False, reply.event())
        return read_object(reply.text, schema)

    async def _call(
        self,
        messages: Sequence[BaseMessage],
        mode: Mode,
        helper: Gateway | None,
        config: RunnableConfig | None,
        options: dict[str, Any],
    ) -> AIMessage:
        await warm_up(self.spec)
        model = ReActModel(
            model=await self._client(),
            tool_calling=mode,
            helper_model=await helper._client() if helper else None,
            thinks=self.spec.traits.thinks,
            on_usage=self.meter.add,
            on_reply=self.on_reply and partial(_report, self.on_reply, config is None),
        )
        options = options | self._options(model.model)
        reply = await persist(
            lambda: model.ainvoke(messages, config, **options), self.spec, self.is_patient
        )
        reply.content = reply.response_metadata.pop("revised_text", reply.content)
        if (withheld := options.get("withhold")) and withheld.text is not None:
            reply.content = withheld.text
            if not reply.tool_calls:
                reply.id = None  # Clients have seen this id without text, and get no more of it.
        return reply

    def _options(self, client: ChatModel, is_side: bool = False) -> dict[str, Any]:
        spec, limit = self.spec, self.max_tokens
        if spec.provider.dialect == "langchain":
            return objects.call_options(client, self.temperature, limit, spec.reasoning)
        default = spec.traits.temperature
        chosen = default if self.temperature is None or default is None else self.temperature
        if spec.client:  # It has settings of its own, which only the run's may replace.
            chosen, limit = self.temperature, limit or getattr(client, "max_tokens", None)
        # Local servers set no limit of their own, and a weak model can repeat itself for ever.
        if not limit and not spec.provider.hosted and spec.small:
            thought = THINKING_BUDGETS.get(spec.reasoning or "", 0)
            limit = max(4096, thought + REPLY_TOKENS) if spec.thinks else REPLY_TOKENS
        elif not limit and spec.provider.name == "embedded":
            limit = 4096
        body = spec.fields | ({limit_field(spec.provider.name): limit} if limit else {})
        if spec.thinks and (spec.facts.takes_budget or spec.provider.name == "embedded"):
            body = budget_fields(spec.reasoning, limit, is_side) | body
        return {"extra_body": body} | ({} if chosen is None else {"temperature": chosen})

    async def _client(self) -> ChatModel:
        spec = self.spec
        if given := substitute.get() or spec.client:
            return given
        # A local server may read a long prompt in silence for minutes.
        silence = deadline_for(spec) / (4 if spec.provider.hosted else 2)
        key = repr((spec.provider, spec.address, spec.provider.key, spec.fields, silence))
        if key not in _clients:
            if len(_clients) >= _MAX_CLIENTS:
                _clients.clear()
            _clients[key] = await _new_client(spec, silence)
        return _clients[key]


async def _new_client(spec: ModelSpec, silence: float) -> ChatModel:
    if spec.provider.name == "embedded":
        return embedded.EmbeddedModel(model=spec.name)
    if not spec.provider.package:
        return CompatibleModel(name=spec.id, spec=spec, silence=silence, extra_body=spec.fields)
    client = await asyncio.to_thread(objects.built, spec, silence)
    known_facts[spec.address] = Facts(context=objects.profile(client).get("max_input_tokens"))
    return client


def _report(listener: Callable[[ReplyEvent], None], is_step: bool, reply: ReplyEvent) -> None:
    listener(reply.model_copy(update={"is_step": is_step}))
