"""Asks a model one small question about each condition that code cannot decide."""

import re
from contextlib import suppress

from agent.checklist import lexicon
from agent.checklist.clauses import has_limit
from agent.checklist.comparison import comparator
from agent.checklist.progress import Progress
from agent.checklist.statements import is_borne_out
from agent.models.errors import ModelError
from agent.models.gateway import Gateway
from agent.prompts import guards as say

_WORDS = {
    "yes": True,
    "是": True,
    "true": True,
    "no": False,
    "否": False,
    "不": False,
    "false": False,
}
_MAX_FACT_CHARS = 3000


async def settle(
    progress: Progress, judge: Gateway, required_only: bool = False
) -> dict[str, bool | None]:
    """The rulings so far, with one more for each open condition whose facts are in."""
    verdicts = dict(progress.verdicts)
    for step in progress.request.steps:
        condition = step.condition if step.required or not required_only else None
        if condition and condition.text not in verdicts and progress.state(step) == "undecided":
            subject, facts = progress.facts_for(condition)
            if facts or condition.unclear:
                verdicts[condition.text] = None
                question = say.mail_is_due(condition.text) if condition.unclear else condition.text
                if judge.spec.small and (condition.unclear or has_limit(condition.text)):
                    continue  # It would be guessing, and its guess would send a mail.
                with suppress(ModelError):  # The checks that code can make still apply.
                    rule = _rule_with_small_model if judge.spec.small else _rule
                    verdicts[condition.text] = await rule(question, subject, facts, judge)
    return verdicts


async def _rule_with_small_model(
    condition: str, subject: str, facts: list[str], judge: Gateway
) -> bool | None:
    """A small model says yes to most things, but can tell praise from complaint."""
    if tone := lexicon.OPINION.search(condition):
        prompt = say.tone(" ".join(facts)[:_MAX_FACT_CHARS])
        reply = (await judge.choose(prompt, ["positive", "negative"])).lower()
        if ("positive" in reply) == ("negative" in reply):
            return None
        negated = lexicon.NEGATION.search(condition[: tone.start()]) is not None
        return (("negative" in reply) == bool(tone["bad"])) != negated
    if comparator(condition):
        return None
    if (by_code := is_borne_out(condition, facts)) is not None:
        return by_code
    ruling = await _rule(condition, subject, facts, judge)
    # Its yes counts only if it says no to the opposite.
    is_sure = not ruling or await _rule(say.denial(condition), subject, facts, judge) is False
    return ruling if is_sure else None


async def _rule(condition: str, subject: str, facts: list[str], judge: Gateway) -> bool | None:
    prompt = say.ruling(subject, " ".join(facts)[:_MAX_FACT_CHARS], condition)
    reply = await judge.choose(prompt, ["yes", "no", "unknown"])
    word = re.match(r"\W*(yes|no|true|false)(?:[.,!*]|\s*$)|\W*([是否]|不(?=是))", reply, re.I)
    return _WORDS[(word[1] or word[2]).lower()] if word else None
