"""The ledger: the calls of a request and their outcomes, read from a thread's messages."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from langchain_core.messages import AnyMessage, ToolCall, ToolMessage

# Chat UIs fill a missing result with a hidden message that claims success.
FILLER_PREFIX = "do-not-render-"
EDITED_ARGS = "edited_args"

_SUCCESSES = {"ok", "sent", "saved"}
_SETBACKS = {"failed", "unknown", "rejected", "returned"}


class Call(NamedTuple):
    tool: str
    args: dict[str, Any]
    """As the model proposed them."""
    result: ToolMessage

    @property
    def details(self) -> dict[str, Any]:
        return self.result.artifact if isinstance(self.result.artifact, dict) else {}

    @property
    def outcome(self) -> str:
        """`ok`, `sent`, `saved`, `unknown`, `failed`, `rejected`, or `returned` by a guard."""
        if (self.result.id or "").startswith(FILLER_PREFIX):
            return "unknown"
        stated = str(self.details.get("outcome"))
        if self.result.status == "error":
            return stated if stated in _SETBACKS else "failed"
        return stated if stated in {*_SUCCESSES, "unknown"} else "ok"

    @property
    def succeeded(self) -> bool:
        return self.outcome in _SUCCESSES

    @property
    def ran_with(self) -> dict[str, Any]:
        """The arguments after any edit by a person."""
        return dict(self.result.response_metadata.get(EDITED_ARGS, self.args))


class Ledger:
    def __init__(self, messages: Sequence[AnyMessage]) -> None:
        self.messages = messages
        self.start = request_start(messages)

    @cached_property
    def request(self) -> str:
        return written_by_user(self.messages[self.start :])

    @cached_property
    def calls(self) -> list[Call]:
        return calls_in(self.messages[self.start :])

    @cached_property
    def earlier_calls(self) -> list[Call]:
        return calls_in(self.messages[: self.start])


def calls_in(messages: Sequence[AnyMessage]) -> list[Call]:
    calls, asked = [], {}
    for message in messages:
        if message.type == "ai":  # Far quicker than isinstance, which Pydantic overrides.
            asked = {call["id"]: call for call in message.tool_calls}
        elif message.type == "tool" and (call := asked.get(message.tool_call_id)):
            calls.append(Call(call["name"], call["args"], message))
    return calls


def request_start(messages: Sequence[AnyMessage]) -> int:
    """Where the latest request begins. Several messages in a row are one request."""
    position = len(messages)
    while position and messages[position - 1].type != "human":
        position -= 1
    while position and messages[position - 1].type == "human":
        position -= 1
    return position


def written_by_user(messages: Sequence[AnyMessage]) -> str:
    return "\n".join(message.text for message in messages if message.type == "human")


def not_run(call: ToolCall, observation: str, outcome: str) -> ToolMessage:
    return ToolMessage(
        observation.strip(),
        name=call["name"],
        tool_call_id=call["id"],
        status="error",
        artifact={"outcome": outcome},
    )
