"""The thread as a model may see it: whole, in order, and within its context."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage, ToolMessage

from agent.ledger import FILLER_PREFIX, not_run, request_start
from agent.prompts import tools as say
from agent.state import State
from agent.words import estimate_tokens

_OVERHEAD = 12  # Tokens for a message's role and labels.
_SHORTEST = 120  # Characters that an observation always keeps.


def history(
    messages: Sequence[AnyMessage], notes: Mapping[str, str], room: int
) -> tuple[list[AnyMessage], int]:
    """The messages and their size. Left to a server, an overflow drops the oldest: the task."""
    start = request_start(messages)
    system = [m for m in messages[:start] if isinstance(m, SystemMessage)]
    earlier = list(_repaired([m for m in messages[:start] if not isinstance(m, SystemMessage)]))
    current: list[AnyMessage] = []
    for message in _repaired(messages[start:]):
        key = message.id or ""
        current.append(message)
        current += [HumanMessage(notes[key])] if key in notes else []
    whole = [*system, *earlier, *current]
    if (tokens := size(whole)) <= room:
        return whole, tokens
    room -= size(system)
    current = _squeezed(current, room)
    fitted = [*system, *_latest_turns(earlier, room - size(current)), *current]
    return fitted, size(fitted)


def with_note(state: State, note: str) -> dict[str, str]:
    """The notes, with one more after the latest message."""
    notes, latest = state.get("notes", {}), state["messages"][-1].id or ""
    return notes | {latest: f"{notes.get(latest, '')}\n\n{note}".strip()} if note else notes


def _repaired(messages: Sequence[AnyMessage]) -> Iterator[AnyMessage]:
    """Gives every call its result. Providers refuse a history in which one lacks it."""
    for position, message in enumerate(messages):
        if isinstance(message, ToolMessage):
            continue
        yield message
        if isinstance(message, AIMessage) and message.tool_calls:
            results = {}
            for index in range(position + 1, len(messages)):
                if not isinstance(result := messages[index], ToolMessage):
                    break
                if not (result.id or "").startswith(FILLER_PREFIX):
                    results[result.tool_call_id] = result
            for call in message.tool_calls:
                yield results.get(call["id"] or "") or not_run(call, say.UNANSWERED, "unknown")


def _squeezed(turn: list[AnyMessage], room: int) -> list[AnyMessage]:
    """Shortens the longest results and arguments until the turn fits. The request is never cut."""
    limit = 4 * max(room, _SHORTEST)
    fitted = turn
    while size(fitted) > room and limit > _SHORTEST:
        limit = max(_SHORTEST, limit * 2 // 3)
        fitted = [_clipped(message, limit) for message in turn]
    return fitted


def _latest_turns(earlier: list[AnyMessage], room: int) -> list[AnyMessage]:
    kept: list[AnyMessage] = []
    end = len(earlier)
    for start in reversed(range(end)):
        if isinstance(earlier[start], HumanMessage):
            turn = [_clipped(message, 3 * _SHORTEST) for message in earlier[start:end]]
            if (room := room - size(turn)) < 0:
                break
            kept, end = turn + kept, start
    return kept


def _clipped(message: AnyMessage, limit: int) -> AnyMessage:
    def clip(value: Any) -> Any:
        extra = len(value) - limit if isinstance(value, str) else 0
        return value[:limit] + say.CLIPPED.format(count=extra) if extra > 0 else value

    if isinstance(message, AIMessage) and message.tool_calls:
        calls = [
            {**call, "args": {name: clip(value) for name, value in call["args"].items()}}
            for call in message.tool_calls
        ]
        return message.model_copy(update={"tool_calls": calls})
    if isinstance(message, ToolMessage) and len(message.text) > limit:
        return message.model_copy(update={"content": clip(message.text)})
    return message


def size(messages: Sequence[AnyMessage]) -> int:
    """In tokens."""
    texts = []
    for message in messages:
        texts.append(message.content if isinstance(message.content, str) else message.text)
        if message.type == "ai" and message.tool_calls:
            arguments = [call["args"] for call in message.tool_calls]
            texts.append(f"{message.additional_kwargs.get('thought', '')}{arguments}")
    return _OVERHEAD * len(texts) + estimate_tokens("".join(texts))
