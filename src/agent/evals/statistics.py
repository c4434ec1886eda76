"""Rates, intervals and grades. Repeats of one task are alike, so tasks are the unit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb, sqrt
from statistics import NormalDist, fmean, variance

from agent.evals.results import OUR_AGENT, Row

_Z = NormalDist().inv_cdf(0.975)
Tally = tuple[int, int]
"""A task's passes and scored trials."""


def pass_rate(tallies: Sequence[Tally]) -> float:
    return fmean(passes / trials for passes, trials in tallies)


def interval(tallies: Sequence[Tally]) -> tuple[float, float]:
    """Wilson's 95% interval, at the sample size that the spread between tasks justifies."""
    rate, size = pass_rate(tallies), float(len(tallies))
    if size > 1 and 0 < rate < 1:
        spread = variance(passes / trials for passes, trials in tallies) / size
        most = sum(trials for _, trials in tallies)
        size = min(most, max(size, rate * (1 - rate) / spread)) if spread else most
    centre = rate + _Z**2 / (2 * size)
    margin = _Z * sqrt(rate * (1 - rate) / size + _Z**2 / (4 * size**2))
    scale = 1 + _Z**2 / size
    return max(0, (centre - margin) / scale), min(1, (centre + margin) / scale)


def pass_power(tallies: Sequence[Tally], k: int) -> float:
    """pass^k: the chance that k trials of a task all pass, over the tasks tried that often."""
    return fmean(comb(passes, k) / comb(trials, k) for passes, trials in tallies if trials >= k)


def percentile(values: Iterable[float], share: float) -> float:
    ordered = sorted(values)
    position = share * (len(ordered) - 1)
    below = int(position)
    above = min(below + 1, len(ordered) - 1)
    return ordered[below] + (ordered[above] - ordered[below]) * (position - below)


@dataclass(frozen=True)
class Cell:
    rows: list[Row]

    @property
    def tally(self) -> Tally:
        return sum(row.passed for row in self.rows), sum(row.scored for row in self.rows)

    @property
    def grade(self) -> str | None:
        """The article's grade. Its `yes*` covers a right result reached in a wrong way too."""
        passes, trials = self.tally
        if not trials:
            return None
        if passes == trials:
            helped = any(row.transcript.absorbed for row in self.rows if row.scored)
            return "yes*" if helped else "yes"
        return "yes*" if 2 * passes > trials else "no*" if passes else "no"


@dataclass(frozen=True)
class Summary:
    """One candidate's trials. Every figure leaves out the trials that were not scored."""

    name: str
    rows: list[Row]

    @cached_property
    def cells(self) -> dict[str, Cell]:
        by_task = defaultdict(list)
        for row in sorted(self.rows, key=lambda row: row.repeat):
            by_task[row.task].append(row)
        return {task: Cell(rows) for task, rows in by_task.items()}

    def over(self, tasks: Iterable[str]) -> Cell:
        return Cell([row for task in tasks if task in self.cells for row in self.cells[task].rows])

    @cached_property
    def scored(self) -> list[Row]:
        return [row for row in self.rows if row.scored]

    @cached_property
    def tallies(self) -> list[Tally]:
        return [cell.tally for cell in self.cells.values() if cell.tally[1]]

    @property
    def rate(self) -> float:
        return pass_rate(self.tallies)

    @property
    def interval(self) -> tuple[float, float]:
        return interval(self.tallies)

    @property
    def powers(self) -> list[float]:
        """pass^1, pass^2 and so on, for as many repeats as most tasks have."""
        deepest = int(percentile((trials for _, trials in self.tallies), 0.5))
        return [pass_power(self.tallies, k) for k in range(1, deepest + 1)]

    @property
    def failures(self) -> Counter[str]:
        return Counter(row.failure for row in self.rows if row.failure)

    @property
    def absorbed(self) -> Counter[str]:
        return Counter(fault for row in self.scored for fault in row.transcript.absorbed)

    @property
    def unscored(self) -> Counter[str]:
        return Counter(row.outcome for row in self.rows if not row.scored)

    @property
    def scores(self) -> dict[str, float]:
        names = dict.fromkeys(name for row in self.scored for name in row.scores)
        return {n: fmean(row.scores[n] for row in self.scored if n in row.scores) for n in names}

    def count(self, flag: str) -> int:
        return sum(getattr(row, flag) for row in self.scored)

    @property
    def median_seconds(self) -> float:
        return percentile((row.transcript.seconds for row in self.scored), 0.5)

    @property
    def slow_seconds(self) -> float:
        return percentile((row.transcript.seconds for row in self.scored), 0.95)

    @cached_property
    def generated(self) -> float:
        return fmean(row.transcript.usage.output_tokens for row in self.scored)

    @cached_property
    def tokens(self) -> float:
        return self.generated + fmean(row.transcript.usage.input_tokens for row in self.scored)

    @property
    def cost(self) -> float | None:
        costs = [row.cost for row in self.scored if row.cost is not None]
        return fmean(costs) if costs else None


def _short_names(models: set[str]) -> dict[str, str]:
    """Without the provider and the maker, unless it takes them to tell two models apart."""
    short = {model: model.rstrip("/").rpartition("/")[2] for model in models}
    uses = Counter(short.values())
    return {model: name if uses[name] == 1 else model for model, name in short.items()}


def summarise(rows: Iterable[Row]) -> list[Summary]:
    """A summary for each agent and model, best first."""
    groups = defaultdict(list)
    for row in rows:
        groups[row.agent, row.model].append(row)
    ours_only = all(agent == OUR_AGENT for agent, _ in groups)
    names = _short_names({model for _, model in groups})
    summaries = [
        Summary(names[model] if ours_only else f"{agent} on {names[model]}", group)
        for (agent, model), group in sorted(groups.items())
    ]
    return sorted(summaries, key=lambda summary: -summary.rate if summary.scored else 1)
