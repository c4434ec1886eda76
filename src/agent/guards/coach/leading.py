"""Walks a small model through its own plan. The model makes every choice, from a short list."""

from contextlib import suppress

from agent.guards.base import Guard, Guidance, Verdict
from agent.guards.checklist import DECLINED, items
from agent.guards.coach import acting, checks, conditions, looking
from agent.guards.coach.closing import closing
from agent.guards.coach.dialogue import Calls, Dialogue, Step, UnusableError
from agent.guards.context import GuardContext
from agent.prompts import coach as say
from agent.prompts.coach_asides import CLAIM, MOOD, TIMING, about, point
from agent.words import has_question_mark


class Coach(Guard):
    name = "coach"

    async def before_model(self, context: GuardContext) -> Guidance | None:
        if not context.is_guided or "plan" not in context.memory:
            return None
        try:
            dialogue = Dialogue(context)
            calls = await _next_calls(dialogue)
            return Guidance(calls=calls) if calls else await closing(dialogue)
        except UnusableError:
            del context.memory["plan"]  # The model carries on by itself.
            return None

    async def on_answer(self, answer: str, context: GuardContext) -> Verdict | None:
        """A step that was rightly left out may still be claimed."""
        if "question" in context.memory and has_question_mark(answer):
            return None
        declined = [
            item
            for item in (items(context) if context.is_guided else [])
            if item.state in DECLINED and not checks.has_run(item.requirement.tool, context)
        ]
        with suppress(UnusableError):
            for item in declined:
                asked = about(answer, item.requirement.step)
                if await Dialogue(context).aside(CLAIM, asked) == "done":
                    return Verdict([one.notice(context) for one in declined])
        return None

    def may_hold_answer(self, context: GuardContext) -> bool:
        return context.is_guided and any(item.state != "done" for item in items(context))


async def _next_calls(dialogue: Dialogue) -> Calls:
    plan = dialogue.memory["plan"]
    is_polling = any("polled" in step and not step.get("is_over") for step in plan)
    if not is_polling and (calls := looking.open_record(dialogue.context)):
        return calls
    for step in plan:
        if not step.get("is_over"):
            if calls := await _take(step, dialogue):
                return calls
            step["is_over"] = True
        if "question" in dialogue.memory:
            return []
    return await looking.complete_answer(dialogue)


async def _take(step: Step, dialogue: Dialogue) -> Calls:
    context = dialogue.context
    if (spec := context.actions.get(step["tool"])) is None:
        return await looking.take(step, dialogue)
    if (step["if"] or step["may_be_put_off"]) and "timing" not in step:
        step["timing"] = await _timing(step, dialogue)
        if step["timing"] == "not_yet" and step["may_be_put_off"]:
            return dialogue.decline(step, "not needed", say.PUT_OFF)
    # A small model acts before it looks, so it is not given that choice.
    is_blind = not context.ledger.calls and checks.takes_a_number(spec) and not step["if"]
    if (is_blind or checks.lacks_id(spec, context)) and (
        calls := await looking.prepare(step, dialogue)
    ):
        return calls
    if step["if"] and step.get("timing") == "only_if":
        if calls := await conditions.settle(step["if"], dialogue):
            return calls
        holds, reason = dialogue.memory["conditions"][step["if"]]
        if holds is None or holds == step["else"]:
            return dialogue.decline(step, "impossible" if holds is None else "not needed", reason)
    return await acting.act(step, spec, dialogue)


async def _timing(step: Step, dialogue: Dialogue) -> str:
    """A second opinion, since a model takes a reason, or "not yet", for a condition."""
    request, gist = dialogue.context.ledger.request, dialogue.memory.get("gist", "")
    has_branches = step["if"] and any(one["else"] for one in dialogue.memory["plan"])
    if has_branches or len(request) > say.SHORT_REQUEST:
        return "only_if"
    timing = await dialogue.aside(TIMING, about(request, step["step"]))
    if not step["if"] or (timing == "not_yet" and step["may_be_put_off"]):
        return timing
    # Two of three readings must find it stated as a fact. The last is of its own restatement.
    votes = [timing != "only_if", await _is_fact(request, step, dialogue)]
    is_fact = all(votes) or (any(votes) and await _is_fact(gist, step, dialogue))
    return "now" if is_fact else "only_if"


async def _is_fact(text: str, step: Step, dialogue: Dialogue) -> bool:
    return await dialogue.aside(MOOD, point(text, step["if"])) == "fact"
