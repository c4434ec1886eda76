"""What a server adds around each node: who may run it, what it costs them, and the metrics."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from langgraph.errors import GraphBubbleUp

from agent import hosting, quota
from agent.metrics import Tally, tally_of
from agent.nodes.node_context import NodeContext

Node = Callable[[NodeContext], Awaitable[dict[str, Any]]]


async def served(step: Node, run: NodeContext, is_first: bool) -> dict[str, Any]:
    run.tally = tally = tally_of(run.id or "")
    names = {"user": hosting.user_of(run.configurable), "thread": run.configurable.get("thread_id")}
    try:
        try:
            await run.prepare()
            update = await step(run)
        finally:
            await _charge(run, tally, is_first)
    except BaseException as error:
        kind = type(error).__name__
        if isinstance(error, GraphBubbleUp | asyncio.CancelledError):
            is_paused = isinstance(error, GraphBubbleUp)
            tally.close("paused" if is_paused else "cancelled", None, **names)
        else:
            tally.close("failed", kind, **names)
        raise
    for receipt in update.get("receipts", [])[len(run.state.get("receipts", [])) :]:
        tally.effects[receipt["tool"], receipt["outcome"]] += 1
    if status := update.get("status"):
        tally.close(status, update.get("error"), **names)
    return update


async def _charge(run: NodeContext, tally: Tally, is_first: bool) -> None:
    if "model" in vars(run):  # Or else the settings were refused before there was one.
        before = run.meter.total if is_first else run.state.get("usage")
        tokens = tally.spent(run.model.spec, before, run.meter.total)
        if tokens and (user := run.limited_user):
            await asyncio.shield(quota.spending.add(user, tokens))
