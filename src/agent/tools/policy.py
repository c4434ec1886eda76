"""What the harness knows about a tool. It is kept in the tool's metadata."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.tools import BaseTool, tool

from agent.digest import digest
from agent.ledger import Call, not_run
from agent.prompts import tools as say

Tool = BaseTool | Callable[..., Any]
Args = dict[str, Any]

# MCP's marker, so that a user's tools, a server's and ours are told apart in one way.
READ_ONLY = "readOnlyHint"
POLICY = "anyreactPolicy"


@dataclass(frozen=True)
class ToolPolicy:
    """The defaults are the safe ones: the tool changes something, and a person must approve."""

    read_only: bool = False
    needs_approval: bool = True
    may_repeat: bool = True
    """False if the same call again can bring nothing new, as with a sum."""
    target: tuple[str, ...] = ()
    """The arguments that name what the tool acts on. With none, all of them together do."""
    check: Callable[[Args], str | None] | None = None
    """Returns what is wrong with a call's arguments, for the model to mend."""

    survives_cancelling = False
    """A call cannot be called back, so it is seen through when its run is cancelled."""

    def targets(self, args: Args) -> list[str]:
        named = {name: args.get(name) for name in self.target} or args
        return [json.dumps(named, sort_keys=True, ensure_ascii=False, default=str)]

    def unreached(self, call: Call) -> list[str]:
        """The targets that a successful call still missed."""
        return []

    def falls_short(self, call: Call) -> bool:
        """Whether a successful call did all that it could, and still not what it is for."""
        return False

    def is_real(self) -> bool:
        """Whether a call would change anything beyond this machine's own scratch files."""
        return not self.read_only

    def must_ask(self, args: Args, written: str, has_read: bool) -> bool:
        """`written` is all that people wrote. `has_read`: another tool has returned text."""
        return self.is_real() and self.needs_approval

    def is_covered_by_yes(self, args: Args, written: str) -> bool:
        """Whether the command line's `--yes` may stand in for a person."""
        return False

    def notice(self, call: Call, chinese: bool) -> str | None:
        """What the user must be told of a call, whatever the model's answer says."""
        return None

    # The record of side effects has an entry for each key.

    def record_keys(self, call: ToolCall) -> list[str]:
        return [digest(call["name"], call["args"])]

    def only_for(self, args: Args, keys: Sequence[str]) -> Args:
        return args

    def to_record(self, call: Call) -> dict[str, Any]:
        return {"text": call.result.text}

    def from_record(self, call: ToolCall, key: str, stored: dict[str, Any] | None) -> ToolMessage:
        if stored is None:
            return not_run(call, say.EARLIER_UNKNOWN, "unknown")
        text = say.EARLIER_RESULT.format(result=stored.get("text", say.DELETED))
        return ToolMessage(text, name=call["name"], tool_call_id=call["id"])

    def merged(self, call: ToolCall, results: list[ToolMessage]) -> ToolMessage:
        return results[0]


def as_tool(given: Tool) -> BaseTool:
    return given if isinstance(given, BaseTool) else tool(given)


def policy_of(given: BaseTool) -> ToolPolicy:
    metadata = given.metadata or {}
    return metadata.get(POLICY) or ToolPolicy(read_only=metadata.get(READ_ONLY) is True)


def with_policy(given: Tool, policy: ToolPolicy) -> BaseTool:
    given = as_tool(given)
    metadata = {**(given.metadata or {}), POLICY: policy, READ_ONLY: policy.read_only}
    return given.model_copy(update={"metadata": metadata})


def read_only(given: Tool) -> BaseTool:
    """Marks a tool that changes nothing. It needs no approval, and may run beside others."""
    given = as_tool(given)
    return with_policy(given, replace(policy_of(given), read_only=True))


def auto_approved(given: Tool) -> BaseTool:
    """Marks a tool that has side effects, but may run unasked when the request calls for it."""
    given = as_tool(given)
    return with_policy(given, replace(policy_of(given), needs_approval=False))
