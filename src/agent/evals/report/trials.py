"""Every trial as the data behind the page's lists and transcripts."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from agent.evals.comparison import Comparison
from agent.evals.grading.verdict import label
from agent.evals.report import lines
from agent.evals.report.findings import counted
from agent.evals.report.links import BASELINE, candidate_id
from agent.evals.report.marks import Mark
from agent.evals.results import Row
from agent.evals.statistics import Summary
from agent.evals.task import Task


def labels(task: Task | None) -> dict[str, str]:
    """What a task is grouped and filtered by."""
    return {
        "kind": task.kind if task and task.kind else "other",
        "language": task.language if task and task.language else "not stated",
    }


class Trials:
    """Each distinct line is stored once, so shared tools, history and repeats cost no space."""

    def __init__(self, tasks: Mapping[str, Task], marks: Sequence[Mark]) -> None:
        self._tasks, self._marks = tasks, marks
        self._lines: dict[lines.Line, int] = {}
        self._trials: list[dict[str, Any]] = []
        self.candidates: dict[str, str] = {}

    def add_candidate(self, summary: Summary) -> None:
        self._add(candidate_id(summary), summary.name, summary.rows, summary)

    def add_controls(self, summary: Summary) -> None:
        for control in summary.controls:
            name = f"Control {control.name}, for {summary.name}"
            self._add(candidate_id(control), name, control.rows)

    def add_baseline(self, comparison: Comparison) -> None:
        """Only the tasks that changed: the baseline's own page has the rest."""
        baseline = comparison.baseline
        changed = comparison.broken + comparison.fixed
        rows = [row for task in changed for row in comparison.pairs[task].before.rows]
        self._add(candidate_id(baseline, BASELINE), f"Baseline: {baseline.name}", rows)

    def as_json(self) -> str:
        tasks = dict.fromkeys(trial["task"] for trial in self._trials)
        data = {
            "candidates": self.candidates,
            "tasks": [self._task(name) for name in tasks],
            "trials": self._trials,
            "lines": list(self._lines),
        }
        return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")

    def _add(
        self, candidate: str, name: str, rows: Sequence[Row], counted_in: Summary | None = None
    ) -> None:
        if rows:
            self.candidates[candidate] = name
        for row in sorted(rows, key=lambda row: (row.task, row.repeat)):
            trial = {
                "candidate": candidate,
                "task": row.task,
                "repeat": row.repeat,
                "outcome": row.outcome,
                "verdict": label(row.failure or row.outcome),
                "facts": _facts(row),
                "findings": self._stored(lines.verdict_lines(row)),
                "lines": self._stored(lines.trial_lines(row)),
                "classes": [],
            }
            if counted_in is None:
                trial["aside"] = True
            elif row.scored:
                trial["classes"] = [m.name for m in self._marks if m.times(counted_in, row)]
            self._trials.append(trial)

    def _task(self, name: str) -> dict[str, Any]:
        task = self._tasks.get(name)
        return {
            "id": name,
            **labels(task),
            "expected": self._stored(lines.expected_lines(task) if task else []),
            "tools": self._stored(lines.tool_lines(task) if task else []),
            "lines": self._stored(lines.task_lines(task) if task else []),
        }

    def _stored(self, given: Iterable[lines.Line]) -> list[int]:
        return [self._lines.setdefault(line, len(self._lines)) for line in given]


def _facts(row: Row) -> str:
    usage = row.transcript.usage
    tokens = counted(usage.input_tokens + usage.output_tokens, "token")
    reasoning = f", {usage.reasoning_tokens:,} of them reasoning" if usage.reasoning_tokens else ""
    return f"{row.transcript.seconds:.1f} s · {tokens}{reasoning}"
