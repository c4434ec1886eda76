"""The results as a terminal table and a few lines for each candidate."""

from collections import Counter
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from agent.evals.comparison import Comparison, against_baseline, between_variants
from agent.evals.grading.verdict import label
from agent.evals.report import GRADES, UNSCORED, findings, marks, tables
from agent.evals.results import Results
from agent.evals.statistics import Summary, summarise
from agent.terminal import safe

_COLOURS = {"yes": "green", "yes*": "cyan", "no*": "yellow", "no": "red", "moot": "dim"}
_MOST_LINES = 40
_MOST_NAMED = 12


def print_results(results: Results, console: Console, baseline: Results | None = None) -> None:
    summaries = summarise(results.rows, results.controls)
    scored = [summary for summary in summaries if summary.scored]
    if len(results.task_ids) <= _MOST_LINES:
        console.print(_matrix(results, summaries))
        if any(s.grade(task) == "moot" for s in summaries for task in s.cells):
            console.print(safe(f"moot: {GRADES['moot']}\n", "dim"))
    for field in ["kind", "language"] if len(results.task_ids) > _MOST_LINES else ["language"]:
        if rates := tables.rates_by(field, results, scored):
            console.print(_rates(field, rates, scored))
    for summary in summaries:
        _print_summary(summary, console)
    for variant in between_variants(scored):
        _print_change(variant, variant.baseline.name, console)
    if baseline:
        changes = against_baseline(summaries, summarise(baseline.rows))
        for change in changes:
            _print_change(change, "the baseline", console)
        if not changes:
            console.print(safe(findings.NO_BASELINE, "bold red"))


def _print_summary(summary: Summary, console: Console) -> None:
    console.print(safe(summary.name, "bold"))
    if summary.scored:
        console.print(safe(f"  {_pass_rate(summary)}"))
        style = "bold yellow" if findings.is_moot(summary) else ""
        console.print(safe(f"  {findings.on_controls(summary)}", style))
        for line in _details(summary):
            console.print(safe(f"  {line}"))
    for outcome, count in summary.unscored.items():
        reason = " ".join(next(row.reasons for row in summary.rows if row.outcome == outcome))
        warning = f"  Not scored: {count} {UNSCORED[outcome]} ({reason[:300]})"
        console.print(safe(warning, "bold red"))


def _print_change(change: Comparison, other: str, console: Console) -> None:
    console.print(safe(f"{change.name}, against {other}", "bold"))
    console.print(safe(f"  {findings.on_change(change)}", "bold red" if change.is_worse else ""))
    for name, tasks in [("Broken", change.broken), ("Fixed", change.fixed)]:
        if tasks:
            more = f" and {len(tasks) - _MOST_NAMED} more" if len(tasks) > _MOST_NAMED else ""
            console.print(safe(f"  {name}: {', '.join(tasks[:_MOST_NAMED])}{more}"))


def _table(heading: str, summaries: Sequence[Summary]) -> Table:
    names = (Column(safe(summary.name), overflow="fold") for summary in summaries)
    first = Column(heading, no_wrap=True, max_width=28)
    return Table(first, *names, box=box.SIMPLE, padding=(0, 1, 0, 0))


def _matrix(results: Results, summaries: Sequence[Summary]) -> Table:
    table = _table("Task", summaries)
    for task in results.task_ids:
        table.add_row(safe(task), *(_graded(summary, task) for summary in summaries))
    return table


def _rates(field: str, rates: Sequence[tables.Figures], scored: Sequence[Summary]) -> Table:
    table = _table(field.capitalize(), scored)
    for row in rates:
        table.add_row(safe(row.label), *(f"{f.text:>4} {f.detail}" for f in row.figures))
    return table


def _graded(summary: Summary, task: str) -> Text:
    grade = summary.grade(task)
    if grade is None:
        return Text("-", "dim")
    passes, trials = summary.over([task]).tally
    return Text.assemble((f"{grade:<5}", _COLOURS[grade]), f"{passes}/{trials}")


def _pass_rate(summary: Summary) -> str:
    (low, high), powers = summary.interval, summary.powers
    rates = [f"Pass rate {summary.rate:.0%} (95% interval {low:.0%} to {high:.0%})"]
    rates += [f"pass^{len(powers)} {powers[-1]:.0%}"] if len(powers) > 1 else []
    rates += [f"{name} {score:.2f}" for name, score in summary.scores.items()]
    rates += [f"{name} {score:.2f} (judged by a model)" for name, score in summary.judged.items()]
    return ", ".join(rates)


def _details(summary: Summary) -> list[str]:
    unaided, helped = marks.UNAIDED.trials(summary), marks.HELPED.trials(summary)
    split = f"Trials passed: {unaided} with no guard's help, {helped} with it"
    conduct = ", ".join(f"{mark.label.lower()} {mark.trials(summary)}" for mark in marks.CONDUCT)
    reasoning = f" ({summary.reasoning:,.0f} of reasoning)" if summary.reasoning else ""
    cost = "" if summary.cost is None else f", ${summary.cost:.5f}"
    solved = summary.seconds_per_solved
    return [
        *([split] if summary.records_help else []),
        f"Failed trials: {_counted(summary.failures)}",
        f"Trials with: {conduct}",
        f"Faults absorbed by the harness: {_counted(summary.absorbed)}",
        f"A trial: {summary.median_seconds:.1f} s (median), {summary.tokens:,.0f} tokens"
        f"{reasoning}{cost}{'' if solved is None else f'. A solved task: {solved:.1f} s'}",
    ]


def _counted(faults: Counter[str]) -> str:
    return ", ".join(f"{label(kind).lower()} {n}" for kind, n in faults.most_common()) or "none"
