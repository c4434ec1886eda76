"""The tools of the MCP servers that the operator lists. Each server is connected to once."""

import asyncio
from datetime import timedelta
from pathlib import Path
from typing import Any, Literal, cast

from langchain_core.tools import BaseTool
from langchain_mcp_adapters.sessions import create_session
from langchain_mcp_adapters.tools import convert_mcp_tool_to_langchain_tool
from mcp import ClientSession, McpError
from mcp.types import CONNECTION_CLOSED, CallToolResult, Tool
from pydantic import AliasChoices, BaseModel, Field, ValidationError, model_validator

from agent.sync_bridge import in_background
from agent.tools.policy import READ_ONLY, ToolPolicy, with_policy
from agent.tools.running import Unanswered

_START_SECONDS, _CALL_SECONDS = 60, 300


class _Entry(BaseModel):
    command: str | None = None
    args: list[str] = []
    env: dict[str, str] | None = None
    cwd: str | None = None
    url: str | None = None
    headers: dict[str, str] | None = None
    transport: Literal["stdio", "http", "streamable_http", "streamable-http", "sse"] = Field(
        "http", validation_alias=AliasChoices("transport", "type")
    )
    disabled: bool = False
    read_only: list[str] = Field([], alias="readOnly")
    auto_approve: list[str] = Field([], alias="autoApprove")

    @model_validator(mode="after")
    def _has_address(self) -> "_Entry":
        if bool(self.command) == bool(self.url):
            raise ValueError("give either a command or a url")
        return self

    @property
    def connection(self) -> Any:
        if self.command:
            return {"transport": "stdio"} | self.model_dump(
                include={"command", "args", "env", "cwd"}
            )
        return self.model_dump(include={"transport", "url", "headers"})


class _File(BaseModel):
    servers: dict[str, _Entry] = Field(validation_alias=AliasChoices("mcpServers", "servers"))


class _Server:
    """Stands in for a session, and opens a new one when the last has ended."""

    def __init__(self, name: str, entry: _Entry) -> None:
        self.name, self.entry = name, entry
        self._holder: asyncio.Task[None] | None = None
        self._ready: asyncio.Future[ClientSession]

    async def tools(self) -> list[BaseTool]:
        session, cursor = await self._session(), None
        listed: list[Tool] = []
        while True:
            page = await session.list_tools(cursor)
            listed += page.tools
            if not (cursor := page.nextCursor):
                return [self._converted(tool) for tool in listed]

    def _converted(self, listed: Tool) -> BaseTool:
        tool = convert_mcp_tool_to_langchain_tool(cast(Any, self), listed, handle_tool_errors=False)
        is_hinted = (tool.metadata or {}).get(READ_ONLY) is True
        tool.metadata = None
        policy = ToolPolicy(
            read_only=is_hinted or tool.name in self.entry.read_only,
            needs_approval=tool.name not in self.entry.auto_approve,
        )
        return with_policy(tool, policy)

    async def call_tool(self, name: str, args: dict[str, Any], **_: Any) -> CallToolResult:
        return await in_background(self._call(name, args))

    async def _call(self, name: str, args: dict[str, Any]) -> CallToolResult:
        session = await self._session()
        try:
            return await session.call_tool(name, args, timedelta(seconds=_CALL_SECONDS))
        except Exception as error:
            if isinstance(error, McpError) and error.error.code not in {CONNECTION_CLOSED, 408}:
                raise
            self.close()
            raise Unanswered(f"the MCP server {self.name!r} did not answer") from None

    async def _session(self) -> ClientSession:
        if self._holder is None or self._holder.done():
            self._ready = asyncio.get_running_loop().create_future()
            self._holder = asyncio.create_task(self._hold(self._ready))
        return await asyncio.shield(self._ready)

    async def _hold(self, ready: asyncio.Future[ClientSession]) -> None:
        """A session must be opened and closed by one task."""
        try:
            async with create_session(self.entry.connection) as session:
                await asyncio.wait_for(session.initialize(), _START_SECONDS)
                ready.set_result(session)
                await asyncio.Future()
        except Exception as error:
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            if not ready.done():  # By its kind alone, since its text may hold the URL's key.
                kind = type(error).__name__
                ready.set_exception(
                    ValueError(f"The MCP server {self.name!r} did not start ({kind}).")
                )

    def close(self) -> None:
        if self._holder:
            self._holder.cancel()
        self._holder = None


_loaded: dict[str, list[BaseTool]] = {}
_loading = asyncio.Lock()


async def mcp_tools(path: str) -> list[BaseTool]:
    return _loaded[path] if path in _loaded else await in_background(_load(path))


async def _load(path: str) -> list[BaseTool]:
    async with _loading:
        if path not in _loaded:
            entries = await asyncio.to_thread(_read, Path(path))
            servers = [_Server(name, e) for name, e in entries.items() if not e.disabled]
            try:
                lists = await asyncio.gather(*(server.tools() for server in servers))
            except BaseException:
                for server in servers:
                    server.close()
                raise
            _loaded[path] = [tool for tools in lists for tool in tools]
    return _loaded[path]


def _read(path: Path) -> dict[str, _Entry]:
    try:
        return _File.model_validate_json(path.expanduser().read_text("utf-8-sig")).servers
    except ValidationError as error:
        first = error.errors()[0]
        problem = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
    except UnicodeDecodeError:
        problem = "it must be saved as UTF-8"
    except OSError as error:
        problem = str(error.strerror)
    raise ValueError(f"Cannot use the file in ANYREACT_MCP_CONFIG: {problem}.")
