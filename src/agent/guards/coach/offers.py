"""For each kind of step, the note that names it and the arguments that are still open."""

import re
from collections.abc import Sequence
from typing import Any

from agent.checklist import lexicon
from agent.checklist.evidence import is_nested, topic
from agent.checklist.findings import Findings, findings, is_answered
from agent.checklist.names import names, without_names
from agent.checklist.progress import Progress
from agent.checklist.quantities import Quantity, quantities
from agent.checklist.steps import Step
from agent.checklist.sums import candidates
from agent.prompts import coach as say
from agent.protocol.toolspec import Schema
from agent.words import ADDRESS, addresses, terms

_MAX_SEARCHES = 3


def search(step: Step, progress: Progress, tries: int) -> tuple[str, dict[str, Any]] | None:
    evidence, words = progress.evidence(step), " ".join(topic(step.text))
    if tries >= _MAX_SEARCHES or (tries and progress.state(step) == "failed"):
        return None
    if not tries and evidence.hits and not evidence.unmet:
        return None  # An earlier search has already covered it.
    subjects = [] if names(f"So {step.text}") else progress.subjects(step)
    if not tries and not subjects and not progress.chinese:
        return say.search(words), {"query": free_text(100)}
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
    return (say.search(queries[0]), {"query": one_of(queries)}) if queries else None


def _without(text: str, parts: Sequence[str]) -> str:
    dropped = set(terms(" ".join(parts)))
    return " ".join(word for word in text.split() if not set(terms(word)) <= dropped)


def calculation(step: Step, progress: Progress) -> tuple[str, dict[str, Any]] | None:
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
    return (note, {"query": one_of(choices)}) if choices else None


def mail(step: Step, progress: Progress) -> tuple[str, dict[str, Any]] | None:
    lookups = [s for s in progress.request.steps if s.kind == "find"]
    found_addresses = addresses(" ".join(progress.evidence(s).text for s in lookups))
    if not (recipients := [step.recipient] if step.recipient else found_addresses):
        return None
    to = recipients[0]
    fields = {"recipient": one_of(recipients), "subject": free_text(60), "body": free_text(700)}
    if task := own_text(step, progress):
        # Left to itself, a small model reports the findings in place of the text to be written.
        is_message = (
            lexicon.WRITES.match(task)
            and not lexicon.WORKS_ON_TEXT.search(task)
            and not step.material
        )
        return (say.mail_message if is_message else say.mail_own_text)(to, task), fields
    found = content(step, progress)
    if not found.text:
        return say.mail_own_text(to, ADDRESS.sub("them", step.text)), fields
    # Once its own wording has failed, the model is left the findings as they were recorded.
    if progress.attempts(step) or progress.chinese:
        fields["body"] = one_of([found.text])
        about = " ".join(topic(lookups[-1].text)) if lookups else found.text
        fields["subject"] = one_of([about[:1].upper() + about[1:60]])
    return say.mail(to, f"the result, {found.value}" if found.result else found.text), fields


def own_text(send: Step, progress: Progress) -> str:
    """What the model is to write for a mail, where that is no report of findings."""
    steps = progress.request.steps
    written = [s for s in steps[: steps.index(send)] if s.kind == "write" and progress.applies(s)]
    if written and not (
        lexicon.SUMMARISES.search(written[-1].text) and findings(progress, send).text
    ):
        return written[-1].text
    purpose = lexicon.PURPOSE.search(send.text)
    return ADDRESS.sub("them", send.text) if purpose and not send.material else ""


def content(send: Step, progress: Progress) -> Findings:
    found = findings(progress, send)
    if send.material and (not found.text or not lexicon.POINTS_BACK.search(send.material)):
        said = [send.material[:1].upper() + send.material[1:]]
        return Findings(said, [said])
    return found


def free_text(limit: int) -> Schema:
    return {"type": "string", "minLength": 1, "maxLength": limit}


def one_of(choices: list[str]) -> Schema:
    return {"type": "string", "enum": choices}
