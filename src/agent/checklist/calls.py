"""The record of what really ran, read from a thread's messages."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from langchain_core.messages import AnyMessage, ToolMessage

from agent.tools.search import Hit
from agent.words import addresses

# Chat UIs fill a missing result with a hidden message that claims success.
FILLER_PREFIX = "do-not-render-"


class Call(NamedTuple):
    tool: str
    args: dict[str, Any]
    result: ToolMessage

    @property
    def details(self) -> dict[str, Any]:
        return self.result.artifact if isinstance(self.result.artifact, dict) else {}

    @property
    def outcome(self) -> str:
        """`ok`, `sent`, `saved`, `unknown`, `failed`, `rejected`, or `returned` by a guard."""
        if (self.result.id or "").startswith(FILLER_PREFIX):
            return "unknown"
        ours = self.tool == "email" or self.result.status == "error"
        stated = self.details.get("outcome") if ours else None
        return str(stated or ("failed" if self.result.status == "error" else "ok"))

    @property
    def succeeded(self) -> bool:
        return self.outcome in {"ok", "sent", "saved"}

    @property
    def hits(self) -> list[Hit]:
        return (
            [Hit(**hit) for hit in self.details.get("hits", [])]
            if self.tool == "network_search"
            else []
        )

    @property
    def recipients(self) -> list[str]:
        """Whom the model addressed. If a person then changed that, the change stands for them."""
        return addresses(str(self.args.get("recipient", "")))

    @property
    def refused(self) -> list[str]:
        return [address.lower() for address in self.details.get("refused", [])]


def calls_in(messages: Sequence[AnyMessage]) -> list[Call]:
    calls, asked = [], {}
    for message in messages:
        if message.type == "ai":  # Far quicker than isinstance, which Pydantic overrides.
            asked = {call["id"]: call for call in message.tool_calls}
        elif message.type == "tool" and (call := asked.get(message.tool_call_id)):
            calls.append(Call(call["name"], call["args"], message))
    return calls


def turn_start(messages: Sequence[AnyMessage]) -> int:
    """Where the latest request begins. Several messages in a row are one request."""
    position = len(messages)
    while position and messages[position - 1].type != "human":
        position -= 1
    while position and messages[position - 1].type == "human":
        position -= 1
    return position


def written_by_user(messages: Sequence[AnyMessage]) -> str:
    return "\n".join(message.text for message in messages if message.type == "human")
