"""A closed world: given documents stand in for the web, and no mail leaves."""

import asyncio
from base64 import b64decode
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from filelock import FileLock
from pydantic import BaseModel, ConfigDict, Field

from agent.digest import digest
from agent.environment import data_dir, env_flag
from agent.tools.documents.library import Library
from agent.tools.mail import Contents, Mail, Receipt
from agent.tools.search import folder
from agent.tools.search.configured import configured_search
from agent.tools.search.hits import MAX_HITS, PASSAGE_CHARS, SHARE_OF_BEST, Hit
from agent.tools.search.ranking import Ranking
from agent.tools.simulated import SimulatedTool
from agent.tools.splitting import split

FileName = Annotated[str, Field(pattern=r"^(?:[^./\\:][^/\\:]*/)*[^./\\:][^/\\:]*$")]
"""A path that stays within its folder."""


class Document(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    title: str = ""
    text: str
    source: str = "documents"


class World(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    documents: tuple[Document, ...] = ()
    files: dict[FileName, str] = {}
    """In base64. They stand in for `SEARCH_DIR`, and are searched in place of the documents."""
    failing: frozenset[str] = frozenset()
    """Tools that fail on every call."""
    web: bool = False
    """Search with the operator's real back end, in place of the documents."""
    tools: tuple[SimulatedTool, ...] = ()
    """If there are any, they are offered in place of the graph's own."""
    real: frozenset[str] = frozenset()
    """The graph's own tools that may really run though they are not marked read-only."""
    asks: frozenset[str] = frozenset()
    """The state-changing tools that wait for approval, or `*` for all. The rest run unasked."""
    context: str = ""
    """Added to the system prompt: the time, the place, who is logged in."""

    async def search(self, query: str) -> list[Hit]:
        if self.web:
            return await configured_search()[1](query)
        if files := (await self.library()).folder:
            return await folder.search(files, query)
        passages, ranking = await asyncio.to_thread(_index, self.documents)
        return [passages[index] for index in ranking.best(query, MAX_HITS, SHARE_OF_BEST)]

    async def library(self) -> Library:
        files = await asyncio.to_thread(_unpacked, self.files) if self.files else None
        return Library(files, [Hit(one.title, one.source, one.text) for one in self.documents])

    async def deliver(self, mail: Mail, contents: Contents) -> Receipt:
        """The mail goes no further than the tool message's artifact, which is the outbox."""
        return Receipt("sent")


def world_of(given: dict[str, Any] | None, is_allowed: bool) -> World | None:
    if given is None:
        return None
    if not (is_allowed or env_flag("ANYREACT_CLOSED_WORLDS")):
        raise ValueError(
            "Closed worlds are off here. The operator can set ANYREACT_CLOSED_WORLDS=1."
        )
    return World.model_validate(given)


@lru_cache(maxsize=128)
def _index(documents: tuple[Document, ...]) -> tuple[list[Hit], Ranking]:
    passages = [
        Hit(document.title, document.source, passage)
        for document in documents
        for passage in split(document.text, PASSAGE_CHARS)
    ]
    return passages, Ranking([f"{passage.title} {passage.text}" for passage in passages])


def _unpacked(files: dict[str, str]) -> Path:
    home = data_dir() / "worlds" / digest(files)
    home.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(f"{home}.lock"):
        for name, content in files.items():
            if not (home / name).exists():
                (home / name).parent.mkdir(parents=True, exist_ok=True)
                (home / name).write_bytes(b64decode(content))
    return home
