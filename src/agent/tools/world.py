"""A closed world: given documents stand in for the web, and no mail leaves."""

import asyncio
from functools import lru_cache
from typing import Any

from pydantic import BaseModel, ConfigDict

from agent.environment import env_flag
from agent.tools.mail import Mail, Receipt
from agent.tools.search import Hit, configured_search
from agent.tools.search.index import Index
from agent.tools.simulated import SimulatedTool


class Document(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    title: str = ""
    text: str
    source: str = "documents"


class World(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    documents: tuple[Document, ...] = ()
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
        return (await asyncio.to_thread(_index, self.documents)).find(query)

    async def deliver(self, mail: Mail) -> Receipt:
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
def _index(documents: tuple[Document, ...]) -> Index:
    return Index.of(Hit(doc.title, doc.source, doc.text) for doc in documents)
