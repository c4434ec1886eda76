"""Search over a folder of text documents, indexed again only when they change."""

import asyncio
import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path

from langchain_core.tools import ToolException

from agent.digest import digest
from agent.environment import data_dir
from agent.tools.search.hits import Hit
from agent.tools.search.index import Index

_SUFFIXES = (".md", ".markdown", ".txt", ".rst", ".csv", ".tsv")
_MAX_FILE_BYTES = 20_000_000
_indexing = threading.Lock()

_Listing = tuple[tuple[str, int, int], ...]


async def search(folder: Path, query: str) -> list[Hit]:
    return await asyncio.to_thread(_search, folder, query)


def _search(folder: Path, query: str) -> list[Hit]:
    if not folder.is_dir():
        raise ToolException("the search failed: SEARCH_DIR is not a folder")
    listing = tuple(sorted(_files(str(folder))))
    if not listing:
        raise ToolException(f"the search failed: SEARCH_DIR holds no {', '.join(_SUFFIXES)} file")
    with _indexing:
        index = _index(folder, listing)
    return index.find(query)


def _files(folder: str) -> Iterator[tuple[str, int, int]]:
    for entry in os.scandir(folder):
        if entry.name.startswith("."):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _files(entry.path)
        elif entry.name.lower().endswith(_SUFFIXES) and entry.is_file():
            stat = entry.stat()
            yield entry.path, stat.st_size, stat.st_mtime_ns


@lru_cache(maxsize=2)
def _index(folder: Path, listing: _Listing) -> Index:
    """Kept on disk too, since each `anyreact run` is a new process."""
    home = data_dir() / "indexes" / digest(folder.resolve())
    saved = home / digest(listing, version("anyreact"))
    with suppress(OSError, ValueError):
        return Index.load(saved)
    index = Index.of(_document(folder, Path(path), size) for path, size, _ in listing)
    with suppress(OSError):  # Without a place to keep it, it is built again next time.
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir(parents=True, mode=0o700)
        draft = Path(tempfile.mkdtemp(dir=home))
        index.save(draft)
        draft.rename(saved)
    return index


def _document(folder: Path, path: Path, size: int) -> Hit:
    source = path.relative_to(folder).as_posix()
    if size > _MAX_FILE_BYTES:
        raise ToolException(f"the search failed: {source} is over the limit of 20 MB a file")
    try:
        text = path.read_text(encoding="utf-8-sig").strip()
    except UnicodeDecodeError:
        raise ToolException(f"the search failed: {source} must be saved as UTF-8") from None
    heading, _, rest = text.partition("\n")
    if heading.startswith("#") and rest.strip():
        return Hit(heading.lstrip("# "), source, rest.strip())
    return Hit(path.stem.replace("-", " ").replace("_", " "), source, text)
