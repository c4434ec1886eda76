"""The model node: one turn of the model, and the check of an answer before it ends the run."""

from functools import cache
from typing import Any

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage

from agent.checklist.progress import Progress
from agent.events import AnswerEvent, GuardEvent
from agent.guards import audit, coach, repeats, rulings
from agent.hosting import check_attachments
from agent.models.errors import ModelError, Overflow
from agent.nodes import endings
from agent.nodes.history import history, size
from agent.nodes.run import Run
from agent.notices import notice
from agent.prompts.coach import EXAMPLES
from agent.protocol.toolspec import Schema
from agent.words import estimate_tokens

_RESERVED_TOKENS = 650  # For the reply, and for the text that describes its format.


async def think(run: Run) -> dict[str, Any]:
    steps, progress = run.state.get("steps", 0), run.progress()
    update: dict[str, Any] = {"steps": steps + 1, "proposed_by": run.id}
    if run.is_served:
        check_attachments(message.content for message in run.state["messages"])
    if steps >= run.settings.max_steps:
        return endings.stopped(
            "step_limit", notice("step limit", progress.chinese, steps=steps), progress
        )
    if "repeats" in run.settings.guards and repeats.is_stuck(progress):
        return endings.stopped("step_limit", notice("looping", progress.chinese), progress)
    try:
        update |= await _take_step(run, progress)
    except ModelError as error:
        if error.kind == "outage" and run.fallback and run.fallback.spec.id != run.model.spec.id:
            change = {"model": run.fallback.spec.id, "fallback_from": run.model.spec.id}
            return change | {"usage": run.meter.total}
        update |= endings.stopped("model_error", str(error), progress) | {"error": error.kind}
    update["absorbed"] = [*run.state.get("absorbed", []), *update.get("absorbed", [])]
    update["checklist"] = run.progress(update.get("verdicts")).checklist()
    return update | {"usage": run.meter.total}


async def _take_step(run: Run, progress: Progress) -> dict[str, Any]:
    state, audited = run.state, "audit" in run.settings.guards
    latest = state["messages"][-1].id or ""
    notes, views = dict(state.get("notes", {})), dict(state.get("views", {}))
    update: dict[str, Any] = {"notes": notes, "views": views}
    advice = coach.Advice()
    if run.is_coached:
        advised = state.get("advised", [])
        if advised and (view := coach.view(progress, advised[-1])):
            views.setdefault(latest, view)
        advice = coach.advise(progress, run.tools, advised)
        if advice.needs_ruling:
            update["verdicts"] = await rulings.settle(progress, run.helper or run.model)
            progress = run.progress(update["verdicts"])
            advice = coach.advise(progress, run.tools, advised)
        update["advised"] = [*advised, advice.step]
        if said := advice.report or advice.note:
            run.emit(GuardEvent(guard="coach", action="advised", text=said))
        if advice.report:
            return update | endings.answered(
                AIMessage(advice.report), advice.report, progress, audited
            )
        _add_note(notes, latest, advice.note)

    may_revise = progress.saved or (audited and audit.may_revise(progress))
    withhold = bool(may_revise or (run.is_coached and progress.calls))
    schema = advice.schema
    if not schema and "repeats" in run.settings.guards and run.model.spec.small:
        schema = repeats.way_out(progress, run.tools)
    reply = await _ask(run, notes, views, schema, withhold)
    faults = update["absorbed"] = list(reply.response_metadata.get("absorbed", []))
    if reply.tool_calls:
        return update | {"messages": [reply]}

    run.emit(AnswerEvent(text=reply.text))
    if audited:
        update["verdicts"] = await rulings.settle(
            progress, run.helper or run.model, required_only=True
        )
        progress, reminders = run.progress(update["verdicts"]), state.get("reminders", 0)
        has_steps_left = state.get("steps", 0) + 1 < run.settings.max_steps
        if has_steps_left and (reminder := audit.reminder(reply.text, progress, reminders)):
            # The held-back answer stays out of the thread: it may claim what never happened.
            _add_note(notes, latest, reminder)
            run.emit(
                GuardEvent(guard="audit", action="held_answer", text=reminder, fault="skipped_step")
            )
            faults += ["skipped_step", *audit.verdict(reply.text, progress).faults]
            return update | {"reminders": reminders + 1}
    text = coach.checked(reply.text, progress) if run.is_coached else reply.text
    faults += ["wrong_facts"] * (text != reply.text)
    ending = endings.answered(reply, text, progress, audited)
    if (delivered := ending["messages"][0].text) != reply.text:
        run.emit(GuardEvent(guard="audit", action="changed_answer", text=delivered))
    return update | ending | {"absorbed": faults + ending["absorbed"]}


def _add_note(notes: dict[str, str], message_id: str, note: str) -> None:
    if note:
        notes[message_id] = f"{notes.get(message_id, '')}\n\n{note}".strip()


async def _ask(
    run: Run, notes: dict[str, str], views: dict[str, str], schema: Schema | None, withhold: bool
) -> AIMessage:
    """The model's step, on as much of the thread as its context holds."""
    model, tools = run.model, list(run.tools.values())
    opening: list[AnyMessage] = [SystemMessage(run.instructions)]
    opening += _examples() if run.is_coached else []
    fixed = _RESERVED_TOKENS + size(opening) + sum(estimate_tokens(t.manual) for t in tools)
    context, refused_size = model.context, None
    while True:
        thread, tokens = history(run.state["messages"], notes, views, context - fixed)
        needed = fixed + tokens
        is_lost = needed > context and model.spec.provider.drops_overflow
        if is_lost or (refused_size and needed >= refused_size):
            raise ModelError(
                "refused",
                f"The request is too long for {model.spec.id}: about {needed:,} tokens. Shorten "
                "it, or enlarge the server's context and set ANYREACT_CONTEXT_TOKENS to match.",
            )
        try:
            reply = await model.step(
                opening + thread, tools, helper=run.helper, schema=schema, withhold=withhold
            )
        except Overflow:
            context, refused_size = needed * 2 // 3, needed
        else:
            if refused_size:
                model.fits(context)
            return reply


@cache
def _examples() -> list[AnyMessage]:
    messages: list[AnyMessage] = []
    for seen, step in EXAMPLES:
        reply = AIMessage(step.get("answer", ""))
        if "action" in step:
            reply.tool_calls = [{"name": step["action"], "args": step["action_input"], "id": None}]
        messages += [HumanMessage(seen), reply]
    return messages
