"""What a turn has found so far, and whether a text reports it faithfully."""

import re
from dataclasses import dataclass

from agent.checklist import lexicon
from agent.checklist.evidence import Evidence, topic
from agent.checklist.names import names, without_names
from agent.checklist.progress import Progress
from agent.checklist.quantities import quantities, unsupported
from agent.checklist.request import Step
from agent.words import sentences, terms

_WHOLE_PASSAGE = 350


@dataclass(frozen=True)
class Findings:
    facts: list[str]
    result: str = ""
    """The last calculation, as "expression = value"."""

    @property
    def value(self) -> str:
        return self.result.rpartition(" = ")[2]

    @property
    def text(self) -> str:
        return " ".join(filter(None, [*self.facts, self.result]))


def is_answered(step: Step, evidence: Evidence) -> bool:
    if lexicon.ASKS_NUMBER.search(step.text):
        return bool(quantities(without_names(evidence.text, step.text), dates=True))
    return bool(evidence.hits)


def facts_on(step: Step, evidence: Evidence) -> list[str]:
    """The fewest passages that between them speak to all of a look-up."""
    wanted = set(terms(" ".join(topic(step.text))))
    needs_number = lexicon.ASKS_NUMBER.search(step.text) is not None
    passages = [_trimmed(hit.text, wanted) for hit in evidence.hits]
    covers = [set(terms(f"{hit.title} {hit.text}")) & wanted for hit in evidence.hits]
    chosen: list[str] = []
    met: set[str] = set()
    for passage, cover in zip(passages, covers, strict=True):
        has_number = any(quantities(without_names(p, step.text), dates=True) for p in chosen)
        brings_number = (
            needs_number and not has_number and re.search(r"\d", without_names(passage, step.text))
        )
        if not chosen or cover - met or brings_number or passage in evidence.followed:
            chosen.append(passage)
            met |= cover
    return chosen


def _trimmed(passage: str, wanted: set[str]) -> str:
    if len(passage) <= _WHOLE_PASSAGE:
        return passage
    parts = sentences(passage)
    best = sorted(parts, key=lambda part: -len(wanted & set(terms(part))))[:3]
    return " ".join(part for part in parts if part in best)


def findings(progress: Progress, until: Step | None = None) -> Findings:
    """What the steps before `until`, and after any earlier mail with its own look-up, found."""
    steps = progress.request.steps
    lookups: list[Step] = []
    delivered = False
    for step in steps[: steps.index(until)] if until else steps:
        if step.kind == "find" and progress.applies(step):
            lookups = [step] if delivered and until else [*lookups, step]
        delivered = step.kind == "send" or (delivered and step.kind != "find")
    facts = [fact for step in lookups for fact in facts_on(step, progress.evidence(step))]
    results = [call.result.text for call in progress.ran("calculator")]
    if until and not facts and not results and lexicon.POINTS_BACK.search(until.text):
        facts = [progress.last_answer] if progress.last_answer else []
    return Findings(list(dict.fromkeys(facts)), _rounded(results[-1]) if results else "")


def _rounded(result: str) -> str:
    """An endless fraction to two places, since a small model cannot copy twenty digits."""
    sum_, _, value = result.rpartition(" = ")
    is_endless = re.fullmatch(r"-?[1-9]\d*\.\d{9,}", value)
    return f"{sum_} = {float(value):.2f}" if is_endless else result


def reports(text: str, found: Findings, progress: Progress) -> bool:
    """Whether the text gives what is new in the findings, and no figure or name from nowhere."""
    request, said = progress.request.text, set(terms(text))
    known = set(terms(progress.sources))
    if unsupported(text, progress.sources) or any(
        not set(terms(name)) & known for name in names(text)
    ):
        return False
    if found.result:
        return not unsupported(found.value, text) and bool(re.search(r"\d", text))
    asked = set(terms(request))
    for fact in found.facts[-1:]:
        new = set(terms(fact)) - asked
        figures = {term for term in new if term.isdigit()}
        named = set(terms(" ".join(names(fact)))) & new
        key = figures | named or new
        if len(key & said) < 0.6 * len(key):
            return False
    return True
