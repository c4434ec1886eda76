"""The results as terminal tables."""

from collections import Counter

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from agent.evals.grading.verdict import label
from agent.evals.report import UNSCORED
from agent.evals.results import Results
from agent.evals.statistics import Cell, Summary, summarise
from agent.terminal import safe

_COLOURS = {"yes": "green", "yes*": "cyan", "no*": "yellow", "no": "red"}
_MOST_LINES = 40


def print_results(results: Results, console: Console, baseline: Results | None = None) -> None:
    summaries = summarise(results.rows)
    console.print(_matrix(results, summaries))
    for summary in summaries:
        console.print(safe(summary.name, "bold"))
        for line in _findings(summary) if summary.scored else []:
            console.print(safe(f"  {line}"))
        for outcome, count in summary.unscored.items():
            reason = next(row.reasons[0] for row in summary.rows if row.outcome == outcome)
            warning = f"  Not scored: {count} {UNSCORED[outcome]} ({reason[:300]})"
            console.print(safe(warning, "bold red"))


def _matrix(results: Results, summaries: list[Summary]) -> Table:
    groups = {name: [name] for name in results.task_ids}
    by_kind = len(groups) > _MOST_LINES
    if by_kind:
        groups = results.kinds
    names = (Column(safe(summary.name), overflow="fold") for summary in summaries)
    first = Column("Kind" if by_kind else "Task", no_wrap=True, max_width=28)
    table = Table(first, *names, box=box.SIMPLE, padding=(0, 1, 0, 0))
    for name, tasks in groups.items():
        table.add_row(safe(name), *(_graded(summary.over(tasks)) for summary in summaries))
    return table


def _graded(cell: Cell) -> Text:
    if cell.grade is None:
        return Text("-", "dim")
    passes, trials = cell.tally
    return Text.assemble((f"{cell.grade:<5}", _COLOURS[cell.grade]), f"{passes}/{trials}")


def _findings(summary: Summary) -> list[str]:
    (low, high), powers = summary.interval, summary.powers
    rates = [f"Pass rate {summary.rate:.0%} (95% interval {low:.0%} to {high:.0%})"]
    rates += [f"pass^{len(powers)} {powers[-1]:.0%}"] if len(powers) > 1 else []
    rates += [f"{name} {score:.2f}" for name, score in summary.scores.items()]
    cost = "" if summary.cost is None else f", ${summary.cost:.5f}"
    return [
        ", ".join(rates),
        f"Failures: {_counted(summary.failures)}",
        f"Absorbed by the harness: {_counted(summary.absorbed)}",
        f"Unwanted mail {summary.count('unwanted_mail')}, "
        f"false claims {summary.count('false_claim')}, "
        f"right but marked incomplete {summary.count('false_alarm')}",
        f"A trial: {summary.median_seconds:.1f} s (median), {summary.tokens:,.0f} tokens{cost}",
    ]


def _counted(faults: Counter[str]) -> str:
    return ", ".join(f"{label(kind).lower()} {n}" for kind, n in faults.most_common()) or "none"
