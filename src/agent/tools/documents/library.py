"""The sources that one run may open."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePosixPath

from langchain_core.tools import ToolException

from agent.tools.documents import fetching, listing
from agent.tools.documents.listing import File
from agent.tools.documents.reading import Unreadable, kind_of, read
from agent.tools.documents.sections import Section
from agent.tools.search.hits import Hit

_PLACE = re.compile(r"(.+?)(?:, *|#| \()((?:page|slide|sheet)[ =].+?)\)?", re.I)
_URL = re.compile(r"""[^\s<>"“”「」，。；、（）]+""")


@dataclass(frozen=True)
class Library:
    folder: Path | None = None
    texts: Sequence[Hit] = ()
    """A closed world's documents."""
    may_fetch: Callable[[str], bool] = lambda url: False
    resolver: fetching.Resolver = fetching.resolve

    async def open(self, source: str) -> tuple[list[Section], str]:
        """The sections, and the place within them that the source names, if it names one."""
        source = source.strip().removeprefix("source:").strip()
        if given := [
            Section(text=one.text) for one in self.texts if source in {one.source, one.title}
        ]:
            return given, ""
        if re.match(r"[a-z][a-z\d+.-]*://|www\.", source, re.I):
            return await self._page(source), ""
        return await asyncio.to_thread(self._file, source)

    async def _page(self, url: str) -> list[Section]:
        # An address that the model composed could carry private text away in its query.
        if not self.may_fetch(url):
            raise ToolException("only a page that a search returned or the user named can be read")
        page = await fetching.fetch(url if "://" in url else f"https://{url}", self.resolver)
        return await asyncio.to_thread(read, *page)

    def _file(self, source: str) -> tuple[list[Section], str]:
        split = _PLACE.fullmatch(source)
        is_placed = split and not PurePosixPath(source).suffix[1:].isalpha()
        name, place = (
            (split[1], split[2].replace("=", " ", 1)) if split and is_placed else (source, "")
        )
        file = self.find(name)
        try:
            sections = _cached(file)
        except Unreadable as why:
            raise ToolException(f"{file.source} cannot be read: {why}") from None
        places = {section.place.casefold(): section.place for section in sections}
        if place and place.casefold() not in places:
            raise ToolException(f"{file.source} has nothing at {place}")
        return sections, places[place.casefold()] if place else ""

    def find(self, source: str) -> File:
        if self.folder is None:
            raise ToolException(f"there is no file {source!r:.200}: no folder of documents is set")
        return listing.find(self.folder, source)


def read_file(file: File) -> list[Section]:
    if file.problem:
        raise Unreadable(file.problem)
    suffix = kind_of(file.source, file.size)
    try:
        return read(Path(file.path).read_bytes(), suffix)
    except OSError as error:
        raise Unreadable(str(error.strerror)) from None


_cached = lru_cache(maxsize=2)(read_file)  # A long document is read part after part.


def is_among(url: str, written: str, found: Sequence[str]) -> bool:
    """Whether the user wrote this very address, or a search returned it."""

    def bare(address: str) -> str:
        return re.sub(r"^https?://", "", address.partition("#")[0]).rstrip("/")

    tokens = [re.sub(r"^.*?(?=https?://)", "", token) for token in _URL.findall(written)]
    tokens += [token.lstrip("([").rstrip(".,;:!?)]'*") for token in tokens]
    return bare(url) in {bare(one) for one in [*tokens, *found]}
