"""Reads a spreadsheet's export: a row a task, and a line a list item within a cell."""

import csv
import io
import logging
import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from agent.evals.suites.records import Located, read_text

_TASK = ["id", "kind", "language", "request", "follow_up", "documents", "failing", "web", "context"]
_EXPECT = ["finds", "uses", "admits", "branch", "asks", "rubric"]
_ANSWER = {"answer": "says", "answer_avoids": "avoids", "answer_rivals": "rivals"}
_MAIL = {"mail_to": "to", "mail_says": "says", "mail_avoids": "avoids", "mail_rivals": "rivals"}
COLUMNS = [*_TASK, *_EXPECT, *_ANSWER, *_MAIL]
_EXPECTING = ("answer", "expect", "mail", "email")
_FORMULA_ERRORS = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}
_NAMES = {"failing", "uses", "mail_to"}
_SINGLE = {"id", "kind", "language", "context", "asks", "request", "web", "admits", "branch"}


def table_records(path: Path) -> Iterator[Located]:
    text = read_text(path)
    delimiter, header_row = _find_header(text, path)
    header: list[str] = []
    number = 0
    try:
        for number, cells in enumerate(_rows(text, delimiter, strict=True), 1):
            where = f"{path}, row {number}"
            if number == header_row:
                header = _checked(list(map(_column, cells)), where)
            elif header and any(map(str.strip, cells)) and list(map(_column, cells)) != header:
                yield where, _record(header, cells, where)
    except csv.Error as error:
        raise ValueError(f"{path}, row {number + 1}: {error}; check its quotes.") from None


def _rows(text: str, delimiter: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict)


def _column(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lower())


def _find_header(text: str, path: Path) -> tuple[str, int]:
    """The header is the first row to name `request` among other columns. Titles may precede it."""
    for delimiter in ",;\t|":
        for number, cells in enumerate(_rows(text[:10_000], delimiter), 1):
            if len(cells) > 1 and "request" in map(_column, cells):
                return delimiter, number
    raise ValueError(f"{path} needs a header row with `request` and what to expect, as `answer`.")


def _checked(header: list[str], where: str) -> list[str]:
    for name in filter(None, header):
        if name not in COLUMNS:
            # Ignoring a misspelt expectation would pass trials that should fail.
            if get_close_matches(name, COLUMNS, cutoff=0.75) or name.startswith(_EXPECTING):
                raise ValueError(f"{where}: unknown column {name!r}. Use {', '.join(COLUMNS)}.")
            logging.getLogger(__name__).warning("%s: ignoring the column %r.", where, name)
        elif header.count(name) > 1:
            raise ValueError(f"{where}: the column {name!r} is there twice.")
    return header


def _record(header: list[str], cells: list[str], where: str) -> dict[str, Any]:
    if any(map(str.strip, cells[len(header) :])):
        raise ValueError(f"{where} has more cells than the header: quote any cell with a comma.")
    for name, cell in zip(header, cells, strict=False):
        if name in COLUMNS and cell.strip() in _FORMULA_ERRORS:
            raise ValueError(f"{where}: {name} holds {cell.strip()}, a spreadsheet's error.")
    given: dict[str, Any] = {
        name: _value(name, cell.strip())
        for name, cell in zip(header, cells, strict=False)
        if name in COLUMNS and cell.strip()
    }
    task = {name: given[name] for name in _TASK if name in given}
    if (later := task.pop("follow_up", None)) and "request" in task:
        task["request"] = [task["request"], *later]
    expect = {name: given[name] for name in _EXPECT if name in given}
    for field, columns in (("answer", _ANSWER), ("mails", _MAIL)):
        if part := {key: given[name] for name, key in columns.items() if name in given}:
            expect[field] = part
    return task | {"expect": expect}


def _value(name: str, cell: str) -> str | list[str]:
    if name in _SINGLE:
        return cell
    if name in _NAMES:
        return re.findall(r"[^\s,;]+", cell)
    return [line.strip() for line in cell.split("\n") if line.strip()]
