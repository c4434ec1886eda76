"""Copies what `langgraph dev` kept in pickles, before release 0.20, into its database.

No public route takes a checkpoint, so this calls the server's own operations.
"""

import asyncio
import logging
import pickle
from collections import defaultdict
from importlib.metadata import version
from itertools import groupby
from pathlib import Path
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver

_FOLDER = Path(".langgraph_api")
_COPIED = _FOLDER / "copied"
_RECORDS = ".langgraph_ops.pckl"
_NAMED = ("graph_id", "metadata", "name", "description")
_OF_A_CRON = (
    *("cron_id", "thread_id", "payload", "schedule", "timezone"),
    *("end_time", "metadata", "on_run_completed"),
)

Record = dict[str, Any]


async def migrate() -> None:
    """Each step can be repeated, and the files move last, so a start that is cut off loses none."""
    if not await asyncio.to_thread(_is_due):
        return
    try:
        await _copy(await asyncio.to_thread(_load))
    except Exception as error:
        raise RuntimeError(
            f"The threads in {_FOLDER}/*.pckl could not be copied into the server's database: "
            f"{error!r}. The files are unchanged. To start without them, move them elsewhere."
        ) from error
    await asyncio.to_thread(_set_aside)
    logging.getLogger(__name__).warning(
        "Copied the earlier threads into the server's database. Their old files are in %s, "
        "which you may delete.",
        _COPIED,
    )


def _is_due() -> bool:
    """An earlier server still works from these files."""
    is_new = tuple(map(int, version("langgraph-api").split(".")[:2])) >= (0, 20)
    return is_new and (_FOLDER / _RECORDS).exists()


def _load() -> dict[str, Any]:
    """As the earlier server did at each of its starts, so the files get no new trust."""
    stored = {file.name: pickle.loads(file.read_bytes()) for file in _FOLDER.glob("*.pckl")}
    return defaultdict(dict, stored)


def _set_aside() -> None:
    _COPIED.mkdir(exist_ok=True)
    for file in sorted(_FOLDER.glob("*.pckl"), key=lambda file: file.name == _RECORDS):
        file.move_into(_COPIED)


async def _copy(stored: dict[str, Any]) -> None:
    from langgraph_api.serde import Serializer
    from langgraph_api.store import get_store

    records, old = defaultdict(list, stored[_RECORDS]), InMemorySaver(serde=Serializer())
    tables: list[Any] = [old.storage, old.writes, old.blobs]
    for number, table in enumerate(tables, 1):
        table.update(stored[f".langgraph_checkpoint.{number}.pckl"])
    for assistant in records["assistants"]:
        if assistant["metadata"].get("created_by") != "system":
            await _copy_assistant(assistant, records["assistant_versions"])
    for thread in sorted(records["threads"], key=lambda thread: thread["updated_at"]):
        await _copy_thread(thread, old)
    for cron in records["crons"]:
        await _copy_cron(cron)
    store = await get_store()
    for namespace, items in stored["store.pckl"].items():
        for key, item in items.items():
            await store.aput(namespace, key, item.value)


async def _copy_assistant(assistant: Record, versions: list[Record]) -> None:
    from langgraph_api.grpc.ops import Assistants

    name = assistant["assistant_id"]
    own = [_fields(one) for one in versions if one["assistant_id"] == name]
    await Assistants.put(None, name, if_exists="do_nothing", **own[0])
    held = [one async for one in await Assistants.get_versions(None, name, {}, len(own), 0)]
    for fields in own[len(held) :]:
        await Assistants.patch(None, name, **fields)
    await Assistants.set_latest(None, name, assistant["version"])


def _fields(assistant: Record) -> Record:
    """The server stores settings in two places, and takes them in only one."""
    config = dict(assistant["config"])
    context = config.pop("configurable", {}) | (assistant.get("context") or {})
    return {key: assistant.get(key) for key in _NAMED} | {"config": config, "context": context}


async def _copy_thread(thread: Record, old: InMemorySaver) -> None:
    from langgraph_api._checkpointer import get_checkpointer
    from langgraph_api.grpc.ops import Threads

    name, new = str(thread["thread_id"]), await get_checkpointer()
    await Threads.put(None, name, metadata=thread["metadata"], if_exists="do_nothing")
    start: RunnableConfig = {"configurable": {"thread_id": name}}
    copied: set[tuple[str, str, Any]] = set()
    for saved in reversed(list(old.list(start))):
        space = saved.config["configurable"]["checkpoint_ns"]
        parent = saved.parent_config or {
            "configurable": {"thread_id": name, "checkpoint_ns": space}
        }
        versions = saved.checkpoint["channel_versions"]
        changed = {key: at for key, at in versions.items() if (space, key, at) not in copied}
        copied |= {(space, *one) for one in changed.items()}
        config = await new.aput(parent, saved.checkpoint, saved.metadata, changed)
        for task, writes in groupby(saved.pending_writes or [], key=lambda write: write[0]):
            await new.aput_writes(config, [write[1:] for write in writes], task)
    if thread.get("values"):
        pauses = thread.get("interrupts") or {}
        tasks = [{"id": task, "interrupts": waiting} for task, waiting in pauses.items()]
        state = {"values": thread["values"], "tasks": tasks, "next": list(pauses)}
        await Threads.set_status(None, name, state, thread.get("error"))


async def _copy_cron(cron: Record) -> None:
    from langgraph_api.auth.custom import SimpleUser
    from langgraph_api.grpc.ops import Crons
    from langgraph_api.utils import set_auth_ctx

    fields = {key: cron.get(key) for key in _OF_A_CRON}
    # Its runs are made in the name of whoever creates it.
    set_auth_ctx(SimpleUser(cron["user_id"]) if cron.get("user_id") else None, None)
    try:
        await Crons.put(None, enabled=cron.get("enabled", True), **fields)
    finally:
        set_auth_ctx(None, None)
