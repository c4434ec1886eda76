"""Deletes a thread's text, in its checkpoints and in the record of side effects."""

from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.store.base import BaseStore

from agent.tools import record


async def forget_effects(
    saver: BaseCheckpointSaver[Any] | None, store: BaseStore, thread: str, user: str | None = None
) -> None:
    """Before the checkpoints go: only they lead to entries that were made without an index."""
    config: RunnableConfig = {"configurable": {"thread_id": thread}}
    unindexed: set[tuple[Any, ...]] = set()
    if saver:
        async for saved in saver.alist(config):
            values = saved.checkpoint["channel_values"]
            # Those that had no index are those that kept their counts whole.
            if (request := values.get("request_key")) and isinstance(values.get("effects"), dict):
                for key, count in values["effects"].items():
                    unindexed |= {(request, key, number) for number in range(count + 1)}
    await record.forget(store, user, thread, unindexed)


async def delete_thread(graph: Any, thread: str) -> None:
    """For a graph that runs in this process."""
    await forget_effects(graph.checkpointer, graph.store or await record.local_store(), thread)
    await graph.checkpointer.adelete_thread(thread)
