"""A thread that runs in this process, and is kept in SQLite."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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
from agent.environment import private_file
from agent.graph import build_graph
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
        state = self.graph.get_state(self.config)
        return Snapshot(state.values, state.interrupts[0].value if state.interrupts else None)


async def _connect(path: Path) -> AsyncSqliteSaver:
    return AsyncSqliteSaver(await aiosqlite.connect(path, timeout=30))


@contextmanager
def open_thread(
    settings: dict[str, Any], name: str | None, resume: bool, keep: bool
) -> Iterator[LocalThread]:
    if not (keep or name or resume):
        yield LocalThread(uuid4().hex, settings, InMemorySaver())
        return
    path = private_file("threads.sqlite")
    with ExitStack() as held:
        saver = blocking(_connect)(path)
        held.callback(blocking(saver.conn.close))
        if resume and not name:
            if not (latest := list(saver.list(None, limit=1))):
                raise ValueError("There is no thread to resume.")
            name = latest[0].config["configurable"]["thread_id"]
        name = name or uuid4().hex[:8]
        try:
            held.enter_context(FileLock(path.parent / "locks" / digest(name), timeout=0))
        except Timeout:
            raise ValueError(f"The thread {name} is open in another terminal.") from None
        yield LocalThread(name, settings, saver)
