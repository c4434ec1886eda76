"""The `mail` guard: an email is checked before it goes."""

import re
from collections.abc import Iterator, Sequence

from langchain_core.messages import ToolCall

from agent.checklist.calls import written_by_user
from agent.checklist.progress import Progress
from agent.checklist.quantities import unsupported
from agent.checklist.steps import Step
from agent.guards.objection import Objection
from agent.prompts import guards as say
from agent.words import addresses, terms

_PLACEHOLDER = re.compile(
    r"\[(?!\d+\]|sic\])[^\[\]\n]{1,60}\](?!\()|\{\{?\s?[\w .]{1,40}\}\}?"
    r"|<(?!/?(?:b|i|p|br|ul|li)>)[\w ]{2,40}>"
    r"|【[^】]{0,20}(?:填|插入|待|此处|姓名|结果)[^】]{0,20}】"
    r"|(?-i:\b(?:TBD|TODO|X{2,}(?:[.,]X+)*)\b)|\$X\b|_{3,}"
    r"|lorem ipsum|\binsert \w+(?: \w+)? here"
    r"|^(?:the )?(?:e-?mail )?(?:body|content|text|string)\W*$",
    re.I,
)
_LOOKS_UP = {"network_search", "calculator", "document_summarizer", "deep_think"}


def objections(
    call: ToolCall, before: Sequence[ToolCall], progress: Progress
) -> Iterator[Objection]:
    if call["name"] != "email":
        return
    subject, body = str(call["args"].get("subject", "")), str(call["args"].get("body", ""))
    for recipient in addresses(str(call["args"].get("recipient", ""))):
        yield from _about_recipient(recipient, before, progress)
        yield from _about_repeating(recipient, body, before, progress)
    if not re.search(r"\w", body):
        yield Objection("bad_mail", say.EMPTY_MAIL)
    for text in (body, subject):
        for mark in _PLACEHOLDER.finditer(text.strip()):
            if mark[0] not in progress.sources:
                # Brackets have honest uses too, such as a tag before a subject.
                is_tag = text is subject and mark.start() == 0 and mark.end() < len(text)
                topic = f"placeholder {mark[0]}" if is_tag else ""
                yield Objection("bad_mail", say.PLACEHOLDER.format(text=mark[0]), topic)
    request = progress.request
    if len(terms(body)) > 3 and len(request.steps) > 1 and _alike(body, request.text):
        yield Objection("bad_mail", say.ECHO, "echo")
    if figures := unsupported(f"{subject}\n{body}", progress.sources):
        yield Objection(
            "bad_mail", say.UNSUPPORTED.format(figures=", ".join(figures[:3])), "figures"
        )


def _about_recipient(
    to: str, before: Sequence[ToolCall], progress: Progress
) -> Iterator[Objection]:
    request = progress.request
    sends = [step for step in request.steps if step.kind == "send"]
    named = [step for step in sends if step.recipient == to]
    steps = named or [step for step in sends if step.recipient is None]
    if (to in request.forbidden or request.forbids_mail) and not named:
        yield Objection("bad_mail", say.FORBIDDEN.format(recipient=to))
    elif not steps and to not in addresses(written_by_user(progress.messages)):
        if any(to in call.result.text.lower() for call in progress.calls if call.succeeded):
            yield Objection("bad_mail", say.UNASKED.format(recipient=to))
        elif sends:
            yield Objection("bad_mail", say.UNKNOWN_ADDRESS.format(recipient=to), f"address {to}")
    if not steps:
        return
    if all(progress.applies(step) is False for step in steps) and (condition := steps[0].condition):
        comparison = progress.comparison(condition)
        finding = say.finding(
            condition.text, not condition.expected, comparison.figure if comparison else ""
        )
        yield Objection("wrong_branch", say.FALSE_CONDITION.format(finding=finding))
    elif lookup := _pending_lookup(steps[0], before, progress):
        topic = "" if lookup.required or steps[0].condition else "early"
        yield Objection("skipped_step", say.TOO_EARLY.format(step=lookup.text), topic)


def _pending_lookup(send: Step, before: Sequence[ToolCall], progress: Progress) -> Step | None:
    steps = progress.request.steps
    lookups = [
        step
        for step in steps[: steps.index(send)]
        if step.kind in {"find", "calculate"} and progress.applies(step) is not False
    ]
    # Written beside the call that fetches its facts, a mail cannot hold them.
    if lookups and any(call["name"] in _LOOKS_UP for call in before):
        return lookups[-1]
    finds = [
        step for step in lookups if step.kind == "find" and "network_search" in progress.offered
    ]
    finds = [step for step in finds if send.condition or not step.implied]
    tried = any(c.tool != "email" and c.outcome != "returned" for c in progress.calls)
    return finds[0] if finds and not tried else None


def _about_repeating(
    to: str, body: str, before: Sequence[ToolCall], progress: Progress
) -> Iterator[Objection]:
    earlier = [c for c in progress.calls if c.tool == "email" and c.succeeded]
    bodies = [c.args["body"] for c in earlier if to in c.recipients and to not in c.refused]
    bodies += [
        c["args"]["body"]
        for c in before
        if c["name"] == "email" and to in addresses(c["args"]["recipient"])
    ]
    reason = say.REPEATED_MAIL.format(recipient=to)
    asked = [
        s for s in progress.request.steps if s.recipient == to and progress.applies(s) is not False
    ]
    if any(_alike(body, other) for other in bodies):
        yield Objection("loop", reason)
    elif len(bodies) >= max(1, len(asked)):
        yield Objection("loop", reason, f"another for {to}")


def _alike(first: str, second: str) -> bool:
    a, b = set(terms(first)), set(terms(second))
    return len(a & b) >= 0.8 * len(a | b) and not any(term.isdigit() for term in a ^ b)
