"""Addresses within the page. They stay the same when candidates or tasks are added."""

import hashlib
import json
from urllib.parse import urlencode

from agent.evals.statistics import Cell, Summary

BASELINE = "baseline-"


def candidate_id(summary: Summary, side: str = "") -> str:
    identity = json.dumps([*summary.key, summary.rows[0].control])
    return side + hashlib.sha256(identity.encode()).hexdigest()[:8]


def to_trials(summary: Summary, mark: str = "", **filters: str) -> str:
    return _fragment("trials", candidate=candidate_id(summary), **filters, **{"class": mark})


def to_cell(summary: Summary, cell: Cell, side: str = "") -> str:
    """A task's first trial that did not pass, or else its first. It links to the others."""
    row = next((row for row in cell.rows if not row.passed), cell.rows[0])
    candidate = candidate_id(summary, side)
    return _fragment("trial", candidate=candidate, task=row.task, repeat=str(row.repeat))


def _fragment(view: str, **fields: str) -> str:
    given = {name: value for name, value in fields.items() if value}
    return f"#{view}?{urlencode(given, errors='replace')}"
