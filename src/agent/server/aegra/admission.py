"""Decides on a run before it is stored. Every route, and every cron, starts its runs here."""

import asyncio
import sys
import time
from collections import defaultdict
from importlib import import_module
from typing import Any

from fastapi import FastAPI, HTTPException, Request
from starlette.responses import JSONResponse

from agent import quota
from agent.server.aegra.services import aegra, is_redis_up, sql

_GRACE_SECONDS = 3  # A run that was cancelled a moment ago takes that moment to stop.
_BUSY_SECONDS = 5
_ACTIVE = "SELECT thread_id FROM runs WHERE user_id = :user AND status IN ('pending', 'running')"
_LOCK = "SELECT pg_advisory_xact_lock(hashtext(:user))"
_WITHDRAW = """
WITH gone AS (
    DELETE FROM runs WHERE run_id = %s AND status = 'pending' AND claimed_by IS NULL
    RETURNING thread_id
)
UPDATE thread SET status = 'idle' WHERE thread_id IN (SELECT thread_id FROM gone) RETURNING 1
"""
# Each run keeps the whole thread as its output, which would grow with the square of the turns.
_TRIM = """
UPDATE runs SET output = jsonb_set(output, '{messages}', jsonb_build_array(output->'messages'->-1))
WHERE run_id IN (
    SELECT run_id FROM runs WHERE thread_id = :thread AND user_id = :user
    ORDER BY created_at DESC OFFSET 1 LIMIT 2
) AND output->'messages'->1 IS NOT NULL
"""

_turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)


class Refusal(HTTPException):
    def __init__(self, status: int, reason: str, seconds: int) -> None:
        super().__init__(status, reason, {"Retry-After": str(seconds)})


def install(app: FastAPI) -> None:
    prepare = aegra("services.run_preparation")._prepare_run
    executor = aegra("services.executor").executor
    submit = executor.submit

    async def admitted(session: Any, thread: str, request: Any, user: Any, **options: Any) -> Any:
        if not await is_redis_up():
            raise _unavailable()
        await quota.spending.refresh(user.identity)
        deadline = time.monotonic() + _GRACE_SECONDS
        while True:
            await session.commit()  # So that no connection is held while it waits.
            async with _turns[user.identity]:
                if await _is_free(session, thread, user.identity):
                    return await prepare(session, thread, request, user, **options)
            await session.commit()
            if time.monotonic() > deadline:
                reason = "This thread has a run in progress. Wait for it, or cancel it."
                raise Refusal(409, reason, _BUSY_SECONDS)
            await asyncio.sleep(0.2)

    async def submitted(job: Any) -> None:
        try:
            await submit(job)
        except Exception:
            # The run is stored by now, and workers fall back on the table. If one of them has
            # taken it already, the request has succeeded after all.
            if await sql(_WITHDRAW, job.identity.run_id):
                raise _unavailable() from None

    for name, module in list(sys.modules.items()):
        if name.startswith("aegra_api.") and vars(module).get("_prepare_run") is prepare:
            vars(module)["_prepare_run"] = admitted
    executor.submit = submitted
    app.add_exception_handler(Refusal, _reply)


async def _is_free(session: Any, thread: str, user: str) -> bool:
    """The lock is held until the run is stored. Aegra would let two overlap, and lose a turn."""
    text = import_module("sqlalchemy").text
    await session.execute(text(_LOCK), {"user": user})
    active = (await session.scalars(text(_ACTIVE), {"user": user})).all()
    if thread in active:
        return False
    try:
        quota.spending.check(user)
        if len(active) >= (limit := quota.max_runs()):
            raise quota.OverQuota(f"You have {limit} runs in progress.", _BUSY_SECONDS)
    except quota.OverQuota as over:
        await session.commit()
        raise Refusal(429, str(over), over.seconds) from None
    await session.execute(text(_TRIM), {"thread": thread, "user": user})
    return True


def _unavailable() -> Refusal:
    return Refusal(503, "The run was not started, because Redis is down.", _BUSY_SECONDS)


def _reply(_: Request, refusal: Any) -> JSONResponse:
    """Aegra's own handler drops the headers."""
    body = {"detail": refusal.detail, "message": refusal.detail}
    return JSONResponse(body, refusal.status_code, refusal.headers)
