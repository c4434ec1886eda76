"""The `repeats` guard: a call that can bring nothing new is not made again."""

from collections.abc import Sequence

from langchain_core.messages import ToolCall

from agent.guards.base import Guard, Objection, Referral
from agent.guards.context import GuardContext
from agent.prompts import guards as say

_MAX_FAILURES = 3


class Repeats(Guard):
    name = "repeats"

    async def on_call(
        self, call: ToolCall, before: Sequence[ToolCall], context: GuardContext
    ) -> Objection | Referral | None:
        policy = context.policy(call["name"])
        outcomes = _since_last_change(call, before, context)
        if outcomes.count("failed") >= _MAX_FAILURES:
            return Objection(say.REPEATED_FAILURE, "loop")
        if policy.read_only:  # Most readings can change with time, which is what polling awaits.
            is_idle = not policy.may_repeat and "ok" in outcomes
            return Objection(say.REPEATED_CALL, "loop") if is_idle else None
        times = outcomes.count("ok") if policy.may_repeat else _times_reached(call, before, context)
        if not times:
            return None
        if (stated := context.requirements) is None:
            is_idle = not policy.may_repeat and "ok" in outcomes
            return Objection(say.REPEATED_EFFECT, "loop") if is_idle else None
        wanted = [r for r in stated if r.tool == call["name"] and r.is_on_target(call["args"])]
        is_new = policy.may_repeat or "ok" not in outcomes
        if times < len(wanted) or (is_new and any(one.many for one in wanted)):
            return None
        if is_new and "returned" in outcomes:
            return Referral(say.MORE_THAN_ASKED)
        return Objection(say.REPEATED_EFFECT, "loop")


class RepeatBan(Guard):
    """A person's no, and a call that may have gone through, hold whichever guards are on."""

    name = "repeats"

    async def on_call(
        self, call: ToolCall, before: Sequence[ToolCall], context: GuardContext
    ) -> Objection | None:
        policy = context.policy(call["name"])
        for earlier in context.side_effects:
            if earlier.tool != call["name"] or earlier.outcome not in {"rejected", "unknown"}:
                continue
            is_same = set(policy.targets(call["args"])) & set(policy.targets(earlier.args))
            if earlier.outcome == "rejected" and is_same:
                return Objection(say.ALREADY_REJECTED, "loop")
            # With no target named, other arguments may be the same effect in new words.
            if earlier.outcome == "unknown" and (is_same or not policy.target):
                return Objection(say.MAYBE_DONE, "loop")
        return None


def _since_last_change(
    call: ToolCall, before: Sequence[ToolCall], context: GuardContext
) -> list[str]:
    """The outcomes of this very call, since another last changed what it might find or undo."""
    made = [(c.tool, c.args, "ok" if c.succeeded else c.outcome) for c in context.ledger.calls]
    made += [(other["name"], other["args"], "ok") for other in before]
    can_be_undone = context.policy(call["name"]).may_repeat
    outcomes: list[str] = []
    for tool, args, outcome in made:
        if (tool, args) == (call["name"], call["args"]):
            outcomes.append(outcome)
        elif can_be_undone and outcome == "ok" and not context.policy(tool).read_only:
            outcomes = []
    return outcomes


def _times_reached(call: ToolCall, before: Sequence[ToolCall], context: GuardContext) -> int:
    policy, name = context.policy(call["name"]), call["name"]
    reached = [
        target
        for earlier in context.side_effects
        if earlier.tool == name and earlier.succeeded
        for target in set(policy.targets(earlier.args)) - set(policy.unreached(earlier))
    ]
    reached += [
        t for other in before if other["name"] == name for t in policy.targets(other["args"])
    ]
    return max(map(reached.count, policy.targets(call["args"])), default=0)
