"""Two candidates on the same tasks: which tasks changed, and whether chance explains it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb

from agent.evals.results import Row
from agent.evals.statistics import Cell, Summary, pass_rate, summarise

SIGNIFICANCE = 0.05


def sign_flip_test(differences: Iterable[int]) -> float:
    """The exact two-sided chance of a sum this far from zero, were each sign a coin's toss.

    With one trial a task this is McNemar's exact test.
    """
    changes = [difference for difference in differences if difference]
    ways = Counter({0: 1})
    for size, count in Counter(map(abs, changes)).items():
        before, ways = ways, Counter()
        for positive in range(count + 1):
            shift, choices = size * (2 * positive - count), comb(count, positive)
            for total, number in before.items():
                ways[total + shift] += number * choices
    observed = abs(sum(changes))
    return sum(number for total, number in ways.items() if abs(total) >= observed) / ways.total()


@dataclass(frozen=True)
class Pair:
    """One task's trials on each side, equal in number."""

    before: Cell
    after: Cell

    @property
    def difference(self) -> int:
        return self.after.tally[0] - self.before.tally[0]


@dataclass(frozen=True)
class Comparison:
    candidate: Summary
    baseline: Summary

    @property
    def name(self) -> str:
        return self.candidate.name

    @cached_property
    def pairs(self) -> dict[str, Pair]:
        """The tasks that both sides were scored on, with the same request and world."""
        pairs = {}
        for task, cell in self.candidate.cells.items():
            after = [row for row in cell.rows if row.scored]
            scenes = {row.scene for row in after}
            earlier = self.baseline.over([task]).rows
            before = [row for row in earlier if row.scored and scenes == {row.scene}]
            # With more trials on one side, a rare failure shows there more often by chance alone.
            if trials := min(len(before), len(after)):
                pairs[task] = Pair(Cell(before[:trials]), Cell(after[:trials]))
        return pairs

    @property
    def unpaired(self) -> list[str]:
        tasks = self.candidate.cells | self.baseline.cells
        return [task for task in tasks if task not in self.pairs]

    @property
    def broken(self) -> list[str]:
        return [task for task, pair in self.pairs.items() if pair.difference < 0]

    @property
    def fixed(self) -> list[str]:
        return [task for task, pair in self.pairs.items() if pair.difference > 0]

    @property
    def rates(self) -> tuple[float, float]:
        """Before and after, on the paired tasks, of which there must be one."""
        pairs = self.pairs.values()
        return pass_rate([p.before.tally for p in pairs]), pass_rate([p.after.tally for p in pairs])

    @cached_property
    def p_value(self) -> float:
        return sign_flip_test(pair.difference for pair in self.pairs.values())

    @property
    def is_significant(self) -> bool:
        return self.p_value < SIGNIFICANCE

    @property
    def is_worse(self) -> bool:
        return self.is_significant and sum(pair.difference for pair in self.pairs.values()) < 0


def compare(rows: Iterable[Row], baseline_rows: Iterable[Row]) -> list[Comparison]:
    """A comparison for each candidate that the baseline has too. The list may be empty."""
    return against_baseline(summarise(rows), summarise(baseline_rows))


def against_baseline(summaries: Sequence[Summary], baseline: Sequence[Summary]) -> list[Comparison]:
    now, before = _latest(summaries), _latest(baseline)
    if len(now) == len(before) == 1:
        return [Comparison(*now.values(), *before.values())]
    return [Comparison(summary, before[key]) for key, summary in now.items() if key in before]


def between_variants(summaries: Sequence[Summary]) -> list[Comparison]:
    """Each variant of a model against its bare loop, or else against the first that was run."""
    families: dict[tuple[str, ...], list[Summary]] = {}
    for summary in sorted(summaries, key=lambda s: (not s.is_bare, s.period[0], s.key.variant)):
        agent, model, _, code = summary.key
        families.setdefault((agent, model, code), []).append(summary)
    return [Comparison(other, first) for first, *others in families.values() for other in others]


def _latest(summaries: Sequence[Summary]) -> dict[tuple[str, str, str], Summary]:
    """Of a candidate that was measured on several releases, the last measurement."""
    return {s.key[:3]: s for s in sorted(summaries, key=lambda summary: summary.period[1])}
