"""BM25 over the passages of some documents."""

import json
import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from agent.tools.search.hits import MAX_HITS, PASSAGE_CHARS, Hit
from agent.tools.search.terms import terms
from agent.tools.splitting import split

# A passage far below the best one shares only common words with the query, and misleads.
_SHARE_OF_BEST = 0.5
_PASSAGES = "passages.json"


def _bm25s() -> Any:
    import bm25s  # Brings NumPy, which a web search should not wait for.

    logging.getLogger("bm25s").setLevel(logging.WARNING)  # It sets itself to DEBUG.
    return bm25s


class Index:
    def __init__(self, passages: list[Hit], bm25: Any) -> None:
        self._passages, self._bm25 = passages, bm25

    @classmethod
    def of(cls, documents: Iterable[Hit]) -> "Index":
        passages = [
            Hit(document.title, document.source, passage)
            for document in documents
            for passage in split(document.text, PASSAGE_CHARS)
        ]
        corpus = [terms(f"{passage.title} {passage.text}") for passage in passages]
        bm25 = _bm25s().BM25() if any(corpus) else None
        if bm25:
            bm25.index(corpus, show_progress=False)
        return cls(passages, bm25)

    @classmethod
    def load(cls, folder: Path) -> "Index":
        rows = json.loads((folder / _PASSAGES).read_bytes())
        return cls([Hit(*row) for row in rows], _bm25s().BM25.load(folder, show_progress=False))

    def save(self, folder: Path) -> None:
        if self._bm25:
            self._bm25.save(folder, show_progress=False)
            rows = [(hit.title, hit.source, hit.text) for hit in self._passages]
            (folder / _PASSAGES).write_text(json.dumps(rows))

    def find(self, query: str) -> list[Hit]:
        if not self._bm25 or not (wanted := terms(query)):
            return []
        scores = self._bm25.get_scores(wanted)
        best = (-scores).argsort(kind="stable")[:MAX_HITS]
        floor = scores[best[0]] * _SHARE_OF_BEST
        return [self._passages[i] for i in best if scores[i] > floor]
