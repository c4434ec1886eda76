"""Runs a model's SQL over a document's tables, on DuckDB, with nothing else within reach."""

import threading
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import duckdb
from langchain_core.tools import ToolException

from agent.prompts import tools as say
from agent.tools.documents.columns import Column, columns
from agent.tools.documents.sections import Section

MAX_ROWS, MAX_SECONDS = 100, 20
_SAMPLE_ROWS = 3
_SEALED: dict[str, Any] = {
    "enable_external_access": False,
    "autoload_known_extensions": False,
    "autoinstall_known_extensions": False,
    "python_enable_replacements": False,
    "temp_directory": "",
    "memory_limit": "1GB",
    "threads": 1,
    "lock_configuration": True,
}


def query(tables: Sequence[Section], sql: str, alias: str) -> str:
    """With no SQL, each table's columns and totals. A lone table is also known by `alias`."""
    with duckdb.connect(config=_SEALED) as database:
        outlines, notes, sums = [], [], []
        for number, table in enumerate(tables, 1):
            name = "data" if number == 1 else f"data{number}"
            typed, totals = columns(table)
            _load(database, name, typed)
            outlines.append(_outline(name, table.place, typed))
            notes.append([f"{one.name}: {one.note}" for one in typed if one.note])
            notes[-1] += [say.TOTAL_LEFT_OUT.format(row=" | ".join(row)) for row in totals[:3]]
            sums.append([] if sql else _summary(database, name, typed))
        if not sql:
            parts = zip(outlines, sums, notes, strict=True)
            return "\n\n".join("\n".join([head, *lines, *more]) for head, lines, more in parts)
        if len(tables) == 1 and alias.lower() not in {"", "data"}:
            database.execute(f"CREATE VIEW {_quoted(alias)} AS FROM data")
        remarks = [note for listed in notes for note in listed]
        try:
            return "\n".join([_run(database, sql), *outlines * (len(tables) > 1), *remarks])
        except duckdb.Error as error:
            reason = str(error).partition("\n")[0][:300]
            raise ToolException("\n".join([reason, *outlines, *remarks])) from None


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _load(database: Any, name: str, typed: list[Column]) -> None:
    # One text a column, since DuckDB takes Python values one by one, and slowly. No cell has a
    # line break.
    fields = ", ".join(
        f"nullif(unnest(string_split(?, chr(10))), '')::{one.kind} AS {_quoted(one.name)}"
        for one in typed
    )
    limit = len(typed[0].values)
    texts = ["\n".join(one.values) for one in typed]
    database.execute(f"CREATE TABLE {name} AS SELECT {fields} LIMIT {limit}", texts)


def _outline(name: str, place: str, typed: list[Column]) -> str:
    fields = ", ".join(f"{_quoted(one.name)} {one.kind.partition('(')[0]}" for one in typed)
    return f"Table {name}{f' ({place})' if place else ''}, {len(typed[0].values)} rows: {fields}"


def _summary(database: Any, name: str, typed: list[Column]) -> list[str]:
    lines = [_row(row) for row in database.execute(f"FROM {name} LIMIT {_SAMPLE_ROWS}").fetchall()]
    lines += ["..."] * (len(typed[0].values) > _SAMPLE_ROWS)
    for one in (one for one in typed if one.is_number):
        (total,) = database.execute(f"SELECT sum({_quoted(one.name)}) FROM {name}").fetchone()
        lines.append(say.COLUMN_TOTAL.format(column=one.name, total=_row([total])))
    return lines


def _run(database: Any, sql: str) -> str:
    statements = database.extract_statements(sql)
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise duckdb.Error("Give one SELECT statement.")
    timer = threading.Timer(MAX_SECONDS, database.interrupt)
    timer.start()
    try:
        result = database.execute(sql)
        rows = result.fetchmany(MAX_ROWS + 1)
    finally:
        timer.cancel()
    lines = [_row([column[0] for column in result.description]), *map(_row, rows[:MAX_ROWS])]
    more = [say.MORE_ROWS.format(count=MAX_ROWS)] * (len(rows) > MAX_ROWS)
    return "\n".join([*lines, *more] if rows else [*lines, say.NO_ROWS])


def _row(values: Sequence[Any]) -> str:
    def shown(value: Any) -> str:
        if isinstance(value, float):  # Beyond this, a quotient's digits are rounding error.
            value = Decimal(f"{value:.15g}")
        return (
            f"{value:f}" if isinstance(value, Decimal) else "NULL" if value is None else str(value)
        )

    return " | ".join(map(shown, values))
