"""The results as one HTML page that needs no network."""

import json
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from agent.evals.grading.verdict import FAILURES, label
from agent.evals.report import GRADES, UNSCORED
from agent.evals.results import Results, Row
from agent.evals.statistics import Summary, summarise

_COLOURS = ["#3358d4", "#d6690f", "#0d8a7c", "#9a4bc4", "#c9356f", "#64748b", "#8a7a12", "#1592c7"]
_SHOWN_CHARS = 4000


def write_page(results: Results, title: str, baseline: Results | None = None) -> Path:
    pages = Environment(
        loader=PackageLoader("agent.evals.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["percent"] = "{:.0%}".format
    pages.filters["width"] = "{:.2%}".format
    pages.filters["thousands"] = "{:,.0f}".format
    pages.filters["label"] = label
    summaries = summarise(results.rows)
    page = pages.get_template("page.html").render(
        title=title,
        results=results,
        summaries=summaries,
        scored=[summary for summary in summaries if summary.scored],
        colours={s.name: _COLOURS[i % len(_COLOURS)] for i, s in enumerate(summaries)},
        failures=[kind for kind in FAILURES if any(s.failures[kind] for s in summaries)],
        absorbed=sorted({kind for summary in summaries for kind in summary.absorbed}),
        date=max((row.finished[:10] for row in results.rows), default=""),
        grades=GRADES,
        unscored=UNSCORED,
        transcripts=_transcripts(results, summaries),
    )
    path = results.folder / "report.html"
    path.write_text(page, encoding="utf-8", errors="backslashreplace")
    return path


def _transcripts(results: Results, summaries: list[Summary]) -> str:
    """JSON that the page parses at the first click, so that its size does not delay the opening."""
    tasks = results.task_ids
    data = {
        "tasks": tasks,
        "models": [summary.name for summary in summaries],
        "expect": [results.tasks[t].expect.plain() if t in results.tasks else {} for t in tasks],
        "trials": [[list(map(_trial, s.over([t]).rows)) for s in summaries] for t in tasks],
    }
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _trial(row: Row) -> dict[str, Any]:
    usage = row.transcript.usage
    return {
        "outcome": row.outcome,
        "verdict": label(row.failure or row.outcome),
        "reasons": row.reasons,
        "absorbed": list(map(label, row.transcript.absorbed)),
        "seconds": row.transcript.seconds,
        "tokens": usage.input_tokens + usage.output_tokens,
        "turns": [
            {
                "request": turn.request,
                "steps": [
                    [step.thought, step.tool, step.args, _clipped(step.result), step.ok]
                    for step in turn.steps
                ],
                "answer": turn.answer,
                "status": turn.status,
                "replies": turn.replies,
            }
            for turn in row.transcript.turns
        ],
    }


def _clipped(text: str | None) -> str | None:
    if text is None or len(text) <= _SHOWN_CHARS:
        return text
    return f"{text[:_SHOWN_CHARS]}… (the rest is in results.jsonl)"
