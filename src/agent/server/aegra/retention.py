"""A deleted thread leaves no text, and an old one is deleted."""

import asyncio
import logging
from datetime import timedelta

from agent.environment import retention
from agent.forgetting import forget_effects
from agent.server.aegra.services import aegra, database, redis, sql

_EXPIRED = """
SELECT thread_id, user_id FROM thread WHERE updated_at < now() - %s AND status != 'busy'
AND thread_id NOT IN (SELECT thread_id FROM crons WHERE thread_id IS NOT NULL AND enabled)
ORDER BY updated_at LIMIT 100
"""

_log = logging.getLogger(__name__)


def install() -> None:
    async def keep(thread: str) -> None:
        """A checkpoint holds only what it adds, so the latest alone would be an empty thread."""

    module = aegra("services.thread_ttl")
    if not hasattr(module, "_prune_checkpoint_history"):
        raise RuntimeError("This version of Aegra is not supported.")
    module._prune_checkpoint_history = keep
    retention()  # A mistake in it stops the server now.


def watch_deletions() -> None:
    """However a thread is deleted, its checkpoints go by this one method."""
    saver = database().get_checkpointer()
    delete = saver.adelete_thread

    async def forget_and_delete(thread: str) -> None:
        for row in await sql("SELECT user_id FROM thread WHERE thread_id = %s", thread):
            await forget_effects(saver, database().get_store(), thread, row["user_id"])
        runs = await sql("SELECT run_id FROM runs WHERE thread_id = %s", thread)
        if runs and (client := redis()):
            prefix = aegra("settings").settings.redis.REDIS_CHANNEL_PREFIX
            await client.delete(*(f"{prefix}cache:{run['run_id']}" for run in runs))
        await delete(thread)

    saver.adelete_thread = forget_and_delete


async def sweep_for_ever() -> None:
    while age := retention():
        try:
            while expired := await sql(_EXPIRED, age):
                for row in expired:
                    await aegra("services.run_cleanup").delete_thread_by_id(*row.values())
        except Exception as error:
            _log.warning("Old threads were not deleted this time: %s", type(error).__name__)
        await asyncio.sleep(min(age / 2, timedelta(hours=1)).total_seconds())
