"""The connection to one MCP server. It runs on the background event loop."""

import asyncio
import logging
import time
from contextlib import AsyncExitStack, suppress
from typing import Any

import anyio
import httpx2
from langchain_core.tools import ToolException
from mcp import ClientSession, StdioServerParameters, stdio_client, types
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError

from agent.tls import tls_context
from agent.tools.mcp.config import Entry, Unset
from agent.tools.running import Unanswered

_START_SECONDS, _CALL_SECONDS = 120, 300
_WAIT_SECONDS = 15  # How long a request waits for a server's first start.
_RETRY_SECONDS, _PING_SECONDS = 10, 2
_Unsent = SessionNotFoundError | anyio.ClosedResourceError | anyio.BrokenResourceError

_log = logging.getLogger(__name__)


class _NotDelivered(Exception):
    """The server cannot have acted on the request."""


class _Session:
    """A session must be opened and closed by one task, so a task holds it."""

    def __init__(self, entry: Entry, on_message: Any) -> None:
        self.ready: asyncio.Future[ClientSession] = asyncio.get_running_loop().create_future()
        self.holder = asyncio.create_task(self._hold(entry, on_message))
        self.calls = 0

    async def _hold(self, entry: Entry, on_message: Any) -> BaseException:
        """Returns what ended it."""
        try:
            async with AsyncExitStack() as stack:
                read, write, *_ = await _transport(entry.expanded(), stack)
                session = ClientSession(
                    read,
                    write,
                    message_handler=on_message,
                    # A call has run, even if its result departs from its schema.
                    validate_tool_results=False,
                )
                await stack.enter_async_context(session)
                await asyncio.wait_for(session.initialize(), _START_SECONDS)
                self.ready.set_result(session)
                never: BaseException = await asyncio.Future()
            return never
        except Exception as error:
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            return error

    async def opened(self) -> ClientSession:
        either: list[asyncio.Future[Any]] = [self.ready, self.holder]
        await asyncio.wait(either, return_when="FIRST_COMPLETED")
        if not self.ready.done():
            raise _NotDelivered(_kind(self.failure))
        return self.ready.result()

    @property
    def failure(self) -> BaseException | None:
        return self.holder.result() if self.holder.done() and not self.holder.cancelled() else None


async def _transport(entry: Entry, stack: AsyncExitStack) -> Any:
    opening: Any
    if entry.command:
        given = entry.model_dump(include={"command", "args", "env", "cwd"})
        opening = stdio_client(StdioServerParameters(**given))
    elif entry.transport == "sse":
        opening = sse_client(entry.url or "", entry.headers, max_sse_event_size=None)
    else:
        timeout = httpx2.Timeout(_CALL_SECONDS, connect=10)
        client = httpx2.AsyncClient(
            headers=entry.headers,
            timeout=timeout,
            verify=tls_context(),
            event_hooks={"response": [_raise_for_status]},
        )
        await stack.enter_async_context(client)
        opening = streamable_http_client(
            entry.url or "", http_client=client, max_sse_event_size=None
        )
    return await stack.enter_async_context(opening)


async def _raise_for_status(response: httpx2.Response) -> None:
    """The SDK drops the status, which says whether a call ran. It does know a 404's meaning."""
    is_forgotten = response.status_code == 404 and "mcp-session-id" in response.request.headers
    if response.is_error and response.request.method == "POST" and not is_forgotten:
        response.raise_for_status()


def _kind(error: BaseException | None) -> str:
    """Without its text, which may hold the URL's key."""
    if isinstance(error, httpx2.HTTPStatusError):
        return f"HTTP {error.response.status_code}"
    return str(error) if isinstance(error, Unset | _NotDelivered) else type(error).__name__


