"""The `coach` guard: a small model is told what is left, and offered only the choices still open.

It picks its advice from what has been observed so far. Sending is never the only choice.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.messages import ToolCall

from agent.checklist import lexicon
from agent.checklist.comparison import winner
from agent.checklist.evidence import is_nested, topic
from agent.checklist.findings import Findings, findings, is_answered, is_grounded, reports
from agent.checklist.names import names, without_names
from agent.checklist.progress import Progress
from agent.checklist.quantities import Quantity, quantities
from agent.checklist.short_answers import short_answers
from agent.checklist.steps import Step
from agent.checklist.sums import candidates
from agent.guards.objection import Objection
from agent.notices import notice
from agent.prompts import coach as say
from agent.prompts.tools import NO_RESULTS
from agent.protocol.schema import record, step_schema
from agent.protocol.toolspec import Schema, ToolSpec
from agent.words import ADDRESS, addresses, terms

_MAX_SEARCHES = 3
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
            advice = _search(step, progress, tries)
            failed = progress.state(step) == "failed"
            can_go_on = is_answered(step, progress.evidence(step)) or (step.optional and not failed)
            if not advice and not can_go_on:
                stalled = notice("search failed" if failed else "not found", progress.chinese)
        elif step.kind == "calculate" and not tries:
            advice = _calculation(step, progress)
        elif step.kind == "calculate" and progress.state(step) == "failed":
            stalled = notice(
                "calculation failed", progress.chinese, facts=findings(progress).text
            ).strip()
        elif step.kind == "send" and progress.state(step) == "to do" and tries < _MAX_DRAFTS:
            advice = _mail(step, progress)
        if advice:
            note, fields = advice
            offer = replace(tools[step.tool or ""], parameters=record(fields))
            # A mail is offered, never forced: the model may answer in its place.
            schema = step_schema([offer], _text(400) if step.kind == "send" else None, None)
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


def objections(
    call: ToolCall, before: Sequence[ToolCall], progress: Progress
) -> Iterator[Objection]:
    to = str(call["args"].get("recipient", "")).lower()
    sends = [s for s in progress.request.steps if s.kind == "send" and progress.applies(s)]
    step = next((step for step in sends if step.recipient in {to, None}), None)
    if call["name"] != "email" or step is None:
        return
    subject, body = str(call["args"]["subject"]), str(call["args"]["body"])
    found = _content(step, progress)
    # A small model copies from the worked examples.
    if any(name in f"{subject} {body}" and name not in progress.sources for name in say.NAMES):
        yield Objection("bad_mail", say.COPIED)
    elif task := _own_text(step, progress):
        if found.text and not step.material and not set(terms(body)) - set(terms(found.text)):
            yield Objection("skipped_step", say.LACKS_TEXT.format(task=task))
    elif found.text and body != found.text and not reports(body, found, progress):
        yield Objection("bad_mail", say.LACKS_FACTS.format(facts=found.text), f"facts for {to}")


def checked(answer: str, progress: Progress) -> str:
    """The answer, or the findings themselves where it leaves them out or adds to them."""
    found, request = findings(progress), progress.request
    if request.brevity and is_grounded(answer, progress):
        return answer
    writes = [s.text for s in request.steps if s.kind == "write" and progress.applies(s)]
    is_summary = any(map(lexicon.SUMMARISES.search, writes))
    if not found.text:
        is_invented = progress.calls and not writes and not is_grounded(answer, progress)
        return notice("not found", progress.chinese) if is_invented else answer
    if writes and not is_summary:
        return answer if reports(answer, found, progress, share=0) else f"{found.text}\n\n{answer}"
    is_verdict = re.fullmatch(r"(?i)\W*(?:yes|no)\W*", answer)
    if is_verdict or reports(answer, found, progress, share=0.6 if is_summary else 0):
        return answer
    return (
        found.text
        if found.is_sure or found.result
        else notice("closest", progress.chinese, facts=found.text)
    )


def _search(step: Step, progress: Progress, tries: int) -> tuple[str, dict[str, Any]] | None:
    evidence, words = progress.evidence(step), " ".join(topic(step.text))
    if tries >= _MAX_SEARCHES or (tries and progress.state(step) == "failed"):
        return None
    if not tries and evidence.hits and not evidence.unmet:
        return None  # An earlier search has already covered it.
    subjects = [] if names(f"So {step.text}") else progress.subjects(step)
    if not tries and not subjects and not progress.chinese:
        return say.search(words), {"query": _text(100)}
    if not tries:
        queries = [f"{subject} {words}" for subject in subjects[:3]] or [words]
    elif evidence.unmet_names or not evidence.hits:
        common = _without(words, names(step.text))
        queries = [f"{name} {common}" for name in evidence.unmet_names] or [words]
    elif not evidence.followed and (
        is_nested(step.text) or evidence.is_off_topic or not is_answered(step, evidence)
    ):
        rest = " ".join(evidence.unmet) or _without(words, names(step.text))
        if not evidence.unmet and not is_answered(step, evidence):
            rest = ""  # Those words led here, and would lead here again.
        queries = [f"{lead} {rest}" for lead in evidence.leads[:3]]
    else:
        return None
    asked = [set(terms(str(call.args.get("query")))) for call in progress.calls]
    queries = [query.strip() for query in queries if set(terms(query)) not in asked]
    if not queries and not is_answered(step, evidence):
        # In a wordy query, the subject can be outweighed by the rest.
        queries = [name for name in names(step.text)[:1] if set(terms(name)) not in asked]
    return (say.search(queries[0]), {"query": _one_of(queries)}) if queries else None


def _without(text: str, parts: Sequence[str]) -> str:
    dropped = set(terms(" ".join(parts)))
    return " ".join(word for word in text.split() if not set(terms(word)) <= dropped)


def _calculation(step: Step, progress: Progress) -> tuple[str, dict[str, Any]] | None:
    found = findings(progress, step)
    known = [found.value] if found.result else found.facts or [progress.last_answer]
    named_in = f"{progress.request.text}\n{progress.last_exchange}"

    def figures_in(texts: list[str]) -> list[Quantity]:
        found = [q for text in texts for q in quantities(without_names(text, named_in))]
        return [q for q in found if not q.spelled or q.amount > 1]

    stated, looked_up = figures_in([*progress.request.given, step.text]), figures_in(known)
    # A number in both the request and a result is a label, such as a year or a model number.
    labels = {q.text for q in stated} & {q.text for q in figures_in(found.facts)}
    stated = [
        q for q in stated if q.text not in labels and not re.fullmatch(r"(?:19|20)\d\d", q.text)
    ]
    looked_up = [q for q in looked_up if q.text not in labels]
    figures = looked_up + stated
    note = say.calculate(step.text, [figure.text for figure in figures])
    if len(stated) > 1 and not looked_up:
        return note, {"query": {"type": "string", "pattern": r"^[0-9(][0-9.()%^*/+ -]{2,80}$"}}
    choices = candidates(step.text, looked_up, stated) if figures else []
    return (note, {"query": _one_of(choices)}) if choices else None


def _mail(step: Step, progress: Progress) -> tuple[str, dict[str, Any]] | None:
    lookups = [s for s in progress.request.steps if s.kind == "find"]
    found_addresses = addresses(" ".join(progress.evidence(s).text for s in lookups))
    if not (recipients := [step.recipient] if step.recipient else found_addresses):
        return None
    to = recipients[0]
    fields = {"recipient": _one_of(recipients), "subject": _text(60), "body": _text(700)}
    if task := _own_text(step, progress):
        return say.mail_own_text(to, task), fields
    found = _content(step, progress)
    if not found.text:
        return say.mail_own_text(to, ADDRESS.sub("them", step.text)), fields
    # Once its own wording has failed, the model is left the findings as they were recorded.
    if progress.attempts(step) or progress.chinese:
        fields["body"] = _one_of([found.text])
        about = " ".join(topic(lookups[-1].text)) if lookups else found.text
        fields["subject"] = _one_of([about[:1].upper() + about[1:60]])
    return say.mail(to, f"the result, {found.value}" if found.result else found.text), fields


def _own_text(send: Step, progress: Progress) -> str:
    """What the model is to write for a mail, where that is no report of findings."""
    steps = progress.request.steps
    written = [s for s in steps[: steps.index(send)] if s.kind == "write" and progress.applies(s)]
    if written and not (
        lexicon.SUMMARISES.search(written[-1].text) and findings(progress, send).text
    ):
        return written[-1].text
    purpose = lexicon.PURPOSE.search(send.text)
    return ADDRESS.sub("them", send.text) if purpose and not send.material else ""


def _content(send: Step, progress: Progress) -> Findings:
    found = findings(progress, send)
    if send.material and (not found.text or not lexicon.POINTS_BACK.search(send.material)):
        said = [send.material[:1].upper() + send.material[1:]]
        return Findings(said, [said])
    return found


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
        answer = _one_of(choices) if choices else _text(200)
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
    return Advice(note, step_schema(free, _text(1200), None))


def _text(limit: int) -> Schema:
    return {"type": "string", "minLength": 1, "maxLength": limit}


def _one_of(choices: list[str]) -> Schema:
    return {"type": "string", "enum": choices}
