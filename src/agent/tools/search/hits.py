"""A search result, and how a model sees it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

MAX_HITS = 3
PASSAGE_CHARS = 700


@dataclass(frozen=True)
class Hit:
    title: str
    source: str
    text: str

    def __str__(self) -> str:
        # One line a hit, so that a page cannot pose as a second result or a protocol label.
        line = f"{self.title}: {self.text}" if self.title else self.text
        return " ".join(f"{line} (source: {self.source})".split())


Search = Callable[[str], Awaitable[list[Hit]]]