class Connection:
    def __init__(self, name: str, entry: Entry) -> None:
        self.name, self.entry = name, entry
        self.tools: list[types.Tool] = []
        """As last listed. They stay on offer through an outage, and a call then tries anew."""
        self.problem = ""
        self._session: _Session | None = None
        self._listing: asyncio.Task[None] | None = None
        self._due = 0.0
        self._waited_until = 0.0

    @property
    def needs_attention(self) -> bool:
        now = time.monotonic()
        is_listing = self._listing is not None and not self._listing.done()
        return now < self._waited_until if is_listing else now >= self._due

    async def refresh(self) -> None:
        """Lists the tools if that is due. Nobody waits for a server that has failed before."""
        if (self._listing is None or self._listing.done()) and time.monotonic() >= self._due:
            self._waited_until = time.monotonic() + (0 if self.problem else _WAIT_SECONDS)
            self._listing = asyncio.create_task(self._list())
        if self._listing and (left := self._waited_until - time.monotonic()) > 0:
            await asyncio.wait([self._listing], timeout=left)
            if not self._listing.done() and not self.tools:
                self.problem = "it is still starting"

    async def _list(self) -> None:
        self._due = float("inf")
        try:
            async with asyncio.timeout(_START_SECONDS):
                session = await self._current().opened()
                page = await session.list_tools()
                listed = page.tools
                while page.next_cursor:
                    at = types.PaginatedRequestParams(cursor=page.next_cursor)
                    page = await session.list_tools(params=at)
                    listed += page.tools
            self.tools, self.problem = listed, ""
        except Exception as error:
            if self.problem != (problem := f"it did not start ({_kind(error)})"):
                _log.warning("The MCP server %r is left out: %s.", self.name, problem)
            self._close(self._session)
            self.problem, self._due = problem, time.monotonic() + _RETRY_SECONDS

    async def _on_message(self, message: Any) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            self._due = 0

    def _current(self) -> _Session:
        if self._session is None or self._session.holder.done():
            self._session = _Session(self.entry, self._on_message)
        return self._session

    def _close(self, session: _Session | None) -> None:
        if session and session is self._session:
            session.holder.cancel()
            self._session = None

    async def call(self, name: str, args: dict[str, Any]) -> types.CallToolResult:
        with suppress(_NotDelivered):  # As after a restart, which a new session mends.
            return await self._call(name, args)
        try:
            result = await self._call(name, args)
        except _NotDelivered as why:
            raise ToolException(f"the MCP server {self.name!r} is unavailable ({why})") from None
        self._due = 0  # It may have come back with other tools.
        return result

    async def _call(self, name: str, args: dict[str, Any]) -> types.CallToolResult:
        held = self._current()
        session = await held.opened()
        call = asyncio.create_task(session.call_tool(name, args))
        watch = asyncio.create_task(_until_gone(session))
        held.calls += 1
        try:
            waited: list[asyncio.Task[Any]] = [call, watch, held.holder]
            await asyncio.wait(waited, timeout=_CALL_SECONDS, return_when="FIRST_COMPLETED")
            error = call.exception() if call.done() else None
            if call.done() and not _is_lost(error):
                return call.result()
            if error:  # The reason may be on its way.
                await asyncio.wait([held.holder], timeout=0.2)
            self._close(held)
            # A transport's failure ends every call in flight, and does not say whose it was.
            if _is_refusal(error) or (held.calls == 1 and _is_refusal(held.failure)):
                raise _NotDelivered(_kind(held.failure or error))
            raise Unanswered(f"the MCP server {self.name!r} did not answer")
        finally:
            held.calls -= held is self._session
            call.cancel()
            watch.cancel()


async def _until_gone(session: ClientSession) -> None:
    """A ping notices a server that has gone and left the reply's stream open."""
    while True:
        await asyncio.sleep(_PING_SECONDS)
        try:
            await session.send_ping()
        except Exception as error:
            if _is_lost(error):
                return


def _is_lost(error: BaseException | None) -> bool:
    return isinstance(error, ConnectionClosedError | _Unsent)


def _is_refusal(error: BaseException | None) -> bool:
    if isinstance(error, httpx2.HTTPStatusError):
        status = error.response.status_code
        return _is_a_call(error.request) and (status < 500 or status == 503)
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
        return _is_a_call(error.request)
    return isinstance(error, _Unsent)


def _is_a_call(request: httpx2.Request) -> bool:
    """As against a ping, which fails after the call has gone through."""
    return b'"tools/call"' in request.content
