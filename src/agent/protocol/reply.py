"""One reply as it streams in: what may be shown, when to stop listening, and what it came to."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, ToolCall
from langchain_core.messages.ai import UsageMetadata, add_ai_message_chunks, add_usage
from langchain_core.messages.tool import ToolCallChunk, tool_call_chunk

from agent.events import ReplyEvent
from agent.protocol import labels, literals
from agent.protocol.outcomes import Action, Answer, CutOff, Ending, Mode
from agent.protocol.reader import Reading, read
from agent.protocol.toolspec import Toolbox
from agent.words import estimate_tokens

# Reading again only after this share of growth keeps a streamed reply's cost linear.
_REREAD_SHARE, _LONG_REREAD_SHARE = 1 / 24, 1 / 3
_LONG_CHARS = 50_000
# Free prose after an action gets this long to reveal, by a closing tag, that it was all a draft.
_GRACE_CHARS = 300
_CUT_SHORT = re.compile("length|max_tokens|max_output_tokens|content_filter", re.I)
_ENDINGS = ("finish_reason", "stop_reason", "stopReason", "done_reason", "incomplete_details")
_OUR_KEYS = {"reasoning_content", "tool_calls", "function_call"}
_PLAIN = {"text", "tool_use", "tool_call", "tool_call_chunk"}
_ORIGIN_KEYS = {"model_provider", "model_name", "output_version"}


class Reply:
    def __init__(self, tools: Toolbox, mode: Mode, thinks: bool, live: Callable[[], bool]) -> None:
        self._tools, self._native = tools, mode == "native"
        self._thinks, self._live = thinks, live
        self._text: list[str] = []
        self._size = self._size_when_read = 0
        self._reasoning: list[str] = []
        self._native_chunks: list[ToolCallChunk] = []
        self._signed: list[AIMessage] = []
        self._tagged_reasoning_shown = ""
        self.answer_shown = ""
        self.reading = Reading()
        self.metadata: dict[str, Any] = {}
        self.usage: UsageMetadata | None = None
        self.enough = False
        """An action is complete and unwanted text follows, so the stream can be closed."""

    @property
    def generated(self) -> str:
        calls = [piece["args"] or "" for piece in self._native_chunks]
        return "".join(self._reasoning + self._text + calls)

    @property
    def reasoning(self) -> str:
        return "".join(self._reasoning) or self.reading.reasoning

    @property
    def text(self) -> str:
        return "".join(self._text)

    def usage_for(self, prompt: Sequence[BaseMessage]) -> tuple[UsageMetadata, bool]:
        """Its tokens, and whether they are an estimate."""
        usage = self.usage
        if usage is None:  # A stream that is closed early loses its usage.
            read = sum(estimate_tokens(message.text) for message in prompt)
            wrote = estimate_tokens(self.generated)
            usage = UsageMetadata(input_tokens=read, output_tokens=wrote, total_tokens=read + wrote)
        details = usage.get("output_token_details", {})
        if self.reasoning and not details.get("reasoning"):
            # Local servers count reasoning with the rest, so it gets its share of the text.
            share = len(self.reasoning) / len(self.generated)
            details = {**details, "reasoning": round(share * usage["output_tokens"])}
            usage = {**usage, "output_token_details": details}
        return usage, self.usage is None

    def event(self, fault: str = "") -> ReplyEvent:
        text, rest = self.text.rstrip(), self.reading.rest.strip()
        dropped = text.rfind(rest) if rest and not self._native_chunks else -1
        calls = [f"{piece['name'] or ''}({piece['args'] or ''})" for piece in self._native_chunks]
        return ReplyEvent(
            text="\n".join(filter(None, [text, *calls])),
            reasoning=self.reasoning,
            dropped_from=0 if fault else dropped if dropped >= 0 else None,
            fault=fault,
        )

    @property
    def lead_in(self) -> str:
        """The prose that came with native calls."""
        outcome = self.reading.outcome
        return outcome.text if self._native_chunks and isinstance(outcome, Answer) else ""

    def feed(self, chunk: BaseMessage) -> Iterator[AIMessageChunk]:
        """Takes in a piece of the reply, and yields what a client may see of it."""
        self.metadata |= {key: value for key, value in chunk.response_metadata.items() if value}
        if isinstance(chunk, AIMessage):
            if chunk.usage_metadata:
                self.usage = add_usage(self.usage, chunk.usage_metadata)
            if self._native:
                self._native_chunks += _native_part(chunk)
                if isinstance(chunk.content, list) or chunk.additional_kwargs.keys() - _OUR_KEYS:
                    self._signed.append(chunk)
        if reasoning := _reasoning_of(chunk):
            self._reasoning.append(reasoning)
            yield _reasoning_chunk(reasoning)
        if text := chunk.text:
            self._text.append(text)
            self._size += len(text)
            share = _REREAD_SHARE if self._size < _LONG_CHARS else _LONG_REREAD_SHARE
            due = self._size - self._size_when_read >= self._size * share
            if due and (not self._native or self._live()):
                yield from self._read("open")

    def original(self) -> dict[str, Any] | None:
        """The provider's own blocks and fields. It may demand them back, for their signatures."""
        if not self._signed:
            return None
        parts: Any = self._signed
        whole = add_ai_message_chunks(*parts) if parts[1:] else parts[0]
        blocks = whole.content if isinstance(whole.content, list) else []
        extras = {k: v for k, v in whole.additional_kwargs.items() if v and k not in _OUR_KEYS}
        if not extras and all(isinstance(b, str) or b.get("type") in _PLAIN for b in blocks):
            return None
        origin = {k: v for k, v in self.metadata.items() if k in _ORIGIN_KEYS}
        return {"content": blocks, "additional_kwargs": extras, "response_metadata": origin}

    def close(self) -> Iterator[AIMessageChunk]:
        if not self.enough:
            keys = (
                "finish_reason",
                "stop_reason",
                "stopReason",
                "done_reason",
                "incomplete_details",
            )
            cut = any(_CUT_SHORT.search(str(self.metadata.get(key, ""))) for key in keys)
            yield from self._read("length" if cut else "stop")

    def step(self) -> list[ToolCall] | Answer:
        """The closed reply's calls or answer. Raises its fault otherwise."""
        if self._native_chunks:
            return self._native_calls()
        match self.reading.outcome:
            case Action(tool, args):
                return [_call(tool, args, None)]
            case Answer() as answer:
                return answer
            case fault:
                raise fault

    def run_on(self) -> list[str]:
        """The kinds of unwanted text that followed the action."""
        kinds = {label.lastgroup for label in labels.AT_LINE_START.finditer(self.reading.rest)}
        names = {"observation": "invented_observation", "action": "multiple_actions"}
        return [name for kind, name in names.items() if kind in kinds]

    def _read(self, ending: Ending) -> Iterator[AIMessageChunk]:
        self._text = ["".join(self._text)]
        self._size_when_read = self._size
        reading = self.reading = read(self._text[0], self._tools, ending, self._native)
        reasoning = reading.reasoning
        if ending == "open" and not reading.body:
            reasoning = reasoning[:-16]  # It may end in half of the closing tag.
        if not self._reasoning and (new := _growth(self._tagged_reasoning_shown, reasoning)):
            self._tagged_reasoning_shown = reasoning
            yield _reasoning_chunk(new)
        if ending != "open":
            return
        # Until its reasoning is known to be over, anything that a thinker writes may be a draft.
        past_reasoning = bool(self._reasoning or reading.reasoning)
        trusted = past_reasoning or (not self._thinks and (reading.deliberate or self._native))
        if trusted and isinstance(reading.outcome, Action) and not self._native:
            is_step = labels.HERE.match(reading.rest) is not None
            self.enough = is_step or len(reading.rest) > (0 if past_reasoning else _GRACE_CHARS)
        elif trusted and isinstance(reading.outcome, Answer) and self._live():
            text = reading.outcome.text
            # Text without a label may yet prove to be the lead-in to a step.
            is_plain = self._native and not reading.deliberate and _is_plain_prose(text)
            if (is_plain or not reading.prose) and (new := _growth(self.answer_shown, text)):
                self.answer_shown = text
                yield AIMessageChunk(content=new)

    def _native_calls(self) -> list[ToolCall]:
        calls: list[ToolCall] = []
        pieces = self._native_chunks
        if len({piece["index"] for piece in pieces}) < len(pieces) or not pieces[-1]["name"]:
            parts = [AIMessageChunk(content="", tool_call_chunks=[piece]) for piece in pieces]
            pieces = add_ai_message_chunks(*parts).tool_call_chunks
        for raw in pieces:
            # LangChain's own parse of these arguments completes cut-off JSON.
            written = (raw["args"] or "").strip()
            if not written and isinstance(self.reading.outcome, CutOff):
                raise CutOff
            spec = self._tools.get(raw["name"] or "")
            given = literals.parse(written)[0] if written else None
            # Results are matched to calls by id, so a second call needs one of its own.
            is_taken = any(call["id"] == raw["id"] for call in calls)
            calls.append(_call(spec.name, spec.arguments(given), None if is_taken else raw["id"]))
        return calls


