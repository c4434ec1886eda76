"""Reads a table's columns as numbers, dates or text. What is ambiguous stays text, with a note."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from agent.prompts import tools as say
from agent.tools.documents.sections import Row, Section

_UNIT = r"[A-Z]{0,2}[$€£¥￥₹₩%元]|(?<![A-Za-z])[A-Z]{3}(?![A-Za-z-])"
_NUMBER = re.compile(
    rf"(?P<open>[-−+(])? ?(?P<before>{_UNIT})? ?(?P<sign>[-−(])? ?"
    r"(?P<digits>(?:\d[\d.,'’ ]*)?\d|[.,]\d+)(?P<power>[eE][-+]?\d\d?)?"
    rf" ?(?P<after>{_UNIT})? ?(?P<close>[-)])?"
)
_FORMS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{other}'’ ]\d{{2,3}})*[{other}'’ ]\d{{3}})(?:[{mark}]\d+)?"
    )
    for mark, other in (".,", ",.")
}
_ISO_DATE = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)")
_LOCAL_DATE = re.compile(r"(\d\d?)([./-])(\d\d?)[./-](\d{4})")
_MAX_SCALE = 15


@dataclass(frozen=True)
class Column:
    name: str
    kind: str
    """As SQL names it."""
    values: Sequence[str]
    """In the form that SQL reads. Empty stands for none."""
    note: str = ""

    @property
    def is_number(self) -> bool:
        return self.kind.startswith("DECIMAL")


def columns(table: Section) -> tuple[list[Column], list[Row]]:
    """And the rows that are left out, because they only add up those above them."""
    names: list[str] = []
    for number, name in enumerate(table.header, 1):
        is_usable = name and name.casefold() not in map(str.casefold, names)
        names.append(name if is_usable else f"{name or 'column'} {number}")
    cells = [[row[index] for row in table.rows] for index in range(len(names))]
    found = [[_NUMBER.fullmatch(cell) for cell in column] for column in cells]
    marks = list(map(_possible_marks, found))
    shown = {only for one in marks if len(one) == 1 for only in one}
    usual = shown.pop() if len(shown) == 1 and not table.decimal_mark else table.decimal_mark
    typed = [_column(*one, usual) for one in zip(names, cells, found, marks, strict=True)]
    if not (totals := _totals(typed, table.rows)):
        return typed, []
    rest = [row for index, row in enumerate(table.rows) if index not in totals]
    kept = Section(header=names, rows=rest, decimal_mark=usual)
    return columns(kept)[0], [table.rows[index] for index in sorted(totals)]


def _possible_marks(found: Sequence[re.Match[str] | None]) -> str:
    written = {one["digits"] for one in found if one}
    return "".join(mark for mark, form in _FORMS.items() if all(map(form.fullmatch, written)))


def _column(
    name: str, cells: list[str], found: list[re.Match[str] | None], marks: str, usual: str
) -> Column:
    numbers = [one for one in found if one]
    others = [cell for cell, one in zip(cells, found, strict=True) if cell and not one]
    if dated := _dates(name, cells):
        return dated
    is_code = any(re.fullmatch(r"0\d+|\d{21,}", one["digits"]) for one in numbers)
    if not numbers or len(others) > len(numbers) or is_code:
        return Column(name, "TEXT", cells)
    units = {unit for one in numbers for unit in (one["before"], one["after"]) if unit}
    if len(units) > 1:
        return Column(name, "TEXT", cells, say.MIXED_UNITS.format(units=", ".join(sorted(units))))
    parted = next((one[0] for one in numbers if re.search("[.,]", one["digits"])), "")
    mark = marks if len(marks) == 1 else usual if parted else "."
    doubtful = next((cell for cell in others if re.search(r"\d|^#", cell)), "")
    if doubtful or not marks or not mark:
        return Column(name, "TEXT", cells, say.UNCLEAR_NUMBER.format(value=doubtful or parted))
    values = [_plain(one, mark) if one else "" for one in found]
    scale = min(max(len(value.partition(".")[2]) for value in values), _MAX_SCALE)
    notes = [f"in {unit}" for unit in units]
    notes += [say.NO_NUMBER.format(count=len(others), value=others[0])] if others else []
    return Column(name, f"DECIMAL(38, {scale})", values, "; ".join(notes))


def _plain(number: re.Match[str], mark: str) -> str:
    digits = re.sub(rf"[^\d{mark}]", "", number["digits"]).replace(",", ".")
    if number["power"]:
        digits = f"{Decimal(digits + number['power']):f}"
    is_negative = {number["open"], number["sign"], number["close"]} & set("-−(")
    return f"-{digits}" if is_negative else digits


def _dates(name: str, cells: list[str]) -> Column | None:
    written = set(filter(None, cells))
    if written and all(map(_ISO_DATE.fullmatch, written)):
        orders = ["ymd"]
    elif written and all(map(_LOCAL_DATE.fullmatch, written)):
        orders = ["dmy"] if "." in min(written) else ["dmy", "mdy"]
    else:
        return None
    readings = [reading for order in orders if (reading := _read_dates(written, order))]
    if not readings or readings[0] != readings[-1]:
        return Column(name, "TEXT", cells, say.UNCLEAR_DATE.format(value=min(written)))
    return Column(name, "DATE", [readings[0].get(cell, "") for cell in cells])


def _read_dates(written: set[str], order: str) -> dict[str, str] | None:
    def read(text: str) -> str:
        parts = dict(zip(order, map(int, re.split(r"\D", text)), strict=True))
        return str(date(parts["y"], parts["m"], parts["d"]))

    try:
        return {text: read(text) for text in written}
    except ValueError:
        return None


def _totals(typed: list[Column], rows: list[Row]) -> set[int]:
    """A total has gaps where the rows above it have none, or stands last, and equals their sum."""
    totals: set[int] = set()
    filled = [sum(map(bool, row)) for row in rows]
    is_labelled = any(not column.is_number for column in typed)
    for column in (column for column in typed if column.is_number):
        whole = part = Decimal(0)
        count, fullest = 0, 0
        for index, written in enumerate(column.values):
            value = Decimal(written or 0)
            is_last = index == len(rows) - 1 and is_labelled and count > 2 and value == whole
            is_apart = filled[index] < fullest or is_last
            if value and count > 1 and is_apart and value in {whole, part}:
                totals.add(index)
                part = Decimal(0)
            else:
                whole, part, count = whole + value, part + value, count + bool(value)
                fullest = filled[index]
    return totals
