"""Pauses for a person's decision, in the shape that LangChain's middleware and chat UIs use."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from langchain_core.messages import HumanMessage, SystemMessage, ToolCall, ToolMessage
from langchain_core.tools import ToolException
from langgraph.types import interrupt

from agent.environment import env_list
from agent.nodes.run import Run
from agent.protocol.outcomes import Fault
from agent.tools.mail import recipients_of
from agent.tools.marks import AUTO_APPROVED, has_mark
from agent.words import addresses

_DECISIONS = ["approve", "edit", "reject"]


@dataclass(frozen=True)
class Decision:
    args: dict[str, Any] | None
    """The arguments to run with. None means rejected."""
    message: str = ""


def is_needed(call: ToolCall, run: Run) -> bool:
    if run.world:
        return call["name"] in run.equipment.effects and bool({call["name"], "*"} & run.world.asks)
    if not run.has_effect(call):
        return False
    if not run.is_mail(call):
        return not has_mark(run.equipment.tools[call["name"]], AUTO_APPROVED)
    try:
        recipients = {address.lower() for address in recipients_of(call["args"]["recipient"])}
    except ToolException:
        return False  # The tool fails on it in the same way, before anything is sent.
    allowed = [f"*{rule}" if rule[0] == "@" else rule for rule in env_list("EMAIL_AUTO_APPROVE")]
    is_listed = all(any(fnmatchcase(to, rule.lower()) for rule in allowed) for to in recipients)
    return not is_listed or _may_come_from_a_tool(recipients, run)


def _may_come_from_a_tool(recipients: set[str], run: Run) -> bool:
    """A result can spell an address out in any way, so any that no person wrote is suspect."""
    messages = run.state["messages"]
    written = [m.text for m in messages if isinstance(m, HumanMessage | SystemMessage)]
    known = set(addresses("\n".join([*written, run.settings.system_prompt])))
    has_results = any(isinstance(m, ToolMessage) and m.name != "email" for m in messages)
    return has_results and not recipients <= known


def ask(calls: Sequence[ToolCall], run: Run) -> list[Decision]:
    request: dict[str, Any] = {
        "action_requests": [
            {"name": call["name"], "args": call["args"], "description": _description(call)}
            for call in calls
        ],
        "review_configs": [
            {"action_name": call["name"], "allowed_decisions": _DECISIONS} for call in calls
        ],
    }
    # A server replays a malformed reply for ever, so raising would leave the thread stuck.
    while True:
        try:
            return _read(interrupt(request), calls, run)
        except (Fault, ToolException) as problem:
            request = {**request, "error": str(problem)}


def _description(call: ToolCall) -> str:
    return (
        f"Approve this {call['name']}?\n\n{json.dumps(call['args'], ensure_ascii=False, indent=2)}"
    )


def _read(reply: Any, calls: Sequence[ToolCall], run: Run) -> list[Decision]:
    given = reply.get("decisions") if isinstance(reply, dict) else None
    if not isinstance(given, list) or len(given) != len(calls):
        raise Fault(f'Resume with {{"decisions": [{{"type": "approve"}}]}}, listing {len(calls)}.')
    return [_decision(one, call, run) for one, call in zip(given, calls, strict=True)]


def _decision(given: Any, call: ToolCall, run: Run) -> Decision:
    match given:
        case {"type": "approve"}:
            return Decision(call["args"])
        case {"type": "reject"}:
            return Decision(None, str(given.get("message") or ""))
        case {"type": "edit", "edited_action": {"args": dict(args)} as edited}:
            if edited.get("name", call["name"]) != call["name"]:
                raise Fault("An edit may change a call's arguments, but not its tool.")
            args = run.equipment.specs[call["name"]].arguments(args)
            if run.is_mail(call):
                recipients_of(args["recipient"])
            return Decision(args)
    raise Fault("A decision's type is approve, reject, or edit with edited_action: {name, args}.")
