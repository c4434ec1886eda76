"""One run at a time on a thread. Aegra lets two overlap, and then one turn is lost."""

import asyncio
import re
import time
from contextlib import AsyncExitStack
from importlib import import_module

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agent.server.users import identify

_STARTS_RUN = re.compile(r"/threads/([^/]+)/(?:runs(?:/wait|/stream)?|commands)")
_GRACE_SECONDS = 3  # A run that was cancelled a moment ago takes that moment to stop.
_ACTIVE = (
    "SELECT 1 FROM runs WHERE thread_id = %s AND user_id = %s AND status IN ('pending', 'running')"
)
_BUSY = "This thread has a run in progress. Wait for it, or cancel it."


class OneRunPerThread:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.database = import_module("aegra_api.core.database").db_manager
        self.turns = asyncio.Semaphore(4)  # The runs themselves need the pool's connections.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        route = scope.get("method") == "POST" and _STARTS_RUN.fullmatch(scope["path"])
        if not route:
            return await self.app(scope, receive, send)
        key = route[1], identify(Headers(scope=scope).get("authorization", ""))
        deadline = time.monotonic() + _GRACE_SECONDS
        while not await self._start_if_idle(key, scope, receive, send):
            if time.monotonic() > deadline:
                return await JSONResponse({"detail": _BUSY}, 409)(scope, receive, send)
            await asyncio.sleep(0.2)
        return None

    async def _start_if_idle(
        self, key: tuple[str, str | None], scope: Scope, receive: Receive, send: Send
    ) -> bool:
        async with AsyncExitStack() as held:
            await held.enter_async_context(self.turns)
            connection = await held.enter_async_context(self.database.lg_pool.connection())
            await held.enter_async_context(connection.transaction())
            await connection.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [repr(key)])
            if await (await connection.execute(_ACTIVE, key)).fetchone():
                return False

            async def unlock_and_send(message: Message) -> None:
                await held.aclose()  # Once the response begins, the run is in the table.
                await send(message)

            await self.app(scope, receive, unlock_and_send)
            return True
