"""Picks the next step from what has been observed, or concludes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from agent.checklist.comparison import winner
from agent.checklist.findings import findings, is_answered, reports
from agent.checklist.progress import Progress
from agent.checklist.short_answers import short_answers
from agent.checklist.steps import Step
from agent.guards.coach import offers
from agent.notices import notice
from agent.prompts import coach as say
from agent.prompts.tools import NO_RESULTS
from agent.protocol.schema import record, step_schema
from agent.protocol.toolspec import Schema, ToolSpec

_MAX_DRAFTS = 2


@dataclass(frozen=True)
class Advice:
    note: str = ""
    schema: Schema | None = None
    step: int = -1
    """The step that it is for, by position."""
    report: str = ""
    """Set when the record says all there is to say, so that the model need not be asked."""
    needs_ruling: bool = False
    """The next step hangs on a condition that code cannot decide."""


def advise(progress: Progress, tools: Mapping[str, ToolSpec], advised: Sequence[int]) -> Advice:
    """`advised` holds the step of each earlier advice in this turn."""
    stalled = ""
    for position, step in enumerate(progress.request.steps):
        tries = advised.count(position)
        applies = progress.applies(step)
        if applies is None and not stalled and _awaits_ruling(step, progress):
            return Advice(needs_ruling=True)
        if step.tool not in tools or not applies or (stalled and not step.material):
            continue
        advice = None
        if step.kind == "find":
            advice = offers.search(step, progress, tries)
            failed = progress.state(step) == "failed"
            can_go_on = is_answered(step, progress.evidence(step)) or (step.optional and not failed)
            if not advice and not can_go_on:
                stalled = notice("search failed" if failed else "not found", progress.chinese)
        elif step.kind == "calculate" and not tries:
            advice = offers.calculation(step, progress)
        elif step.kind == "calculate" and progress.state(step) == "failed":
            stalled = notice(
                "calculation failed", progress.chinese, facts=findings(progress).text
            ).strip()
        elif step.kind == "send" and progress.state(step) == "to do" and tries < _MAX_DRAFTS:
            advice = offers.mail(step, progress)
        if advice:
            note, fields = advice
            offer = replace(tools[step.tool or ""], parameters=record(fields))
            # A mail is offered, never forced: the model may answer in its place.
            schema = step_schema(
                [offer], offers.free_text(400) if step.kind == "send" else None, None
            )
            return Advice(note, schema, position)
    return _conclusion(progress, tools, stalled)


def _awaits_ruling(step: Step, progress: Progress) -> bool:
    condition = step.condition
    if (
        condition is None
        or condition.text in progress.verdicts
        or progress.state(step) != "undecided"
    ):
        return False
    return bool(progress.facts_for(condition)[1])


def view(progress: Progress, position: int) -> str | None:
    """The latest search's results without those on other subjects, which a small model mixes up."""
    if position < 0 or not progress.calls or not (hits := progress.calls[-1].hits):
        return None
    step = progress.request.steps[position]
    sources = {(hit.title, hit.source, hit.text[:20]) for hit in hits}
    kept = [
        h.text for h in progress.evidence(step).hits if (h.title, h.source, h.text[:20]) in sources
    ]
    return "\n".join(kept) or NO_RESULTS


def _conclusion(progress: Progress, tools: Mapping[str, ToolSpec], stalled: str) -> Advice:
    steps, found = progress.request.steps, findings(progress)
    mails = progress.ran("email")
    if mails:
        bodies = dict.fromkeys(call.details["mail"]["body"] for call in mails)
        sent = [
            a
            for call in mails
            if call.outcome == "sent"
            for a in call.details["mail"]["recipients"]
        ]
        unsaid = [] if reports(" ".join(bodies), found, progress) else [found.text]
        receipt = notice("sent", progress.chinese, to=", ".join(sent)) if sent else ""
        return Advice(report="\n\n".join(filter(None, [*unsaid, *bodies, stalled, receipt])))
    if stalled:
        return Advice(report=stalled)
    brevity = progress.request.brevity
    if steps and (name := winner(steps[0].text, found.facts)) and not found.result:
        return Advice(report=name if brevity else f"{name}. {found.text}")
    if brevity and found.text:
        question = progress.request.text.rstrip().removesuffix(brevity).strip()
        seen = " ".join(progress.evidence(s).text for s in steps if s.kind == "find")
        choices = [found.value] if found.result else short_answers(question, seen)
        answer = offers.one_of(choices) if choices else offers.free_text(200)
        return Advice(say.answer(f"{question} {brevity}"), step_schema([], answer, None))
    sends = [step for step in steps if step.kind == "send"]
    writes = [step for step in steps if step.kind == "write" and progress.applies(step)]
    if found.text and not writes and (sends or progress.chinese):
        skipped = any(progress.state(step) == "not needed" for step in sends)
        reason = notice("mail not needed", progress.chinese, to="") if skipped else ""
        return Advice(report=f"{found.text}\n\n{reason}".strip())
    asked = [s.text for s in steps if s.kind != "send" and progress.applies(s)]
    note = say.answer(writes[-1].text if writes else asked[-1]) if asked and progress.calls else ""
    # Where the request's wording told us nothing, the model may look things up as it sees fit.
    free = [] if steps or len(progress.calls) > 1 else [t for n, t in tools.items() if n != "email"]
    return Advice(note, step_schema(free, offers.free_text(1200), None))
