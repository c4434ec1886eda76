"""A conversation as plain lines, for a side question."""

import json
from collections.abc import Sequence

from agent.guards.context import GuardContext
from agent.ledger import Call, calls_in
from agent.prompts import guards as say
from agent.prompts.tools import CLIPPED

_EARLIER_MESSAGES = 40
_CHARS_A_TOKEN = 2  # Low, so that a text in any script fits.


def earlier_turns(context: GuardContext, count: int = _EARLIER_MESSAGES) -> str:
    """The latest turns before this request, without their results, in a quarter of the room."""
    messages = context.messages[: context.ledger.start][-count:]
    calls = {id(call.result): call for call in calls_in(messages)}
    lines = []
    for message in messages:
        if message.type == "human":
            lines.append(say.USER.format(text=message.text))
        elif message.type == "ai" and not message.tool_calls:
            lines.append(say.ASSISTANT.format(text=message.text))
        elif (call := calls.get(id(message))) and call.succeeded and call.tool in context.actions:
            lines.append(say.RAN.format(tool=call.tool))
    return "\n".join(fitted(lines, context.room // 4))


def results(context: GuardContext) -> str:
    """This request's calls with their results, in half of the room."""
    return "\n".join(fitted(list(map(call_line, context.ledger.calls)), context.room // 2))


def call_line(call: Call) -> str:
    return f"{call.tool}({json.dumps(call.ran_with, ensure_ascii=False)}) -> {call.result.text}"


def fitted(lines: Sequence[str], tokens: int) -> list[str]:
    """Shortens the longest lines first."""
    left, limit = tokens * _CHARS_A_TOKEN, None
    for index, size in enumerate(sorted(map(len, lines))):
        if size > (share := left // (len(lines) - index)):
            limit = share
            break
        left -= size
    return [
        line
        if limit is None or len(line) <= limit
        else line[:limit] + CLIPPED.format(count=len(line) - limit)
        for line in lines
    ]
