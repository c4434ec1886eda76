"""The durable record of side effects. An entry is written before the effect, and settled after."""

import asyncio
import random
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from langgraph.store.base import BaseStore

from agent.digest import digest
from agent.environment import private_file

FORMAT = 1
NAMESPACE = "anyreact-record"
INDEX = "anyreact-record-index"
"""By thread, the entries that hold its text."""
FORGOTTEN = "forgotten"
_PAGE = 200


@dataclass(frozen=True)
class Entry:
    store: BaseStore
    namespace: tuple[str, ...]
    key: str
    is_ours: bool
    """If not, an earlier attempt made it, and the effect must not happen again."""
    result: dict[str, Any] | None = None
    """What that attempt came to. None: nobody knows."""

    async def settle(self, result: dict[str, Any] | None) -> None:
        await self.store.aput(self.namespace, self.key, {"format": FORMAT, "result": result}, False)

    async def withdraw(self) -> None:
        """For an effect that is known not to have happened."""
        await self.store.adelete(self.namespace, self.key)


async def claim(store: BaseStore, *effect: Any) -> Entry:
    """The entry for one effect. Of any number of attempts, at most one gets it as its own.

    A store has no compare-and-set. So each attempt writes under a key of its own and then looks
    for rivals: of two that overlap, at least one sees the other, and whoever does steps back.
    """
    namespace = (NAMESPACE, digest(*effect))
    while True:
        if earlier := await store.asearch(namespace):
            results = (item.value["result"] for item in earlier)
            return Entry(store, namespace, earlier[0].key, False, next(filter(None, results), None))
        entry = Entry(store, namespace, uuid4().hex, True)
        await entry.settle(None)
        if [item.key for item in await store.asearch(namespace)] == [entry.key]:
            return entry
        await entry.withdraw()
        await asyncio.sleep(random.uniform(0.05, 0.5))


async def claim_in(store: BaseStore, user: str | None, thread: str, *effect: Any) -> Entry:
    await store.aput((INDEX, digest(user, thread)), digest(user, thread, *effect), {}, False)
    return await claim(store, user, thread, *effect)


async def forget(
    store: BaseStore, user: str | None, thread: str, unindexed: Iterable[tuple[Any, ...]] = ()
) -> None:
    """Takes the text out of a thread's entries. They stay, so that nothing is done again."""
    index = INDEX, digest(user, thread)
    for effect in unindexed:
        await _blank(store, digest(user, thread, *effect))
    while listed := await store.asearch(index, limit=_PAGE):
        for item in listed:
            await _blank(store, item.key)
            await store.adelete(index, item.key)


async def _blank(store: BaseStore, name: str) -> None:
    for item in await store.asearch((NAMESPACE, name)):
        if item.value["result"]:
            await Entry(store, item.namespace, item.key, False).settle({FORGOTTEN: True})


async def local_store() -> BaseStore:
    return await asyncio.to_thread(_local_store)


def _local_store() -> BaseStore:
    from agent.tools.local_record import open_store  # Brings NumPy, which most runs do not need.

    return open_store(private_file("record.sqlite"))
