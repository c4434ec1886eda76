"""From a file's bytes to its sections. Kreuzberg reads every format that is not plain text."""

import io
import re
from pathlib import PurePath
from typing import Any

from langchain_core.tools import ToolException

from agent.text_files import decoded
from agent.tools.documents.sections import Section, markdown, separated, table

MAX_BYTES = 50_000_000

_OFFICE = "application/vnd.openxmlformats-officedocument"
MEDIA_TYPES = {
    ".pdf": "application/pdf",
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    ".pptx": f"{_OFFICE}.presentationml.presentation",
    ".xls": "application/vnd.ms-excel",
    ".xlsm": "application/vnd.ms-excel.sheet.macroEnabled.12",
    ".ods": "application/vnd.oasis.opendocument.spreadsheet",
    ".odt": "application/vnd.oasis.opendocument.text",
    ".html": "text/html",
    ".htm": "text/html",
    ".csv": "text/csv",
    ".tsv": "text/tab-separated-values",
    ".md": "text/markdown",
    ".markdown": "text/markdown",
    ".txt": "text/plain",
    ".rst": "text/plain",
    ".json": "application/json",
}
_SHEETS = {".xlsx", ".xls", ".xlsm", ".ods"}
_SLIDE = "ANYREACTSLIDE"
_PICTURE = re.compile(r"!\[([^\]\n]{0,300})\]\([^)\s]*\)")


class Unreadable(ToolException):
    """The message says why, without the file's name."""


def kind_of(name: str, size: int) -> str:
    """The file's suffix, if such a file can be read."""
    if (suffix := PurePath(name).suffix.lower()) not in MEDIA_TYPES:
        raise Unreadable("this type of file is not read")
    if size > MAX_BYTES:
        raise Unreadable(f"it is over the limit of {MAX_BYTES // 1_000_000} MB")
    return suffix


def read(data: bytes, suffix: str) -> list[Section]:
    if suffix in {".csv", ".tsv"}:
        return separated(_text(data)) or []
    if suffix in {".md", ".markdown", ".txt", ".rst", ".json"}:
        text = _text(data)
        # A spreadsheet saves "Unicode text" under this suffix too.
        return (suffix == ".txt" and separated(text, "\t", 0.6)) or markdown(text)
    if MEDIA_TYPES[suffix] == "text/html":
        data = _text(data).encode()
    sections = _by_kreuzberg(data, suffix)
    if suffix == ".pdf" and not sections:
        raise Unreadable("it holds no text, and may be a scan")
    return sections


def _text(data: bytes) -> str:
    if (found := decoded(data)) is None:
        raise Unreadable("it is not text in a known encoding; save it as UTF-8")
    return io.StringIO(str(found), newline=None).read()


def _by_kreuzberg(data: bytes, suffix: str) -> list[Section]:
    import kreuzberg  # Slow to import.

    is_prose = suffix not in {".pdf", *_SHEETS}
    pages = kreuzberg.PageConfig(
        extract_pages=suffix == ".pdf",
        insert_page_markers=suffix == ".pptx",
        marker_format=f"\n\n{_SLIDE}{{page_num}}\n\n",
    )
    config = kreuzberg.ExtractionConfig(
        use_cache=False,  # It would keep the text after the file has gone.
        enable_quality_processing=False,
        output_format="markdown" if is_prose else "plain",
        pages=pages,
    )
    try:
        found: Any = kreuzberg.extract_bytes_sync(data, MEDIA_TYPES[suffix], config)
    except kreuzberg.KreuzbergError, OSError, RuntimeError, ValueError:
        raise Unreadable("it is damaged, or locked with a password") from None
    if suffix in _SHEETS:
        names = found.metadata.get("sheet_names") or []
        places = {number: f"sheet {name}" for number, name in enumerate(names, 1)}
        tables = ((one.cells, places.get(one.page_number, "")) for one in found.tables)
        return [part for cells, place in tables for part in table(_dates(cells), place, ".")]
    if suffix == ".pdf":
        return _pages(found)
    before, *slides = re.split(rf"{_SLIDE}(\d+)", _PICTURE.sub(r"\1", found.content))
    numbered = zip(slides[::2], slides[1::2], strict=True)
    return [*markdown(before), *(s for n, text in numbered for s in markdown(text, f"slide {n}"))]


def _pages(found: Any) -> list[Section]:
    sections = []
    for page in found.pages or []:
        place, text = f"page {page['page_number']}", page["content"].replace("\r\n", "\n").strip()
        sections += [Section(place, text)] if text else []
    return sections


def _dates(cells: list[list[str]]) -> list[list[str]]:
    return [[cell.removesuffix(" 00:00:00") for cell in row] for row in cells]
