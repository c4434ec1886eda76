"""What makes an evaluation exit with 1."""

from collections.abc import Iterator
from dataclasses import dataclass

from agent.evals.candidate import Candidate
from agent.evals.comparison import compare
from agent.evals.grading.verdict import Verdict
from agent.evals.results import Results, Row
from agent.evals.statistics import summarise
from agent.evals.task import Task
from agent.evals.transcript import Transcript


@dataclass(frozen=True)
class Gates:
    floor: float | None = None
    baseline: Results | None = None
    if_worse: bool = False
    if_broken: bool = False

    def __post_init__(self) -> None:
        if self._compares and not self.baseline:
            raise ValueError("--fail-if-worse and --fail-if-broken need --baseline DIR.")

    @property
    def _compares(self) -> bool:
        return self.if_worse or self.if_broken

    @property
    def are_set(self) -> bool:
        return self.floor is not None or self._compares

    def foresee(self, candidates: list[Candidate], tasks: list[Task]) -> None:
        """Checks, before any trial is paid for, that the trials will have a pair."""
        if self.baseline:
            blank = Transcript(), Verdict(outcome="passed")
            self.check_pairs([c.row(task, *blank, repeat=0) for c in candidates for task in tasks])

    def check_pairs(self, rows: list[Row]) -> None:
        if not self.baseline:
            return
        paired = {one.candidate.key for one in compare(rows, self.baseline.rows) if one.pairs}
        lone = [one.name for one in summarise(rows) if one.key not in paired]
        if not paired or (lone and self._compares):
            held = ", ".join(one.name for one in summarise(self.baseline.rows))
            raise ValueError(
                f"Nothing in {self.baseline.folder} can be paired with {', '.join(lone)}. It "
                f"holds {held}. A pair needs the same task, with the same request and world, and "
                "the same model and variant unless each side has only one."
            )

    def problems(self, rows: list[Row]) -> Iterator[str]:
        """A failed trial is a finding. A trial that could not be scored is a failure of the run."""
        if self.are_set and not rows:
            yield "There are no trials to judge."
        for one in summarise(rows):
            if unscored := one.unscored.total():
                yield f"{one.name}: {unscored} trials were not scored."
            if self.floor is not None and one.scored and round(one.rate, 9) < self.floor:
                yield f"{one.name}: {one.rate:.1%} passed, under {self.floor:.1%}."
        for change in compare(rows, self.baseline.rows) if self.baseline else []:
            if self.if_worse and change.is_worse:
                yield f"{change.name}: worse than the baseline (p = {change.p_value:.2g})."
            if self.if_broken and change.broken:
                yield f"{change.name}: broken since the baseline: {', '.join(change.broken)}."
