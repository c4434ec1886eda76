"""A document is a list of sections. A table keeps its header wherever it is cut."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from agent.tools.splitting import split

Row = list[str]

_SEPARATORS = "\t;,|"
_SAMPLE_ROWS = 200
_FENCED = re.compile(r"```\w* *\n(.*\n)```", re.S)
_PIPE_TABLE = re.compile(r"^(\|.*\|) *\n\|[-:| ]+\| *\n((?:\|.*(?:\n|\Z))*)", re.M)

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Section:
    place: str = ""
    """Such as `page 3` or `sheet Invoices`."""
    text: str = ""
    header: Row = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    decimal_mark: str = ""
    """In a table's numbers, where the file's kind settles it."""

    def pieces(self, size: int, measure: Callable[[str], int] = len) -> Iterator[str]:
        if not self.header:
            yield from split(self.text, size, measure)
            return
        head = _line(self.header)
        room = max(size - measure(head), size // 2)
        lines: list[str] = []
        used = 0
        for row in self.rows:
            for line in split(_line(row), room, measure):
                if lines and used + measure(line) > room:
                    yield "\n".join([head, *lines])
                    lines, used = [], 0
                lines.append(line)
                used += measure(line) + 1
        yield "\n".join([head, *lines])


def _line(row: Row) -> str:
    return " | ".join(cell.replace("|", "\\|") for cell in row)


def table(cells: Iterable[Iterable[str]], place: str = "", decimal_mark: str = "") -> list[Section]:
    """A title above the header becomes prose, and empty rows and columns go."""
    rows = [[" ".join(cell.split()) for cell in row] for row in cells]
    if not (rows := [row for row in rows if any(row)]):
        return []
    filled = [sum(map(bool, row)) for row in rows[:_SAMPLE_ROWS]]
    usual = max(Counter(filled).items(), key=lambda pair: pair[0] * pair[1])[0]
    start = next(index for index, count in enumerate(filled) if count >= usual - (usual > 3))
    title = "\n".join(" ".join(filter(None, row)) for row in rows[:start])
    used = sorted({index for row in rows[start:] for index, cell in enumerate(row) if cell})
    header, *body = ([row[i] if i < len(row) else "" for i in used] for row in rows[start:])
    body = [row for row in body if row != header]
    whole = Section(place, header=header, rows=body, decimal_mark=decimal_mark)
    return [Section(place, title), whole] if title else [whole]


def separated(text: str, among: str = _SEPARATORS, least_share: float = 0) -> list[Section] | None:
    """The table in delimited text, by the separator that gives most rows the same width."""
    if fenced := _FENCED.fullmatch(text.strip()):  # As it is copied from a chat.
        text = fenced[1]
    if stated := re.match(r'"?sep=(.)"?\n', text):
        among, text = stated[1], text[stated.end() :]

    def rows(separator: str) -> Iterator[Row]:
        return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)

    def share(separator: str) -> float:
        widths = Counter(len(row) for row in islice(rows(separator), _SAMPLE_ROWS) if any(row))
        agreeing = max((count for width, count in widths.items() if width > 1), default=0)
        return agreeing / max(widths.total(), 2)

    best = max(among, key=share)
    if share(best) < least_share:
        return None
    return table(rows(best), decimal_mark="." if best == "," and share(best) else "")


def markdown(text: str, place: str = "") -> list[Section]:
    sections, at = [], 0
    for found in _PIPE_TABLE.finditer(text):
        lines = [found[1], *found[2].splitlines()]
        cells = (re.split(r"(?<!\\)\|", line.strip())[1:] for line in lines)
        sections.append(Section(place, text[at : found.start()].strip()))
        sections += table(([re.sub(r"\\(\W)", r"\1", c) for c in row] for row in cells), place)
        at = found.end()
    sections.append(Section(place, text[at:].strip()))
    return [section for section in sections if section.text or section.header]
