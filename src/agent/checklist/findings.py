"""What a turn has found so far, and whether a text reports it faithfully."""

import re
from dataclasses import dataclass, field

from agent.checklist import lexicon
from agent.checklist.evidence import Evidence, fits, topic
from agent.checklist.names import names, without_names
from agent.checklist.progress import Progress
from agent.checklist.quantities import unsupported
from agent.checklist.steps import Step
from agent.words import sentences, terms

_WHOLE_PASSAGE = 350


@dataclass(frozen=True)
class Findings:
    facts: list[str]
    points: list[list[str]] = field(default_factory=list)
    """What a report must cover: for each point, the facts of which any one will do."""
    result: str = ""
    """The last calculation, as "expression = value"."""
    is_sure: bool = True
    """False when the facts are on the subject but use none of the question's other words."""

    @property
    def value(self) -> str:
        return self.result.rpartition(" = ")[2]

    @property
    def text(self) -> str:
        return " ".join(filter(None, [*self.facts, self.result]))


def is_answered(step: Step, evidence: Evidence) -> bool:
    texts = [without_names(hit.text) for hit in evidence.hits if fits(step.text, hit.text)]
    # A figure may well be the answer in other words.
    is_lacking = evidence.is_lacking and not (step.decides or lexicon.YES_OR_NO.search(step.text))
    return any(not is_lacking or re.search(r"\d", text) for text in texts)


def _points(step: Step, evidence: Evidence) -> list[list[str]]:
    """The passages that speak to a look-up. Equally good ones make one point."""
    wanted = set(terms(" ".join(topic(step.text))))
    hits = [hit for hit in evidence.hits if fits(step.text, hit.text)] or evidence.hits
    if followed := [hit.text for hit in hits if hit.text in evidence.followed]:
        return [[_trimmed(text, wanted) for text in followed]]
    is_several = lexicon.SEVERAL.search(step.text) or len(names(step.text)) > 1
    points: dict[frozenset[str], list[str]] = {}
    for hit in hits:
        cover = frozenset(terms(f"{hit.title} {hit.text}")) & wanted
        is_further = cover.difference(*points) and is_several
        if not points or cover in points or is_further:
            points.setdefault(cover, []).append(_trimmed(hit.text, wanted))
        elif evidence.unmet:  # It may say in other words what the best one does not say.
            next(iter(points.values())).append(_trimmed(hit.text, wanted))
    return list(points.values())


def _trimmed(passage: str, wanted: set[str]) -> str:
    if len(passage) <= _WHOLE_PASSAGE:
        return passage
    parts = sentences(passage)
    best = sorted(parts, key=lambda part: -len(wanted & set(terms(part))))[:3]
    return " ".join(part for part in parts if part in best)


def findings(progress: Progress, until: Step | None = None) -> Findings:
    """What was found for the step `until`, or for the whole request."""
    facts: list[str] = []
    points: list[list[str]] = []
    is_sure = True
    for step in _lookups(progress, until):
        evidence = progress.evidence(step)
        if step.optional and not is_answered(step, evidence):
            continue
        if lexicon.BUILDS_ON.search(step.text) and not names(step.text):
            points.clear()  # What came before only led here.
        new = _points(step, evidence)
        points += new
        facts += [
            _trimmed(hit.text, set(terms(step.text)))
            for hit in evidence.hits[:1]
            if evidence.followed
        ]
        facts += [fact for point in new for fact in point]
        is_sure = is_sure and (bool(evidence.followed) or not evidence.is_off_topic)
    results = [call.result.text for call in progress.ran("calculator")]
    points_back = until and not until.material and not lexicon.SOCIAL.match(until.text)
    if points_back and not facts and not results:
        facts = [*progress.request.given] if not progress.last_answer else [progress.last_answer]
        points = [facts] if facts else []
    result = _rounded(results[-1]) if results else ""
    return Findings(list(dict.fromkeys(facts)), points, result, is_sure)


def _lookups(progress: Progress, until: Step | None) -> list[Step]:
    """A look-up made for an earlier mail does not belong in one that has its own."""
    steps = progress.request.steps
    lookups: list[Step] = []
    delivered = False
    for step in steps[: steps.index(until)] if until else steps:
        if step.kind == "find" and progress.applies(step):
            lookups = [step] if delivered and until else [*lookups, step]
        delivered = step.kind == "send" or (delivered and step.kind != "find")
    return lookups


def _rounded(result: str) -> str:
    """An endless fraction to two places, since a small model cannot copy twenty digits."""
    expression, _, value = result.rpartition(" = ")
    is_endless = re.fullmatch(r"-?[1-9]\d*\.\d{9,}", value)
    return f"{expression} = {float(value):.2f}" if is_endless else result


def is_grounded(text: str, progress: Progress) -> bool:
    """Whether every figure and name in the text comes from the user or a tool."""
    known = set(terms(progress.sources))
    return not unsupported(text, progress.sources) and all(
        set(terms(name)) & known for name in names(text)
    )


def reports(text: str, found: Findings, progress: Progress, share: float = 0.6) -> bool:
    """Whether the text gives that share of what is new in each point, and nothing from nowhere."""
    if not is_grounded(text, progress):
        return False
    if found.result:
        return not unsupported(found.value, text, strict=True)
    said, asked = set(terms(text)), set(terms(progress.request.text))

    def is_given(fact: str) -> bool:
        new = set(terms(fact)) - asked or set(terms(fact))
        figures = {term for term in new if re.search(r"\d", term)}
        keys = [figures, set(terms(" ".join(names(f"So {fact}")))) & new]
        if not share:
            return bool(
                said
                & (
                    figures
                    if lexicon.ASKS_NUMBER.search(progress.request.text) and figures
                    else new
                )
            )
        return all(len(key & said) >= share * len(key) for key in (keys if any(keys) else [new]))

    return all(any(map(is_given, point)) for point in found.points)
