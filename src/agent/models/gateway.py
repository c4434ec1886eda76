"""The one way in which the agent calls a model: with retries, a deadline and a step down."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage
from langchain_core.runnables import RunnableConfig
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, wait_exponential_jitter

from agent.environment import env_number
from agent.events import ReplyEvent
from agent.models import embedded
from agent.models.catalog import ModelSpec
from agent.models.clients import client_for
from agent.models.errors import BadRequest, ModelError, Unreachable, explain
from agent.models.reasoning import limit_field
from agent.models.substitute import substitute
from agent.models.usage import Meter
from agent.protocol.exchange import Withholding
from agent.protocol.model import ReActModel
from agent.protocol.outcomes import Mode
from agent.protocol.questions import read_object, with_schema
from agent.protocol.reply import Reply
from agent.protocol.schema import response_format
from agent.protocol.toolspec import Schema, Toolbox, ToolSpec

T = TypeVar("T")

_ATTEMPTS = 6
_BACKOFF = wait_exponential_jitter(multiplier=0.4, max=8, jitter=0.4)
_QUIET: RunnableConfig = {"tags": ["nostream"]}

# What servers have taught us, by address and model, for the life of the process.
_refused: dict[tuple[str, str], set[Mode]] = {}
_contexts: dict[tuple[str, str], int] = {}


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

    @property
    def _server(self) -> tuple[str, str]:
        # A control's refusals and a reasoning level's say nothing about the model otherwise.
        return (
            self.spec.provider.base_url,
            f"{self.spec.id} {self.spec.reasoning} {type(substitute.get())}",
        )

    @property
    def context(self) -> int:
        return min(self.spec.context, _contexts.get(self._server, self.spec.context))

    def remember_context(self, tokens: int) -> None:
        """Records a context size that worked where a larger one was refused."""
        _contexts[self._server] = tokens

    @property
    def modes(self) -> list[Mode]:
        """The modes left to try. One that the user chose is never swapped."""
        if self.tool_calling != "auto":
            return [self.tool_calling]
        refused = _refused.get(self._server, set())
        return [mode for mode in self.spec.modes if mode not in refused]

    async def step(
        self,
        messages: Sequence[BaseMessage],
        tools: Sequence[ToolSpec],
        *,
        helper: "Gateway | None" = None,
        withhold: Callable[[], bool] = lambda: False,
    ) -> AIMessage:
        """The model's next calls or its answer. `withhold` keeps an answer from streaming."""
        *better, last = self.modes
        options: dict[str, Any] = {"tools": tools, "withhold": Withholding(withhold)}
        refused: list[Mode] = []
        for mode in better:
            try:
                reply = await self._call(messages, mode, helper, None, options)
                break
            except BadRequest:
                refused.append(mode)
        else:
            reply = await self._call(messages, last, helper, None, options)
        # Servers word a refusal in many ways. That a plainer mode worked shows what it was about.
        if refused:
            _refused.setdefault(self._server, set()).update(refused)
        return reply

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
        options = self._sampling()
        if "json" in self.spec.provider.modes and not self.spec.traits.thinks:
            body = options.get("extra_body", self.spec.body)
            bound = options | {"extra_body": body | {"response_format": response_format(schema)}}
            if "json" not in _refused.get(self._server, set()):
                with suppress(BadRequest):
                    return await self._ask_for(messages, schema, bound)
        with suppress(BadRequest):
            return await self._ask_for(with_schema(messages, schema), schema, options)
        return None

    async def _ask_for(
        self, messages: Sequence[BaseMessage], schema: Schema, options: dict[str, Any]
    ) -> dict[str, Any] | None:
        await warm_up(self.spec)
        client, given = await self._client(), {k: v for k, v in options.items() if v is not None}

        async def listen() -> Reply:
            reply = Reply(Toolbox(), "native", self.spec.traits.thinks, live=lambda: False)
            async for piece in client.astream(list(messages), _QUIET, **given):
                list(reply.feed(piece))
            return reply

        try:
            reply = await replace(self, is_patient=False)._persist(listen)
        except BadRequest:
            raise
        except ModelError:
            return None
        self.meter.add(*reply.usage_for(messages))
        if self.on_reply:
            _report(self.on_reply, False, reply.event())
        return read_object(reply.text, schema)

    async def _call(
        self,
        messages: Sequence[BaseMessage],
        mode: Mode,
        helper: "Gateway | None",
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
        options = {**options, **self._sampling()}
        reply = await self._persist(lambda: model.ainvoke(messages, config, **options))
        reply.content = reply.response_metadata.pop("revised_text", reply.content)
        if (withheld := options.get("withhold")) and withheld.text is not None:
            reply.content = withheld.text
            if not reply.tool_calls:
                reply.id = None  # Clients have seen this id without text, and get no more of it.
        return reply

    def _sampling(self) -> dict[str, Any]:
        default = self.spec.traits.temperature
        chosen = default if self.temperature is None or default is None else self.temperature
        options: dict[str, Any] = {"temperature": chosen}
        limit = self.max_tokens
        # Local servers set no limit of their own, and a weak model can repeat itself for ever.
        if not limit and not self.spec.provider.hosted and self.spec.small:
            limit = 4096 if self.spec.thinks else 512
        elif not limit and self.spec.provider.name == "embedded":
            limit = 4096
        if limit:
            options["extra_body"] = {**self.spec.body, limit_field(self.spec.provider.name): limit}
        return options

    async def _client(self) -> BaseChatModel:
        if control := substitute.get():
            return control
        if self.spec.provider.name == "embedded":
            return embedded.EmbeddedModel(model=self.spec.name)
        # A local server may read a long prompt in silence for minutes.
        return await client_for(
            self.spec, self._deadline() / (4 if self.spec.provider.hosted else 2)
        )

    def _deadline(self) -> float:
        return env_number("ANYREACT_MODEL_TIMEOUT", 300 if self.spec.provider.hosted else 600)

    async def _persist(self, call: Callable[[], Awaitable[T]]) -> T:
        async def attempt() -> T:
            try:
                return await call()
            except Exception as error:
                if plain := explain(error, self.spec):
                    raise plain from None  # The original may quote a key.
                raise

        deadline = self._deadline()

        def is_hopeless(state: RetryCallState) -> bool:
            is_worth_it = self.is_patient and not isinstance(_failure(state), Unreachable)
            attempts = _ATTEMPTS if is_worth_it else 2
            elapsed = (state.seconds_since_start or 0) + state.upcoming_sleep
            return state.attempt_number >= attempts or elapsed >= deadline

        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda e: isinstance(e, ModelError) and e.kind == "outage"),
            wait=lambda state: max(_BACKOFF(state), getattr(_failure(state), "retry_after", 0)),
            stop=is_hopeless,
            reraise=True,
        )
        try:
            async with asyncio.timeout(deadline):
                return await retrying(attempt)
        except TimeoutError:
            message = f"{self.spec.id} gave no reply in {deadline:g} s (ANYREACT_MODEL_TIMEOUT)."
            raise ModelError("outage", message) from None


def _report(listener: Callable[[ReplyEvent], None], is_step: bool, reply: ReplyEvent) -> None:
    listener(reply.model_copy(update={"is_step": is_step}))


def _failure(state: RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None
