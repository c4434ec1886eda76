"""Pauses for a person's decision, in the shape that LangChain's middleware and chat UIs use."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import ToolCall, ToolMessage
from langgraph.types import interrupt

from agent.guards.base import Referral
from agent.guards.context import GuardContext
from agent.guards.provenance import Sources
from agent.ledger import EDITED_ARGS, not_run
from agent.prompts import tools as say
from agent.protocol.outcomes import Fault

_DECISIONS = ["approve", "edit", "reject"]


@dataclass(frozen=True)
class Decision:
    args: dict[str, Any] | None
    """The arguments to run with. None means rejected."""
    message: str = ""

    def rejection(self, call: ToolCall) -> ToolMessage:
        return not_run(call, say.REJECTED.format(reason=self.message), "rejected")

    def note_edit(self, call: ToolCall, result: ToolMessage) -> None:
        if self.args != call["args"]:
            changed = json.dumps(self.args, ensure_ascii=False)
            result.content = say.EDITED.format(arguments=changed, result=result.text)
            result.response_metadata[EDITED_ARGS] = self.args


def ask(calls: Sequence[tuple[ToolCall, Referral | None]], context: GuardContext) -> list[Decision]:
    sources = Sources(context)
    request: dict[str, Any] = {
        "action_requests": [_request(call, referral, sources) for call, referral in calls],
        "review_configs": [
            {"action_name": call["name"], "allowed_decisions": _DECISIONS} for call, _ in calls
        ],
    }
    # A server replays a malformed reply for ever, so raising would leave the thread stuck.
    while True:
        try:
            return _read(interrupt(request), [call for call, _ in calls], context)
        except Fault as problem:
            request = {**request, "error": str(problem)}


def _request(call: ToolCall, referral: Referral | None, sources: Sources) -> dict[str, Any]:
    origins = {name: sources.of(value) for name, value in call["args"].items()}
    unseen = sources.unseen(call["args"])
    lines = [f"Approve this {call['name']}?", *([referral.reason] if referral else []), ""]
    lines += [
        f"{name} (from {origins[name]}): {json.dumps(value, ensure_ascii=False)}"
        for name, value in call["args"].items()
    ]
    lines += ["", f"Given by neither you nor a tool: {', '.join(unseen)}"] if unseen else []
    return {
        "name": call["name"],
        "args": call["args"],
        "description": "\n".join(lines),
        "sources": origins,
        "unsourced": unseen,
        **({"unrequested": True, "reason": referral.reason} if referral else {}),
    }


def _read(reply: Any, calls: Sequence[ToolCall], context: GuardContext) -> list[Decision]:
    given = reply.get("decisions") if isinstance(reply, dict) else None
    if not isinstance(given, list) or len(given) != len(calls):
        raise Fault(f'Resume with {{"decisions": [{{"type": "approve"}}]}}, listing {len(calls)}.')
    return [_decision(one, call, context) for one, call in zip(given, calls, strict=True)]


def _decision(given: Any, call: ToolCall, context: GuardContext) -> Decision:
    match given:
        case {"type": "approve"}:
            return Decision(call["args"])
        case {"type": "reject"}:
            return Decision(None, str(given.get("message") or ""))
        case {"type": "edit", "edited_action": {"args": dict(args)} as edited}:
            if edited.get("name", call["name"]) != call["name"]:
                raise Fault("An edit may change a call's arguments, but not its tool.")
            if spec := context.tools.get(call["name"]):
                args = spec.arguments(args)
            if not (policy := context.policy(call["name"])).targets(args):
                raise Fault(f"The edit has no valid {', '.join(policy.target)}.")
            return Decision(args)
    raise Fault("A decision's type is approve, reject, or edit with edited_action: {name, args}.")
