"""BM25 over some texts that are held in memory."""

import logging
from collections.abc import Sequence

from agent.tools.search.terms import terms


class Ranking:
    def __init__(self, texts: Sequence[str]) -> None:
        import bm25s  # Brings NumPy, which most runs do not need.

        logging.getLogger("bm25s").setLevel(logging.WARNING)  # It sets itself to DEBUG.
        corpus = list(map(terms, texts))
        self._bm25 = bm25s.BM25() if any(corpus) else None
        if self._bm25:
            self._bm25.index(corpus, show_progress=False)

    def best(self, query: str, count: int, share_of_best: float = 0) -> list[int]:
        """The positions of the texts that match, best first."""
        if not self._bm25 or not (wanted := terms(query)):
            return []
        scores = self._bm25.get_scores(wanted)
        best = (-scores).argsort(kind="stable")[:count]
        return [int(i) for i in best if scores[i] > scores[best[0]] * share_of_best]