def _call(tool: str, args: dict[str, Any], call_id: str | None) -> ToolCall:
    return ToolCall(name=tool, args=args, id=call_id or f"call_{uuid4().hex[:24]}")


def _growth(shown: str, text: str) -> str:
    return text[len(shown) :] if text.startswith(shown) else ""


def _is_plain_prose(text: str) -> bool:
    return len(text) >= 16 and not re.search(r"^\s*(?:\[?\{|```)|<[|｜/]|<tool|\[TOOL", text, re.M)


def _reasoning_chunk(text: str) -> AIMessageChunk:
    return AIMessageChunk(content="", additional_kwargs={"reasoning_content": text})


def _reasoning_of(chunk: BaseMessage) -> str:
    if field := chunk.additional_kwargs.get("reasoning_content"):
        return str(field)
    blocks = [] if isinstance(chunk.content, str) else chunk.content_blocks
    return "".join(block.get("reasoning", "") for block in blocks if block["type"] == "reasoning")


def _native_part(message: AIMessage) -> list[ToolCallChunk]:
    if isinstance(message, AIMessageChunk):
        return message.tool_call_chunks
    # A model that cannot stream gives its whole message.
    written = [(c["name"], json.dumps(c["args"]), c["id"]) for c in message.tool_calls]
    written += [(c["name"] or "", c["args"] or "", c["id"]) for c in message.invalid_tool_calls]
    return [
        tool_call_chunk(name=name, args=args, id=call_id, index=index)
        for index, (name, args, call_id) in enumerate(written)
    ]
