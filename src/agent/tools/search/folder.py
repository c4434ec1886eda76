"""Search over a folder of documents. Only the files that have changed are read again."""

import asyncio
import math
import shutil
import sqlite3
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath

from filelock import FileLock
from langchain_core.tools import ToolException

from agent.digest import digest
from agent.environment import data_dir
from agent.tools.documents import listing
from agent.tools.documents.library import read_file
from agent.tools.documents.listing import File
from agent.tools.documents.reading import Unreadable
from agent.tools.search.hits import PASSAGE_CHARS, Found, Hit
from agent.tools.search.index import Index

_FILE = "passages-2.sqlite"  # Its number goes up whenever files come to be read differently.
_PROGRESS_SECONDS = 2

# By index. Threads wait here, since the lock between processes is only polled.
_turns: dict[Path, threading.Lock] = {}
_scans_begun: dict[Path, float] = {}


async def search(folder: Path, query: str) -> Found:
    return await asyncio.to_thread(_search, folder, query, time.perf_counter())


def _search(folder: Path, query: str, asked: float) -> Found:
    with current_index(folder, asked) as index:
        hits, skipped = index.find(query), index.problems()
        if not hits and not skipped and not index.versions():
            raise ToolException("the search failed: SEARCH_DIR is empty")
        return Found(hits, skipped)


@contextmanager
def current_index(folder: Path, asked: float = math.inf) -> Iterator[Index]:
    """Kept on disk, since each `anyreact run` is a new process."""
    home = data_dir() / "indexes" / digest(folder.resolve())
    home.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with _turns.setdefault(home, threading.Lock()), FileLock(f"{home}.lock"):
        if not (home / _FILE).exists():
            shutil.rmtree(home, ignore_errors=True)
            home.mkdir(mode=0o700)
            _scans_begun.pop(home, None)
        try:
            with closing(Index(home / _FILE)) as index:
                # Searches that waited together share a scan, if it began after they were asked.
                if _scans_begun.get(home, -math.inf) <= asked:
                    begun = time.perf_counter()
                    _update(index, listing.files(folder))
                    _scans_begun[home] = begun
                yield index
        except sqlite3.DatabaseError as error:
            shutil.rmtree(home, ignore_errors=True)
            raise ToolException(
                f"the search failed: its index broke ({error}). Try again"
            ) from None


def _update(index: Index, files: dict[str, File]) -> None:
    known = index.versions()
    if gone := known.keys() - files.keys():
        index.remove(gone)
    due = [file for file in files.values() if known.get(file.source) != (file.size, file.changed)]
    told = time.monotonic()
    for count, file in enumerate(due):
        if time.monotonic() - told > _PROGRESS_SECONDS:
            index.database.commit()  # So that an interrupted indexing goes on from here.
            print(f"Indexing documents: {count:,} of {len(due):,}", file=sys.stderr)
            told = time.monotonic()
        try:
            index.put(file, list(_passages(file)), "")
        except Unreadable as why:
            index.put(file, [], str(why))
    index.database.commit()


def _passages(file: File) -> Iterator[Hit]:
    sections = list(read_file(file))
    title = PurePosixPath(file.source).stem.replace("-", " ").replace("_", " ")
    heading, _, rest = (sections[0].text if sections else "").partition("\n")
    if heading.startswith("#") and (rest.strip() or sections[1:]):
        title, sections[0] = heading.lstrip("# "), replace(sections[0], text=rest.strip())
    for section in sections:
        for piece in section.pieces(PASSAGE_CHARS):
            yield Hit(title, file.source, piece, section.place, bool(section.header))
