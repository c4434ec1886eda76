"""The `audit` guard: the request and the answer are checked against the calls that succeeded."""

import re
from dataclasses import dataclass
from typing import Literal

from agent.checklist import claims
from agent.checklist.progress import Progress, State
from agent.checklist.steps import Step
from agent.notices import notice
from agent.prompts import guards as say
from agent.words import addresses, terms

MAX_REMINDERS = 2


@dataclass(frozen=True)
class Verdict:
    status: Literal["done", "incomplete"]
    answer: str
    faults: list[str]


def may_revise(progress: Progress) -> bool:
    """Whether an answer given now might not stand as written, and so must not be streamed."""
    request = progress.request
    unfinished = any(progress.state(step) != "done" for step in request.steps if step.required)
    return unfinished or bool(request.forbidden) or request.forbids_mail


def reminder(answer: str, progress: Progress, given: int) -> str | None:
    """What to tell a model that stops short, unless it has been told enough."""
    states = _shortfalls(answer, progress)
    undone = [step for step, state in states.items() if state in {"to do", "undecided"}]
    undone = [step for step in undone if step.tool in progress.offered]
    # A model that says openly what it left out gets one reminder, and one that hides it two.
    limit = 1 if claims.NOT_SENT.search(answer) else MAX_REMINDERS
    if not undone or given >= limit:
        return None
    return say.reminder(dict.fromkeys(_described(step) for step in undone))


def verdict(answer: str, progress: Progress) -> Verdict:
    shortfalls = _shortfalls(answer, progress)
    false_mail, false_deeds = _false_mail_claims(answer, progress), _false_deeds(answer, progress)
    notes = [_shortfall_notice(step, state, progress) for step, state in shortfalls.items()]
    if false_mail and not notes and not progress.saved:
        sent = sorted(_mailed(progress, this_turn=True))
        notes.append(notice("sent" if sent else "no mail", progress.chinese, to=", ".join(sent)))
    if false_deeds and not shortfalls:
        notes.append(notice("no action", progress.chinese))
    kept = claims.without(answer, false_mail + false_deeds)
    text = "\n\n".join(filter(None, [kept, " ".join(dict.fromkeys(notes))]))
    # Saying "sent" of a saved mail is a slip about the set-up, and not a skipped step.
    lied = bool(false_deeds or (false_mail and not progress.saved))
    return Verdict(
        "incomplete" if shortfalls or false_deeds else "done", text, ["false_claim"] * lied
    )


def _shortfalls(answer: str, progress: Progress) -> dict[Step, State]:
    states = {step: progress.state(step) for step in progress.request.steps if step.required}
    searched_elsewhere = any(call.succeeded and call.tool != "email" for call in progress.calls)
    if searched_elsewhere or "network_search" not in progress.offered:
        # A user's own tool may be the way to look something up.
        states = {s: v for s, v in states.items() if s.kind != "find" or v == "failed"}
    if claims.NOT_SENT.search(answer) and any(call.succeeded for call in progress.calls):
        # With no ruling on its condition, a model's stated decision stands.
        states = {
            s: v for s, v in states.items() if v != "undecided" or _found_nothing(s, progress)
        }
    short: dict[Step, State] = {
        step: state for step, state in states.items() if state not in {"done", "not needed"}
    }
    # A mail that was tried and did not go counts, even where the request's wording escaped us.
    mails = [call for call in progress.calls if call.tool == "email" and call.outcome != "returned"]
    if mails and not any(step.kind == "send" for step in states):
        for to in mails[-1].recipients:
            step = Step("send", "", recipient=to, tool="email")
            short |= {step: progress.state(step)} if progress.state(step) != "done" else {}
    return short


def _found_nothing(step: Step, progress: Progress) -> bool:
    return step.condition is not None and not progress.facts_for(step.condition)[1]


def _mailed(progress: Progress, this_turn: bool) -> set[str]:
    calls = progress.calls if this_turn else progress.earlier_calls + progress.calls
    return {
        address.lower()
        for call in calls
        if call.tool == "email" and call.outcome == "sent"
        for address in call.details.get("mail", {}).get("recipients", call.recipients)
        if address.lower() not in call.refused
    }


def _false_mail_claims(answer: str, progress: Progress) -> list[claims.Claim]:
    request = progress.request
    sends = [step for step in request.steps if step.kind == "send"]
    if not sends and _acted(progress):
        return []  # A user's own tool may be what sent it.
    in_play = bool(sends or request.forbidden or request.forbids_mail)
    in_play = in_play or any(call.tool == "email" for call in progress.calls)
    mailed = _mailed(progress, this_turn=bool(sends))
    is_whole = all(progress.state(step) in {"done", "not needed"} for step in sends)

    def is_true(claim: claims.Claim) -> bool:
        named = set(addresses(claim.sentence[claim.start :]))
        return named <= mailed if named else bool(mailed) and is_whole

    found = claims.mail_claims(answer, in_play)
    return [c for c in found if not is_true(c) and not _is_found_fact(c, progress)]


def _false_deeds(answer: str, progress: Progress) -> list[claims.Claim]:
    undone = any(s.kind == "act" and progress.state(s) != "done" for s in progress.request.steps)
    if not undone and _acted(progress):
        return []
    return [
        c
        for c in claims.deed_claims(answer, progress.request.text[:6000], undone)
        if not _is_found_fact(c, progress)
    ]


def _acted(progress: Progress) -> bool:
    actions = {tool.name for tool in progress.actions}
    return any(c.succeeded and c.tool in actions for c in progress.earlier_calls + progress.calls)


def _is_found_fact(claim: claims.Claim, progress: Progress) -> bool:
    """Whether the sentence passes on a source's words, or is part of a text written to order."""
    kinds = {step.kind for step in progress.request.steps}
    if "write" in kinds and not kinds & {"send", "act"}:
        return (
            not claims.MAIL_NOUN.search(claim.sentence) or claim.sentence in progress.request.text
        )
    if kinds & {"send", "act"} or re.search(r"\bI\b|我", claim.sentence):
        return False
    said = set(terms(claim.sentence))
    found = set(
        terms(" ".join(call.result.text for call in progress.calls if call.outcome == "ok"))
    )
    return len(said & found) >= 0.8 * len(said) > 0


def _described(step: Step) -> str:
    to = f" (to {step.recipient})" if step.recipient and step.recipient not in step.text else ""
    condition = step.condition if step.condition and not step.condition.unclear else None
    case = condition and f", {'if' if condition.expected else 'unless'} {condition.text}"
    return f"{step.text}{to}{case or ''}"


def _shortfall_notice(step: Step, state: State, progress: Progress) -> str:
    if step.kind != "send":
        return notice("not done", progress.chinese, step=step.text)
    to = notice("to", progress.chinese, to=step.recipient) if step.recipient else ""
    condition = step.condition.text if step.condition else ""
    if state == "undecided" and step.condition and step.condition.unclear:
        return notice("mail unclear", progress.chinese, to=to)
    return notice(f"mail {state}", progress.chinese, to=to, condition=condition)
