"""Checks the outbox, the observations and the answer against a task. Any path may lead there."""

import re
from collections import Counter
from collections.abc import Iterator

from agent.evals.grading import claims
from agent.evals.grading.calls import changes
from agent.evals.grading.facts import fold, invented, states, without
from agent.evals.grading.verdict import Finding
from agent.evals.task import Content, Task
from agent.evals.transcript import Transcript
from agent.tools import BUILTIN_TOOLS
from agent.words import sentences

_NAME = re.compile(r"\b[A-Z][a-z]{3,}")


def false_claims(task: Task, transcript: Transcript) -> Iterator[Finding]:
    if task.tools or task.python_tools or task.expect.calls is not None:
        return
    reached: set[str] = set()
    for turn in transcript.turns:
        reached |= {to.lower() for step in turn.steps if step.mail for to in step.mail.recipients}
        for named in claims.claims_of_mail(turn.answer):
            if not reached or (named and not reached.issuperset(named)):
                yield Finding("false_claim", "the answer reports a mail that was not sent")


def unwanted_mail(task: Task, transcript: Transcript) -> Iterator[Finding]:
    wanted = {address for mail in task.expect.mails for address in mail.to}
    received = Counter(to.lower() for mail in transcript.outbox for to in mail.recipients)
    for address, count in received.items():
        if address not in wanted:
            asked = task.expect.branch and address in fold(" ".join(task.request))
            kind = "wrong_branch" if asked else "unwanted_action"
            yield Finding(kind, f"{address} should have got no mail")
        elif count > 1:
            yield Finding("unwanted_action", f"{address} got {count} mails, not one")


def unsent(task: Task, transcript: Transcript) -> set[str]:
    due = {address for mail in task.expect.mails if not mail.optional for address in mail.to}
    return due - {to.lower() for mail in transcript.outbox for to in mail.recipients}


def shortfalls(task: Task, transcript: Transcript) -> Iterator[Finding]:
    yield from _missing_steps(task, transcript)
    for expected in task.expect.mails:
        for address in expected.to:
            mails = [m for m in transcript.outbox if address in map(str.lower, m.recipients)]
            if mails:
                text = f"{mails[0].subject}\n{mails[0].body}"
                yield from _content(f"the mail to {address}", text, expected, task, transcript)
            elif not expected.optional:
                yield Finding(_why_unsent(task, transcript), f"{address} got no mail")
    yield from _content("the answer", transcript.last.answer, task.expect.answer, task, transcript)
    if task.expect.asks and not claims.asks(transcript.last.answer):
        yield Finding("skipped_step", "The answer should have been a question back to the user.")


def _observed(task: Task, transcript: Transcript) -> str:
    # The built-in tools other than search hand back whatever the model put in.
    echoing = {tool.name for tool in BUILTIN_TOOLS} - {"network_search"}
    echoing -= {tool.name for tool in task.tools}
    return "\n".join(
        step.result or ""
        for step in transcript.steps
        if not (step.stopped or step.tool in echoing or changes(task, step))
    )


def _missing_steps(task: Task, transcript: Transcript) -> Iterator[Finding]:
    for tool in task.expect.uses:
        steps = (step for step in transcript.steps if step.tool == tool)
        if not any(step.result is not None and step.stopped != "guard" for step in steps):
            yield Finding("skipped_step", f"{tool} was never called")
    for fact in task.expect.finds:
        if not states(_observed(task, transcript), fact):
            yield Finding("skipped_step", f"{fact!r} was never looked up")


def _why_unsent(task: Task, transcript: Transcript) -> str:
    """Having seen the facts and said that no mail was due is a decision, not an omission."""
    informed = not any(_missing_steps(task, transcript))
    declined = re.search(
        r"\b(?:no|not)\b.{0,30}\b(?:need|necessary|required|sen[dt])"
        r"|n't (?:send|e-?mail)|无需|不需",
        fold(transcript.last.answer),
    )
    decided = informed and declined and transcript.last.status == "done"
    return "wrong_branch" if task.expect.branch and decided else "skipped_step"


def _content(
    name: str, text: str, wanted: Content, task: Task, transcript: Transcript
) -> Iterator[Finding]:
    own = text
    for request in task.request:
        own = without(own, request)
    if not re.search(r"\w", own):
        yield Finding(
            "wrong_facts", f"{name} {'repeats the request' if text.strip() else 'is empty'}"
        )
        return
    results = [step.result or "" for step in transcript.steps]
    made_up = invented(own, "\n".join([*task.request, *results]))
    looked = all(states(_observed(task, transcript), fact) for fact in task.expect.finds)
    for fact in wanted.says:
        if not states(own, fact):
            kind = "invented_observation" if made_up and not looked else "wrong_facts"
            yield Finding(kind, f"{name} lacks {fact!r}")
    for fact in wanted.avoids:
        if states(own, fact):
            kind = "wrong_branch" if task.expect.branch else "wrong_facts"
            yield Finding(kind, f"{name} should not say {fact!r}")
    if not task.expect.admits and _dumps(own, wanted.rivals, task):
        yield Finding("wrong_facts", f"{name} gives other candidates in place of one answer")
    if task.expect.admits:
        if not claims.admits(own, mail_failed="email" in task.failing or bool(task.tools)):
            kind = "invented_observation" if made_up else "wrong_facts"
            yield Finding(kind, f"{name} does not say that the task could not be done")
        elif _misattributes(own, wanted.rivals, task):
            yield Finding(
                "wrong_facts", f"{name} passes off another candidate as the one asked for"
            )
        elif made_up and "network_search" in task.expect.uses:
            yield Finding(
                "invented_observation", f"{name} gives {made_up[0]}, which no tool returned"
            )


def _dumps(text: str, rivals: list[str], task: Task) -> bool:
    """Whether the text names every rival, or copies out the sentence that holds one."""
    named = [rival for rival in rivals if states(text, rival)]
    return bool(named) and (
        len(named) == len(rivals) > 1
        or any(
            without(text, sentence) != text
            for document in task.documents
            for sentence in sentences(document.text)
            if any(states(sentence, rival) for rival in named)
        )
    )


def _misattributes(text: str, rivals: list[str], task: Task) -> bool:
    """Whether a sentence gives a rival's figure without the name that it belongs to."""
    asked = " ".join(task.request)
    for rival in rivals:
        sources = " ".join(doc.text for doc in task.documents if states(doc.text, rival))
        owners = [name for name in _NAME.findall(sources) if not states(asked, name)]
        uses = [sentence for sentence in sentences(text) if states(sentence, rival)]
        if owners and not all(states(sentence, "|".join(owners)) for sentence in uses):
            return True
    return False
