"""What Aegra lacks for a team. It has no hooks for these, so a few of its functions are wrapped.

That is why its version is pinned. If one of them is gone, the server does not start.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI

from agent import quota
from agent.server.aegra import admission, retention, spending


def install(app: FastAPI) -> None:
    quota.spending = spending.SharedSpending()
    admission.install(app)
    retention.install()


@asynccontextmanager
async def running() -> AsyncIterator[None]:
    await spending.create_table()
    retention.watch_deletions()
    sweeper = asyncio.create_task(retention.sweep_for_ever())
    try:
        yield
    finally:
        sweeper.cancel()
