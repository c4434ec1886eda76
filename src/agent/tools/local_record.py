"""The record's store on this machine, for where no server supplies one that survives a crash."""

import asyncio
import sqlite3
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from filelock import FileLock
from langgraph.store.base import BaseStore, Op, Result
from langgraph.store.sqlite import SqliteStore


class _Store(SqliteStore):
    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, ops)


@cache
def open_store(path: Path) -> BaseStore:
    store = _Store(sqlite3.connect(path, timeout=30, check_same_thread=False, isolation_level=None))
    store.conn.execute("PRAGMA secure_delete = ON")
    with FileLock(f"{path}.lock"):
        store.setup()
    return store
