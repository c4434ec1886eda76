"""A folder's passages in SQLite, where one file can be replaced without the others."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path

from agent.tools.documents.listing import File
from agent.tools.search.hits import MAX_HITS, SHARE_OF_BEST, Hit
from agent.tools.search.terms import terms

_SCHEMA = """
PRAGMA secure_delete = ON;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS files (source PRIMARY KEY, size, changed, problem, first, last);
CREATE VIRTUAL TABLE IF NOT EXISTS passages USING fts5(
    terms, title UNINDEXED, source UNINDEXED, text UNINDEXED, place UNINDEXED, is_table UNINDEXED,
    tokenize = ascii
);
"""
_MAX_TERMS = 64


class Index:
    def __init__(self, path: Path) -> None:
        self.database = sqlite3.connect(path, timeout=60)
        self.database.executescript(_SCHEMA)

    def close(self) -> None:
        self.database.close()

    def versions(self) -> dict[str, tuple[int, int]]:
        rows = self.database.execute("SELECT source, size, changed FROM files")
        return {source: (size, changed) for source, size, changed in rows}

    def problems(self) -> dict[str, str]:
        return dict(self.database.execute("SELECT source, problem FROM files WHERE problem != ''"))

    def put(self, file: File, passages: Iterable[Hit], problem: str) -> None:
        self._drop(file.source)
        latest = self.database.execute("SELECT rowid FROM passages ORDER BY rowid DESC LIMIT 1")
        first = (latest.fetchone() or (0,))[0] + 1
        rows = [
            (number, _searched(hit), hit.title, hit.source, hit.text, hit.place, hit.is_table)
            for number, hit in enumerate(passages, first)
        ]
        self.database.executemany(
            "INSERT INTO passages (rowid, terms, title, source, text, place, is_table) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            rows,
        )
        entry = file.source, file.size, file.changed, problem, first, first + len(rows) - 1
        self.database.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?)", entry)

    def remove(self, sources: Iterable[str]) -> None:
        for source in sources:
            self._drop(source)
        # Until its segments are merged, the index keeps the words of what was deleted.
        self.database.execute("INSERT INTO passages (passages) VALUES ('optimize')")

    def _drop(self, source: str) -> None:
        spans = self.database.execute("SELECT first, last FROM files WHERE source = ?", [source])
        if span := spans.fetchone():
            self.database.execute("DELETE FROM passages WHERE rowid BETWEEN ? AND ?", span)
            self.database.execute("DELETE FROM files WHERE source = ?", [source])

    def find(self, query: str) -> list[Hit]:
        if not (wanted := list(dict.fromkeys(terms(query)))[:_MAX_TERMS]):
            return []
        rows = self.database.execute(
            "SELECT -rank, title, source, text, place, is_table FROM passages "
            "WHERE passages MATCH ? ORDER BY rank LIMIT ?",
            [" OR ".join(f'"{term}"' for term in wanted), MAX_HITS],
        ).fetchall()
        return [Hit(*hit) for score, *hit in rows if score > rows[0][0] * SHARE_OF_BEST]


def _searched(hit: Hit) -> str:
    """With the file's name, by which people ask for a document."""
    sheet = hit.place.removeprefix("sheet ") if hit.is_table else ""
    return " ".join(terms(f"{hit.source} {hit.title} {sheet} {hit.text}"))
