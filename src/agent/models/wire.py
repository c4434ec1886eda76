"""Messages to and from the Chat Completions format, with what servers have added to it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, ToolMessage
from langchain_core.messages import convert_to_openai_messages as convert
from langchain_core.messages.ai import UsageMetadata
from langchain_core.messages.tool import tool_call_chunk

from agent.models.quirks import KEPT_REASONING, Body

_ROLES = {"human": "user", "system": "system"}


def entries(messages: Sequence[BaseMessage]) -> list[Body]:
    return list(map(_entry, messages))


def _entry(message: Any) -> Body:
    if message.type == "ai":
        return _assistant(message)
    if isinstance(message, ToolMessage):
        return {"role": "tool", "content": message.text, "tool_call_id": message.tool_call_id}
    if isinstance(message.content, str) and message.type in _ROLES:
        return {"role": _ROLES[message.type], "content": message.content}
    return convert([message])[0]


def _assistant(message: AIMessage) -> Body:
    extras = message.additional_kwargs
    entry: Body = {"role": "assistant", "content": message.text}
    if reasoning := extras.get("reasoning_content"):
        entry[KEPT_REASONING] = reasoning
    if details := extras.get("reasoning_details"):
        entry["reasoning_details"] = details
    if message.tool_calls:
        entry["content"] = message.text or None
        entry["tool_calls"] = [
            {
                "id": call["id"],
                "type": "function",
                "function": {
                    "name": call["name"],
                    "arguments": json.dumps(call["args"], ensure_ascii=False),
                },
                **extras.get("call_fields", {}).get(call["id"], {}),
            }
            for call in message.tool_calls
        ]
    return entry


@dataclass
class Completion:
    """A reply, put together from the events of its stream."""

    finish: str = ""
    _last: Body = field(default_factory=dict)
    _calls: list[Body] = field(default_factory=list)
    _open_calls: dict[Any, Body] = field(default_factory=dict)
    _details: list[Body] = field(default_factory=list)

    def take(self, event: Body) -> tuple[str, str]:
        """The event's text and reasoning. A call is of use only whole, so it is kept to the end."""
        choice = (event.get("choices") or [{}])[0]
        delta = choice.get("delta") or choice.get("message") or {}
        self.finish = choice.get("finish_reason") or self.finish
        if choice.get("finish_reason") or event.get("usage"):
            self._last |= {key: value for key, value in event.items() if value}
        for fragment in delta.get("tool_calls") or ():
            self._take_call(fragment)
        for detail in delta.get("reasoning_details") or ():
            self._take_detail(detail)
        text = delta.get("content") or delta.get("refusal") or ""
        reasoning = delta.get("reasoning_content") or delta.get("reasoning") or ""
        if isinstance(text, list):
            thoughts = [one for part in text for one in part.get("thinking", ())]
            text, reasoning = _joined(text), reasoning + _joined(thoughts)
        return text, reasoning

    def _take_call(self, fragment: Body) -> None:
        index, function = fragment.get("index"), fragment.get("function") or {}
        call, given = self._open_calls.get(index), fragment.get("id")
        # Some servers give every call the same index, or none, and some the same id too.
        if call is None or (function.get("name") and _is_another(call, given)):
            call = self._open_calls[index] = {"id": given, "name": "", "parts": [], "fields": {}}
            self._calls.append(call)
        call["name"] = call["name"] or function.get("name") or ""
        part = function.get("arguments")
        call["parts"].append(part or "" if isinstance(part, str | None) else json.dumps(part))
        if signature := fragment.get("extra_content"):
            call["fields"] = {"extra_content": signature}

    def _take_detail(self, detail: Body) -> None:
        """OpenRouter streams a signed block of reasoning in pieces, and wants it back whole."""
        last = self._details[-1] if self._details else {}
        if detail.get("type") == last.get("type") == "reasoning.text":
            text = (last.get("text") or "") + (detail.get("text") or "")
            last |= {key: value for key, value in detail.items() if value} | {"text": text}
        else:
            self._details.append(dict(detail))

    def last_chunk(self, text: str = "", reasoning: str = "") -> AIMessageChunk:
        for call in self._calls:
            call["id"] = call["id"] or f"call_{uuid4().hex[:24]}"
        is_signed = any(one.get("signature") or one.get("data") for one in self._details)
        extras = {
            "reasoning_content": reasoning,
            "reasoning_details": is_signed and self._details,
            "call_fields": {call["id"]: call["fields"] for call in self._calls if call["fields"]},
        }
        metadata = {
            "finish_reason": self.finish,
            "model_name": self._last.get("model"),
            "system_fingerprint": self._last.get("system_fingerprint"),
        }
        return AIMessageChunk(
            content=text,
            additional_kwargs={key: value for key, value in extras.items() if value},
            response_metadata={key: value for key, value in metadata.items() if value},
            tool_call_chunks=[
                tool_call_chunk(name=c["name"], args="".join(c["parts"]), id=c["id"], index=index)
                for index, c in enumerate(self._calls)
            ],
            usage_metadata=_usage(self._last.get("usage")),
            chunk_position="last",
        )


def _is_another(call: Body, given: str | None) -> bool:
    if given and given != call["id"]:
        return True
    try:
        return isinstance(json.loads("".join(call["parts"])), dict)
    except ValueError:
        return False


def _joined(parts: list[Body]) -> str:
    return "".join(part.get("text", "") for part in parts)


def _usage(given: Body | None) -> UsageMetadata | None:
    if not given:
        return None
    read, wrote = given.get("prompt_tokens") or 0, given.get("completion_tokens") or 0
    usage = UsageMetadata(input_tokens=read, output_tokens=wrote, total_tokens=read + wrote)
    cached = (given.get("prompt_tokens_details") or {}).get("cached_tokens")
    if cached := cached or given.get("prompt_cache_hit_tokens"):
        usage["input_token_details"] = {"cache_read": cached}
    if thought := (given.get("completion_tokens_details") or {}).get("reasoning_tokens"):
        usage["output_token_details"] = {"reasoning": thought}
    return usage
