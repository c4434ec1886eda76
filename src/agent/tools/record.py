"""The durable record of side effects. An entry is written before the effect, and settled after."""

import asyncio
import random
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

from filelock import FileLock
from langgraph.store.base import BaseStore, Op, Result
from langgraph.store.sqlite import SqliteStore

from agent.digest import digest
from agent.environment import data_dir

FORMAT = 1
NAMESPACE = "anyreact-record"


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


class _LocalStore(SqliteStore):
    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, ops)


async def local_store() -> BaseStore:
    """For where no server supplies a store that survives a crash."""
    return await asyncio.to_thread(lambda: _open(data_dir() / "record.sqlite"))


@cache
def _open(path: Path) -> BaseStore:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    path.touch(mode=0o600)
    store = _LocalStore(sqlite3.connect(path, 30, check_same_thread=False, isolation_level=None))
    with FileLock(f"{path}.lock"):
        store.setup()
    return store
