"""BM25 over the passages of some documents."""

import logging
from collections.abc import Iterable

from agent.tools.search.hits import MAX_HITS, PASSAGE_CHARS, Hit
from agent.tools.splitting import split
from agent.words import terms

# A passage far below the best one shares only common words with the query, and misleads.
_SHARE_OF_BEST = 0.5


class Index:
    def __init__(self, documents: Iterable[Hit]) -> None:
        import bm25s  # Brings NumPy, which a web search should not wait for.

        logging.getLogger("bm25s").setLevel(logging.WARNING)  # It sets itself to DEBUG.
        self._passages = [
            Hit(document.title, document.source, passage)
            for document in documents
            for passage in split(document.text, PASSAGE_CHARS)
        ]
        corpus = [terms(f"{passage.title} {passage.text}") for passage in self._passages]
        self._bm25 = bm25s.BM25() if any(corpus) else None
        if self._bm25:
            self._bm25.index(corpus, show_progress=False)

    def find(self, query: str) -> list[Hit]:
        if not self._bm25 or not (wanted := terms(query)):
            return []
        scores = self._bm25.get_scores(wanted)
        best = (-scores).argsort(kind="stable")[:MAX_HITS]
        floor = scores[best[0]] * _SHARE_OF_BEST
        return [self._passages[i] for i in best if scores[i] > floor]
