"""A thread that runs in this process, and is kept in SQLite."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from uuid import uuid4

import aiosqlite
from filelock import FileLock, Timeout
from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.types import Checkpointer, Command

from agent.cli.threads import Snapshot
from agent.digest import digest
from agent.environment import data_dir, private_file, retention
from agent.forgetting import delete_thread
from agent.graph import Graph, build_graph
from agent.models.catalog import default_model, resolve
from agent.sync_bridge import blocking, iterate


class LocalThread:
    def __init__(self, name: str, settings: Any, saver: Checkpointer) -> None:
        self.id, self.settings = name, settings
        self.place = "Model", resolve(settings.get("model") or default_model()).id
        self.graph = build_graph(checkpointer=saver)
        self.config: RunnableConfig = {"configurable": {"thread_id": name}}

    def stream(self, given: str | dict[str, Any], modes: Any) -> Iterator[tuple[str, Any]]:
        start: Any = (
            {"messages": [HumanMessage(given)]} if isinstance(given, str) else Command(resume=given)
        )
        # The sync form would sit out a model's reply before it heeded Ctrl-C.
        events: Any = self.graph.astream(
            start, self.config, context=self.settings, stream_mode=modes, durability="sync"
        )
        yield from iterate(events)

    def snapshot(self) -> Snapshot:
        return _snapshot(self.graph, self.id)


def _snapshot(graph: Graph, name: str) -> Snapshot:
    state = graph.get_state({"configurable": {"thread_id": name}})
    return Snapshot(state.values, state.interrupts[0].value if state.interrupts else None)


async def _connect(path: Path) -> AsyncSqliteSaver:
    saver = AsyncSqliteSaver(await aiosqlite.connect(path, timeout=30))
    await saver.conn.execute("PRAGMA secure_delete = ON")
    await saver.setup()
    return saver


async def _latest(saver: AsyncSqliteSaver) -> dict[str, str]:
    """By thread, the id of its latest checkpoint, newest first."""
    query = (
        "SELECT thread_id, max(checkpoint_id) AS id FROM checkpoints GROUP BY 1 ORDER BY id DESC"
    )
    return {row[0]: row[1] for row in await saver.conn.execute_fetchall(query)}


@contextmanager
def _stored() -> Iterator[tuple[AsyncSqliteSaver, list[str]]]:
    """And the threads' names, once those past the retention time have been deleted."""
    saver = blocking(_connect)(private_file("threads.sqlite"))
    try:
        names = list(blocking(_latest)(saver))
        while (age := retention()) and names and _idle_time(saver, names[-1]) > age:
            with suppress(ValueError):
                _delete(saver, names[-1])
            names.pop()
        yield saver, names
    finally:
        blocking(saver.conn.close)()


def _idle_time(saver: AsyncSqliteSaver, name: str) -> timedelta:
    latest: Any = saver.get({"configurable": {"thread_id": name}})
    return datetime.now(UTC) - datetime.fromisoformat(latest["ts"])


@contextmanager
def _locked(name: str) -> Iterator[None]:
    try:
        with FileLock(data_dir() / "locks" / digest(name), timeout=0):
            yield
    except Timeout:
        raise ValueError(f"The thread {name} is open in another terminal.") from None


def _delete(saver: AsyncSqliteSaver, name: str) -> None:
    with _locked(name):
        blocking(delete_thread)(build_graph(checkpointer=saver), name)


def delete(name: str) -> None:
    with _stored() as (saver, names):
        if name not in names:
            raise ValueError(f"There is no thread {name}.")
        _delete(saver, name)


def paused_threads() -> list[tuple[str, Snapshot]]:
    with _stored() as (saver, names):
        graph = build_graph(checkpointer=saver)
        return [(name, _snapshot(graph, name)) for name in names]


@contextmanager
def open_thread(
    settings: dict[str, Any], name: str | None, resume: bool, keep: bool
) -> Iterator[LocalThread]:
    if not (keep or name or resume):
        thread = LocalThread(uuid4().hex, settings, InMemorySaver())
        try:
            yield thread
        finally:
            if (data_dir() / "record.sqlite").exists():
                blocking(delete_thread)(thread.graph, thread.id)
        return
    with _stored() as (saver, names):
        if resume and not name and not names:
            raise ValueError("There is no thread to resume.")
        name = name or (names[0] if resume else uuid4().hex[:8])
        with _locked(name):
            yield LocalThread(name, settings, saver)
