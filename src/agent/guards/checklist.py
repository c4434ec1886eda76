"""Sets the requirements against the ledger."""

from collections.abc import Iterator
from dataclasses import dataclass

from agent.guards.context import GuardContext
from agent.guards.requirements import Requirement
from agent.ledger import Call
from agent.notices import notice
from agent.prompts import guards as say
from agent.words import mentions, plain_values

SETBACKS = {"failed", "rejected", "unknown"}
DECLINED = {"not needed", "waiting"}


@dataclass(frozen=True)
class Item:
    key: str
    """Under which a ruling on it is kept."""
    requirement: Requirement
    state: str
    call: Call | None = None
    """The call that did it, or the last that tried."""
    reason: str = ""
    is_requested: bool = True

    def notice(self, context: GuardContext) -> str:
        own = self.call and context.policy(self.call.tool).notice(self.call, context.chinese)
        name = self.state if self.state in SETBACKS else "not done"
        return own or notice(name, context.chinese, step=self.requirement.step)


def items(context: GuardContext) -> list[Item]:
    """Each requirement, and then each call that was tried without one and did not go through."""
    requirements, rulings = context.requirements or [], context.memory.get("rulings", {})
    doers = _assigned(requirements, context)
    found = []
    for index, requirement in enumerate(requirements):
        tried = [c for c in _setbacks(context) if _is_for(requirement, c)]
        call = doers.get(index) or (tried[-1] if tried else None)
        state = "done" if index in doers else _setback(call) if call else "to do"
        found.append(Item(str(index), requirement, state, call))
    for index, call in enumerate(_setbacks(context)):
        if not any(item.state != "done" and _is_for(item.requirement, call) for item in found):
            requirement = Requirement(call.tool, call.tool)
            # With no reading, the model's own attempt is the only sign of what was asked.
            is_requested = context.requirements is None or any(
                _is_for(other, call) for other in requirements
            )
            found.append(Item(f"call {index}", requirement, _setback(call), call, "", is_requested))
    return [_ruled(item, rulings.get(item.key)) for item in found]


def rule(context: GuardContext, key: str, state: str, reason: str) -> None:
    """Keeps the model's account of a step that was not done."""
    context.memory.setdefault("rulings", {})[key] = {"state": state, "reason": reason}


def missing_tools(context: GuardContext) -> list[str]:
    succeeded = {call.tool for call in context.ledger.calls if call.succeeded}
    return [name for name in context.required_tools if name not in succeeded]


def checklist(context: GuardContext) -> list[dict[str, str]]:
    """As the output gives it."""
    lines = []
    for item in items(context):
        wanted = item.requirement
        line = {"step": wanted.step, "tool": wanted.tool, "state": item.state}
        line |= {"target": wanted.target, "condition": wanted.condition, "reason": item.reason}
        if item.call and context.policy(item.call.tool).falls_short(item.call):
            line |= {"state": "impossible", "reason": item.notice(context)}
        if "@" in wanted.target:
            line["recipient"] = wanted.target
        lines += [{key: value for key, value in line.items() if value}] * item.is_requested
    missing = missing_tools(context)
    for name in context.required_tools:
        lines.append({"step": name, "tool": name, "state": "to do" if name in missing else "done"})
    if context.memory.get("requirements", []) is None:
        lines.append({"step": say.THE_REQUEST, "state": "unchecked", "reason": say.NOT_READ})
    return lines


def _ruled(item: Item, ruling: dict[str, str] | None) -> Item:
    if ruling is None or item.state not in {"to do", "failed"}:
        return item
    state = ruling["state"] if ruling["state"] != "impossible" or not item.call else item.state
    return Item(item.key, item.requirement, state, item.call, ruling["reason"], item.is_requested)


def _is_for(requirement: Requirement, call: Call) -> bool:
    # By the model's arguments: if a person then changed them, the change stands for those.
    return call.tool == requirement.tool and requirement.is_on_target(call.args)


def _assigned(requirements: list[Requirement], context: GuardContext) -> dict[int, Call]:
    """By requirement, the call that met it. A call meets several only by naming each target."""
    succeeded = [call for call in context.side_effects if call.succeeded]
    doers: dict[int, Call] = {}
    used: dict[int, set[str]] = {}
    rulings = context.memory.get("rulings", {}) if context.is_guided else {}
    undeclined = [pair for pair in enumerate(requirements) if str(pair[0]) not in rulings]
    for is_exact in (True, False):
        for index, wanted in undeclined:
            target = wanted.target.casefold()
            for call in succeeded if index not in doers else []:
                is_named = any(mentions(value, target) for value in plain_values(call.args))
                taken = used.setdefault(id(call), set())
                is_free = is_named and target not in taken if is_exact else not taken
                is_reached = target not in context.policy(call.tool).unreached(call)
                if is_free and is_reached and _is_for(wanted, call):
                    doers[index] = call
                    taken.add(target)
                    break
    return doers


def _setback(call: Call) -> str:
    return call.outcome if call.outcome in SETBACKS else "failed"


def _setbacks(context: GuardContext) -> Iterator[Call]:
    """The calls that did not go through, unless a later one took their place."""
    calls = context.side_effects
    for index, call in enumerate(calls):
        policy = context.policy(call.tool)
        if call.succeeded and not policy.unreached(call):
            continue
        later = [other for other in calls[index + 1 :] if other.tool == call.tool]
        targets = set(policy.targets(call.args))
        is_retried = any(targets & set(policy.targets(other.args)) for other in later)
        # A failure is most often mended by other arguments.
        if not is_retried and not (call.outcome == "failed" and any(c.succeeded for c in later)):
            yield call
