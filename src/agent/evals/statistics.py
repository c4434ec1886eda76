"""Rates, intervals and grades. Repeats of one task are alike, so tasks are the unit."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import comb, sqrt
from statistics import NormalDist, fmean, variance
from typing import NamedTuple

from agent.evals.results import OUR_AGENT, Row
from agent.events import GuardEvent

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


class Key(NamedTuple):
    """Rows are pooled only if they agree on all of this."""

    agent: str
    model: str
    variant: str
    code: str

    @classmethod
    def of(cls, row: Row) -> Key:
        return cls(row.agent, row.model, row.variant, row.code)


def was_helped(row: Row) -> bool:
    """The harness stopped a fault, or a guard steered the model. Asking a person is no help."""
    events = (moment.event for turn in row.transcript.turns for moment in turn.moments)
    steered = any(isinstance(e, GuardEvent) and e.action != "asked_person" for e in events)
    # Format 1 kept no record of guards' advice, so there the model gets no credit for a pass.
    unrecorded = row.agent == OUR_AGENT and not row.code and row.settings.get("guards") != []
    return bool(row.absorbed) or steered or unrecorded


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
            helped = any(was_helped(row) for row in self.rows if row.scored)
            return "yes*" if helped else "yes"
        return "yes*" if 2 * passes > trials else "no*" if passes else "no"


@dataclass(frozen=True)
class Summary:
    """One candidate's trials. Every figure leaves out the trials that were not scored."""

    name: str
    rows: list[Row]
    control_rows: list[Row] = field(default_factory=list)

    @property
    def key(self) -> Key:
        return Key.of(self.rows[0])

    @property
    def is_bare(self) -> bool:
        """It ran with every guard off."""
        return self.rows[0].settings.get("guards") == []

    @property
    def records_help(self) -> bool:
        """Other agents, and format 1, do not say what their harness did for the model."""
        return self.is_bare or (self.key.agent == OUR_AGENT and bool(self.key.code))

    @cached_property
    def period(self) -> tuple[str, str]:
        """When its first and its last trial finished."""
        times = [row.finished for row in self.rows]
        return min(times), max(times)

    @cached_property
    def controls(self) -> list[Summary]:
        """The controls that stood in for its model, best first."""
        by_name = defaultdict(list)
        for row in self.control_rows:
            if row.scored and row.task in self.cells:
                by_name[row.control].append(row)
        controls = [Summary(name, rows) for name, rows in sorted(by_name.items())]
        return sorted(controls, key=lambda control: -control.rate)

    @cached_property
    def tried_by_control(self) -> set[str]:
        return {task for control in self.controls for task in control.cells}

    @cached_property
    def passed_by_control(self) -> set[str]:
        """The tasks on which a pass says nothing about the model."""
        return {row.task for control in self.controls for row in control.rows if row.passed}

    @cached_property
    def beyond_controls(self) -> Summary:
        """Its trials of the tasks that controls tried and none passed."""
        tasks = sorted(self.tried_by_control - self.passed_by_control)
        return Summary(self.name, self.over(tasks).rows)

    @cached_property
    def cells(self) -> dict[str, Cell]:
        by_task = defaultdict(list)
        for row in sorted(self.rows, key=lambda row: row.repeat):
            by_task[row.task].append(row)
        return {task: Cell(rows) for task, rows in by_task.items()}

    def over(self, tasks: Iterable[str]) -> Cell:
        return Cell([row for task in tasks if task in self.cells for row in self.cells[task].rows])

    def grade(self, task: str) -> str | None:
        """A good grade is withheld where a control passes too, since any model would earn it."""
        grade = self.over([task]).grade
        return "moot" if grade in {"yes", "yes*"} and task in self.passed_by_control else grade

    @cached_property
    def scored(self) -> list[Row]:
        return [row for row in self.rows if row.scored]

    @cached_property
    def tallies(self) -> list[Tally]:
        return [cell.tally for cell in self.cells.values() if cell.tally[1]]

    @cached_property
    def rate(self) -> float:
        return pass_rate(self.tallies)

    @property
    def interval(self) -> tuple[float, float]:
        return interval(self.tallies)

    @cached_property
    def powers(self) -> list[float]:
        """pass^1, pass^2 and so on, for as many repeats as most tasks have."""
        deepest = int(percentile((trials for _, trials in self.tallies), 0.5))
        return [pass_power(self.tallies, k) for k in range(1, deepest + 1)]

    @property
    def failures(self) -> Counter[str]:
        return Counter(row.failure for row in self.rows if row.failure)

    @property
    def absorbed(self) -> Counter[str]:
        return Counter(fault for row in self.scored for fault in row.absorbed)

    @property
    def unscored(self) -> Counter[str]:
        return Counter(row.outcome for row in self.rows if not row.scored)

    @property
    def scores(self) -> dict[str, float]:
        return _means([row.scores for row in self.scored])

    @property
    def judged(self) -> dict[str, float]:
        return _means([row.judged for row in self.scored])

    def count(self, flag: str) -> int:
        return sum(getattr(row, flag) for row in self.scored)

    @property
    def median_seconds(self) -> float:
        return percentile((row.transcript.seconds for row in self.scored), 0.5)

    @property
    def slow_seconds(self) -> float:
        return percentile((row.transcript.seconds for row in self.scored), 0.95)

    @property
    def seconds_per_solved(self) -> float | None:
        """The time of all trials, failed ones too, for each that passed."""
        solved = self.count("passed")
        return sum(row.transcript.seconds for row in self.scored) / solved if solved else None

    @cached_property
    def reasoning(self) -> float:
        return fmean(row.transcript.usage.reasoning_tokens for row in self.scored)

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


def _means(scores: list[dict[str, float]]) -> dict[str, float]:
    names = dict.fromkeys(name for each in scores for name in each)
    return {name: fmean(each[name] for each in scores if name in each) for name in names}


def _short_names(models: set[str]) -> dict[str, str]:
    """Without the provider and the maker, unless it takes them to tell two models apart."""
    short = {model: model.rstrip("/").rpartition("/")[2] for model in models}
    uses = Counter(short.values())
    return {model: name if uses[name] == 1 else model for model, name in short.items()}


def _names(keys: Sequence[Key]) -> dict[Key, str]:
    models = _short_names({key.model for key in keys})
    ours_only = all(key.agent == OUR_AGENT for key in keys)
    releases = Counter(key[:3] for key in keys)
    names = {}
    for key in keys:
        name = models[key.model] if ours_only else f"{key.agent} on {models[key.model]}"
        release = (key.code or "unknown release") if releases[key[:3]] > 1 else ""
        details = ", ".join(filter(None, [key.variant, release]))
        names[key] = f"{name} ({details})" if details else name
    return names


def summarise(rows: Iterable[Row], controls: Iterable[Row] = ()) -> list[Summary]:
    """A summary for each agent, model, variant and release, best first."""
    groups, control_groups = defaultdict(list), defaultdict(list)
    for row in rows:
        groups[Key.of(row)].append(row)
    for row in controls:
        control_groups[Key.of(row)].append(row)
    names = _names(sorted(groups))
    summaries = [Summary(name, groups[key], control_groups[key]) for key, name in names.items()]
    return sorted(summaries, key=lambda summary: -summary.rate if summary.scored else 1)
