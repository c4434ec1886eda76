"""Decides a numeric condition by code, where the facts leave no doubt."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from agent.checklist import lexicon
from agent.checklist.names import names, without_names
from agent.checklist.quantities import Quantity, quantities
from agent.words import terms

_MORE = (
    "more|greater|higher|larger|bigger|longer|heavier|taller|faster|warmer|hotter|older|deeper"
    "|wider|further|farther"
)
_LESS = (
    "less|fewer|lower|smaller|shorter|lighter|cheaper|slower|colder|cooler|younger|narrower|closer"
)
# The first that matches applies, so "5 or more" stands before "more".
_COMPARATORS: list[tuple[str, Callable[[Decimal, Decimal], bool]]] = [
    (r"at least|or (?:more|above|over|higher|greater|longer)\b|>=|≥|至少|以上", operator.ge),
    (r"at most|or (?:less|fewer|below|under|lower)\b|within|up to"
     r"|<=|≤|至多|以下|以内", operator.le),
    (rf"\b(?:(?:{_MORE}) (?:\w+ ){{0,2}}than|over|above|exceed\w*|beyond"
     r"|(?-i:(?:sur)?pass\w*)(?=.*\d)|top(?:s|ped)|top(?= \W?\d))\b"
     r"|>|超过|超出|[大高多]于|突破|\bpast\b", operator.gt),
    (rf"\b(?:(?:{_LESS}) (?:\w+ ){{0,2}}than|under|below|beneath|short of)\b"
     r"|<|[小低少]于|不足|不到|不满", operator.lt),
    (r"\b(?:reach\w*|hits?|meets?|met)\b|达到|满", operator.ge),
    (r"\b(?:exactly|equals?)\b|等于", operator.eq),
]  # fmt: skip


@dataclass(frozen=True)
class Comparison:
    holds: bool
    figure: str


def comparator(text: str) -> tuple[re.Match[str], Callable[[Decimal, Decimal], bool]] | None:
    found = ((re.search(rule, text, re.I), test) for rule, test in _COMPARATORS)
    return next(((words, test) for words, test in found if words), None)


def _figure_of_each(question: str, facts: Sequence[str]) -> dict[str, Quantity]:
    """By name, if the question names several things and each has one comparable figure."""
    figures = {
        name: [f for fact in facts if name in fact for f in _figures(without_names(fact, question))]
        for name in names(f"So {question}")
    }
    if len(figures) < 2 or any(len(found) != 1 for found in figures.values()):
        return {}
    each = {name: figure for name, (figure,) in figures.items()}
    return each if len({figure.kind for figure in each.values()}) == 1 else {}


def _two_figures(condition: str, split: int, facts: Sequence[str]) -> list[Quantity]:
    """What stands either side of the comparing word, as in "it spent more than its budget"."""
    if len(each := _figure_of_each(condition, facts)) == 2:
        return list(each.values())
    limit = set(terms(condition[split:])) - set(terms(condition[:split]))
    figures = [
        (limit <= set(terms(fact)), f)
        for fact in facts
        for f in _figures(without_names(fact, condition))
    ]
    sides = [[figure for is_limit, figure in figures if is_limit == side] for side in (False, True)]
    is_clear = limit and list(map(len, sides)) == [1, 1] and sides[0][0].kind == sides[1][0].kind
    return sides[0] + sides[1] if is_clear else []


def winner(question: str, facts: Sequence[str]) -> str | None:
    """The name that answers "which is cheaper, A or B?"."""
    word = re.search(rf"\b(?:which|who)\b.*?\b(?:({_LESS})|(?!older)(?:{_MORE}))\b", question, re.I)
    if not word or not (each := _figure_of_each(question, facts)):
        return None
    first, second, *_ = sorted(each, key=lambda name: each[name].value, reverse=not word[1])
    return first if each[first].value != each[second].value else None


def compare(condition: str, facts: Sequence[str], subject: str) -> Comparison | None:
    """None unless the condition has one limit, and the facts that fit `subject` best agree."""
    limits = quantities(without_names(condition, f"{subject}. So {condition}"))
    limits = [limit for limit in limits if not limit.spelled] or limits
    found = comparator(condition)
    if found and not limits and (pair := _two_figures(condition, found[0].end(), facts)):
        first, second = pair
        is_so = found[1](first.value, second.value) != bool(lexicon.NEGATION.search(condition))
        return Comparison(is_so, f"{first.text} against {second.text}")
    if (
        not found
        or len(limits) != 1
        or re.search(r"\b(?:and|or|but)\b|且|或", condition.replace(found[0][0], ""))
    ):
        return None
    (word, test), limit = found, limits[0]
    negated = lexicon.NEGATION.search(condition[: word.start()]) is not None
    wanted = set(terms(f"{subject} {condition}"))

    def rank(figure: Quantity, fact: str) -> tuple[bool, int, bool]:
        is_alike = figure.kind == limit.kind
        return is_alike and bool(limit.kind), len(wanted & set(terms(fact))), is_alike

    ranked = [
        (rank(figure, fact), figure)
        for fact in facts
        for figure in _figures(without_names(fact, f"{subject}. So {condition}"))
        if None in {figure.kind, limit.kind} or figure.kind == limit.kind
    ]
    if not ranked:
        return None
    top = max(score for score, _ in ranked)
    figures = [figure for score, figure in ranked if score == top]
    verdicts = {
        test(f.value, limit.value) if f.kind == limit.kind else test(f.amount, limit.amount)
        for f in figures
    }
    return Comparison(verdicts.pop() != negated, figures[0].text) if len(verdicts) == 1 else None


def _figures(fact: str) -> list[Quantity]:
    # "4.2 out of 5" states one figure.
    found = quantities(re.sub(r"(?<=\d)(?: stars)? ?(?:out of |/)\d+", "", fact))
    return [figure for figure in found if not figure.spelled or figure.kind]
