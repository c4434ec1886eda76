"""The results as one HTML page that needs no network."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from agent.evals.comparison import against_baseline, between_variants
from agent.evals.grading.verdict import label
from agent.evals.report import GRADES, UNSCORED, findings, links, marks, tables
from agent.evals.report.trials import Trials, labels
from agent.evals.results import Results
from agent.evals.statistics import summarise

_COLOURS = ["#3358d4", "#d6690f", "#0d8a7c", "#9a4bc4", "#c9356f", "#64748b", "#8a7a12", "#1592c7"]


def write_page(results: Results, title: str, baseline: Results | None = None) -> Path:
    summaries = summarise(results.rows, results.controls)
    scored = [summary for summary in summaries if summary.scored]
    changes = against_baseline(summaries, summarise(baseline.rows)) if baseline else None
    failures, absorbed = marks.failures(scored), marks.absorbed(scored)
    classes = [*failures, *marks.CONDUCT, *absorbed, marks.UNAIDED, marks.HELPED]
    classes += [marks.BEYOND_CONTROLS] if results.controls else []

    trials = Trials(results.tasks, classes)
    for summary in summaries:
        trials.add_candidate(summary)
    for summary in summaries:
        trials.add_controls(summary)
    for comparison in changes or []:
        trials.add_baseline(comparison)

    template = _environment().get_template("page.html")
    page = template.render(
        title=title,
        results=results,
        summaries=summaries,
        scored=scored,
        colours={s.name: _COLOURS[i % len(_COLOURS)] for i, s in enumerate(summaries)},
        date=max((row.finished[:10] for row in results.rows), default=""),
        variants=between_variants(scored),
        changes=changes,
        failures=failures,
        absorbed=absorbed,
        filters=_filters(results, classes),
        trials=trials,
    )
    path = results.folder / "report.html"
    path.write_text(page, encoding="utf-8", errors="backslashreplace")
    return path


def _filters(results: Results, classes: list[marks.Mark]) -> dict[str, dict[str, str]]:
    """Each filter's choices: the value in a link, and the words shown."""
    tasks = [labels(results.tasks.get(task)) for task in results.task_ids]
    return {
        "outcome": {outcome: label(outcome) for outcome in ["passed", "failed", *UNSCORED]},
        "class": {mark.name: mark.label for mark in classes},
        **{field: {task[field]: task[field] for task in tasks} for field in ["kind", "language"]},
    }


def _environment() -> Environment:
    pages = Environment(
        loader=PackageLoader("agent.evals.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(
        percent="{:.0%}".format,
        width="{:.2%}".format,
        thousands="{:,.0f}".format,
        label=label,
        counted=findings.counted,
    )
    pages.globals.update(
        findings=findings, links=links, marks=marks, tables=tables, grades=GRADES, unscored=UNSCORED
    )
    return pages
