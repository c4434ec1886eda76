"""Holds a small model's mail and answer to what was found."""

import re
from collections.abc import Iterator, Sequence

from langchain_core.messages import ToolCall

from agent.checklist import lexicon
from agent.checklist.findings import findings, is_grounded, reports
from agent.checklist.progress import Progress
from agent.guards.coach import offers
from agent.guards.objection import Objection
from agent.notices import notice
from agent.prompts import coach as say
from agent.words import terms


def objections(
    call: ToolCall, before: Sequence[ToolCall], progress: Progress
) -> Iterator[Objection]:
    to = str(call["args"].get("recipient", "")).lower()
    sends = [s for s in progress.request.steps if s.kind == "send" and progress.applies(s)]
    step = next((step for step in sends if step.recipient in {to, None}), None)
    if call["name"] != "email" or step is None:
        return
    subject, body = str(call["args"]["subject"]), str(call["args"]["body"])
    found = offers.content(step, progress)
    # A small model copies from the worked examples.
    if any(name in f"{subject} {body}" and name not in progress.sources for name in say.NAMES):
        yield Objection("bad_mail", say.COPIED)
    elif task := offers.own_text(step, progress):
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
