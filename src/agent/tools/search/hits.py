"""A search result, and how a model sees it."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass

MAX_HITS = 3
PASSAGE_CHARS = 700
SHARE_OF_BEST = 0.5
"""A passage far below the best one shares only common words with the query, and misleads."""


@dataclass(frozen=True)
class Hit:
    title: str
    source: str
    text: str
    place: str = ""
    """The page, slide or sheet."""
    is_table: bool = False

    def __str__(self) -> str:
        # Only a hit's first line starts at the margin, so that a page cannot pose as a second
        # result or a protocol label.
        origin = f"(source: {', '.join(filter(None, [self.source, self.place]))})"
        if self.is_table:
            lines = [f"{self.title}, rows of a table {origin}:", *self.text.splitlines()]
            return "\n  | ".join(" ".join(line.split()) for line in lines)
        line = f"{self.title}: {self.text}" if self.title else self.text
        return " ".join(f"{line} {origin}".split())


class Found(list[Hit]):
    def __init__(self, hits: Iterable[Hit], skipped: Mapping[str, str]) -> None:
        super().__init__(hits)
        self.skipped = dict(skipped)
        """By file, why it could not be searched."""


Search = Callable[[str], Awaitable[list[Hit]]]
