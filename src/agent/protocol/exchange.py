"""One model turn: a request, then corrections until a reply can be used.

It does no I/O, so the sync and async paths of `ReActModel` share it.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from langchain_core.messages import AIMessageChunk, BaseMessage, HumanMessage, ToolCall
from langchain_core.messages.ai import UsageMetadata, add_usage
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.runnables import Runnable

from agent.events import ReplyEvent
from agent.prompts import protocol as say
from agent.protocol import transcript
from agent.protocol.outcomes import Answer, CutOff, Fault, Mode, UnreadableReply
from agent.protocol.reply import Reply
from agent.protocol.schema import response_format, step_schema
from agent.protocol.toolspec import Toolbox

_KEPT_METADATA = {"model_name", "system_fingerprint"}

OnUsage = Callable[[UsageMetadata, bool], None]
"""Told of each request's tokens, and whether they are an estimate."""


@dataclass
class Withholding:
    """Keeps an answer from the stream, for a caller that will check it first."""

    is_needed: Callable[[], bool]
    """That can end in mid-reply, and the answer then streams."""
    text: str | None = None
    """The answer, if it was kept back. A message's metadata would be streamed too."""


@dataclass
class Request:
    model: Runnable[Any, Any]
    messages: list[BaseMessage]
    options: dict[str, Any]
    reply: Reply
    to_helper: bool
    is_streamed: bool
    """For a client that listens, or so that a reply that runs on can be cut short."""


@dataclass
class Exchange:
    model: Runnable[Any, Any]
    helper: Runnable[Any, Any] | None
    messages: Sequence[BaseMessage]
    tools: Toolbox
    provider_tools: Sequence[dict[str, Any]]
    """Tools that the provider runs itself."""
    mode: Mode
    thinks: bool
    live: bool
    withhold: Withholding | None
    corrections: int
    must_call: list[str]
    options: dict[str, Any]
    on_usage: OnUsage | None
    on_reply: Callable[[ReplyEvent], None] | None

    _faults: list[Fault] = field(default_factory=list)
    _draft: str = ""
    _shown: str = ""
    _usage: UsageMetadata | None = None
    _estimated: bool = False
    _done: bool = False

    def requests(self) -> Iterator[Request]:
        while not self._done:
            if len(self._faults) > self.corrections:
                tries = len(self._faults)
                raise UnreadableReply(f"No usable reply in {tries} tries. {self._faults[-1]}")
            yield self._request()

    @contextmanager
    def sending(self, request: Request) -> Iterator[None]:
        try:
            yield
        except Exception:
            if not request.to_helper:
                raise
            self.helper = None  # The model itself takes the correction.

    def finish(self, request: Request) -> Iterator[AIMessageChunk]:
        reply = request.reply
        yield from reply.close()
        self._count(request)
        self._shown += reply.answer_shown
        try:
            step = reply.step()
            called = [] if isinstance(step, Answer) else [call["name"] for call in step]
            if self.must_call and not (called and set(called) <= set(self.must_call)):
                raise Fault(say.must_call(self.must_call))
        except Fault as fault:
            self._faults.append(fault)
            if self.on_reply:
                self.on_reply(reply.event(str(fault)))
            # Given half a value, a helper would make up the rest.
            self._draft = "" if isinstance(fault, CutOff) else reply.reading.body[:2000]
            if request.to_helper:
                self.helper = None
        else:
            self._done = True
            if self.on_reply:
                self.on_reply(reply.event())
            yield self._last_chunk(reply, step)

    def _request(self) -> Request:
        helper = self.helper if self._faults else None
        mode: Mode = "text" if helper else self.mode
        notes = [say.must_call(self.must_call)] if self.must_call and not self._faults else []
        if helper and self._draft:
            notes.append(say.draft(self._draft))
        # All of them, or at temperature 0 a repeated fault would repeat the request too.
        notes += [say.correction(str(fault), say.SHAPES[mode]) for fault in self._faults]
        model: Any = helper or self.model
        is_openai = hasattr(model, "extra_body")
        messages = [*self.messages, *map(HumanMessage, notes)]
        prompt = transcript.render(messages, self.tools, mode, _author(model), is_openai)
        options = {} if helper else dict(self.options)
        if mode == "json" and is_openai:
            schema = step_schema(self.tools.specs.values())
            # As a named argument, the OpenAI client would parse the reply and raise on a cut.
            body = {**(model.extra_body or {}), **options.get("extra_body", {})}
            options["extra_body"] = {**body, "response_format": response_format(schema)}
        elif mode == "native" and (self.tools.specs or self.provider_tools):
            functions = [spec.function for spec in self.tools.specs.values()]
            model = model.bind_tools([*functions, *self.provider_tools])
        reply = Reply(self.tools, mode, self.thinks, self._is_live)
        is_streamed = self.live or mode != "native"
        return Request(model, prompt, options, reply, helper is not None, is_streamed)

    def _is_live(self) -> bool:
        return self.live and not self._shown and not self._is_withheld()

    def _is_withheld(self) -> bool:
        if self.withhold and not self.withhold.is_needed():
            self.withhold = None
        return self.withhold is not None

    def _count(self, request: Request) -> None:
        usage, estimated = request.reply.usage_for(request.messages)
        self._usage = add_usage(self._usage, usage)
        self._estimated |= estimated
        if self.on_usage:
            self.on_usage(usage, estimated)

    def _last_chunk(self, reply: Reply, step: list[ToolCall] | Answer) -> AIMessageChunk:
        calls = [] if isinstance(step, Answer) else step
        text = step.text if isinstance(step, Answer) else reply.lead_in
        faults = [
            "invented_observation" if str(f) == say.INVENTED else "format" for f in self._faults
        ]
        metadata = {
            **{key: value for key, value in reply.metadata.items() if key in _KEPT_METADATA},
            "finish_reason": "tool_calls" if calls else "stop",
            "tool_calling": self.mode,
            "absorbed": faults + reply.run_on(),
            "usage_estimated": self._estimated,
        }
        if self._is_withheld() and self.withhold:
            unseen, self.withhold.text = "", text
        elif text.startswith(self._shown):
            unseen = text[len(self._shown) :]
        else:
            # A stream cannot take text back, so the message says what should stand in its place.
            unseen, metadata["revised_text"] = f"\n\n{text}".rstrip(), text
        extras: dict[str, Any] = {"thought": reply.reading.thought}
        if calls and (original := reply.original()):
            extras[transcript.ORIGINAL] = original | {"author": _author(self.model)}
        return AIMessageChunk(
            content=unseen,
            additional_kwargs={key: value for key, value in extras.items() if value},
            tool_call_chunks=[
                tool_call_chunk(
                    name=call["name"], args=json.dumps(call["args"]), id=call["id"], index=index
                )
                for index, call in enumerate(calls)
            ],
            response_metadata=metadata,
            usage_metadata=self._usage,
            chunk_position="last",
        )


def _author(model: Runnable[Any, Any]) -> str:
    return str(getattr(model, "name", None) or type(getattr(model, "bound", model)).__name__)
