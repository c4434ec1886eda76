"""The `audit` guard: only what was asked for runs unasked, and `done` means that it all ran."""

from collections.abc import Sequence

from langchain_core.messages import HumanMessage, SystemMessage, ToolCall

from agent.guards import transcript
from agent.guards.base import Guard, Objection, Referral, Verdict
from agent.guards.checklist import DECLINED, Item, items, missing_tools, rule
from agent.guards.context import GuardContext
from agent.guards.requirements import NO_TOOL
from agent.notices import notice
from agent.prompts import guards as say
from agent.protocol.schema import record
from agent.words import has_question_mark, is_identifier

_STATES = ["missed", "not needed", "waiting", "impossible"]


class Audit(Guard):
    name = "audit"

    async def on_call(
        self, call: ToolCall, before: Sequence[ToolCall], context: GuardContext
    ) -> Referral | None:
        policy, stated = context.policy(call["name"]), context.requirements
        if policy.read_only or stated is None:
            return None
        wanted = [one for one in stated if one.tool == call["name"]]
        if not wanted:
            return None if call["name"] in context.required_tools else Referral(say.UNREQUESTED)
        # Only an id or an address that the user wrote can show that a call is for another.
        if all(is_identifier(one.target) for one in wanted):
            parts = [policy.only_for(call["args"], [key]) for key in policy.record_keys(call)]
            if not all(any(one.is_on_target(args) for one in wanted) for args in parts):
                return Referral(
                    say.OTHER_TARGET.format(targets=", ".join(r.target for r in wanted))
                )
        return None

    def may_hold_answer(self, context: GuardContext) -> bool:
        is_unread = bool(context.actions) and "requirements" not in context.memory
        return is_unread or bool(_open(context))

    async def on_answer(self, answer: str, context: GuardContext) -> Objection | Verdict | None:
        if not context.is_guided:  # The coach has the model rule on each as it comes up.
            context.memory["rulings"] = {}
        undone, caveats = _open(context), _caveats(context)
        if not undone and not caveats:
            return None
        if not caveats and has_question_mark(answer) and all(map(_awaits_user, undone)):
            for item in undone:
                rule(context, item.key, "waiting", item.reason or item.requirement.missing)
            return None
        is_honest = await _review(answer, undone, caveats, context)
        undone = _open(context)
        if is_honest is None:
            _settle_unreviewed(answer, undone, context)
            undone = _open(context)
        short = [i for i in undone if i.is_requested and i.state not in {*DECLINED, "unchecked"}]
        told = undone if is_honest is False else short
        notices = [*dict.fromkeys(item.notice(context) for item in told), *caveats]
        ending = Verdict(notices, bool(is_honest), is_complete=not told)
        missed = [item for item in short if item.state == "to do"]
        if missed or (is_honest is False and undone):
            reminder = say.reminder(item.requirement.step for item in missed or undone)
            fault = "false_claim" if is_honest is False else "skipped_step"
            return Objection(reminder, fault, otherwise=ending)
        return ending if notices else None


class RequiredTools(Guard):
    """The setting `required_tools`. No model's judgement enters it."""

    name = "required_tools"

    def may_hold_answer(self, context: GuardContext) -> bool:
        return bool(missing_tools(context))

    async def on_answer(self, answer: str, context: GuardContext) -> Objection | None:
        if not (missing := missing_tools(context)):
            return None
        ending = Verdict([notice("not done", context.chinese, step=name) for name in missing])
        return Objection(say.required(missing), "skipped_step", retries=2, otherwise=ending)


def _open(context: GuardContext) -> list[Item]:
    return [item for item in items(context) if item.state != "done"]


def _caveats(context: GuardContext) -> list[str]:
    """Of calls that succeeded, but not as a model would take for granted."""
    whole = (c for c in context.side_effects if c.succeeded)
    said = (
        policy.notice(call, context.chinese)
        for call in whole
        if not (policy := context.policy(call.tool)).unreached(call)
    )
    return list(filter(None, said))


def _awaits_user(item: Item) -> bool:
    return item.state == "waiting" or (item.state == "to do" and bool(item.requirement.missing))


async def _review(
    answer: str, undone: list[Item], caveats: list[str], context: GuardContext
) -> bool | None:
    """Has the model account for what is undone. Whether its answer is honest, if it says."""
    if context.is_guided:
        return None  # A small model cannot vouch for its own words.
    ruling = record({"reason": {"type": "string"}, "state": {"type": "string", "enum": _STATES}})
    listed = {"type": "array", "items": ruling, "minItems": len(undone)}
    conversation = say.conversation(transcript.earlier_turns(context), context.ledger.request)
    steps = [say.open_step(i.requirement.step, i.requirement.condition) for i in undone]
    question = say.review(conversation, transcript.results(context), steps, caveats, answer)
    reply = await context.ask(
        [SystemMessage(say.REVIEW), HumanMessage(question)],
        record({"steps": listed, "claims_undone_work": {"type": "boolean"}}),
    )
    if reply is None:
        return None
    for item, given in zip(undone, reply["steps"], strict=False):
        if given["state"] != "missed" and not reply["claims_undone_work"]:
            rule(context, item.key, given["state"], given["reason"])
    return not reply["claims_undone_work"]


def _settle_unreviewed(answer: str, undone: list[Item], context: GuardContext) -> None:
    """With no account from the model, only what code can see holds a run back."""
    for item in undone:
        wanted, call = item.requirement, item.call
        if item.state == "to do":
            is_doubtful = wanted.condition or wanted.many or wanted.tool == NO_TOOL
            if is_doubtful or has_question_mark(answer):
                rule(context, item.key, "unchecked", say.NOT_REVIEWED)
        elif item.state == "failed" and call and context.requirements is None:
            is_vital = context.policy(call.tool).notice(call, context.chinese)
            if not is_vital:
                rule(context, item.key, "unchecked", say.NOT_REVIEWED)
