"""The tools of the MCP servers that the operator lists. A process keeps one connection to each."""

import asyncio
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, StructuredTool
from mcp.types import Tool

from agent.digest import digest
from agent.sync_bridge import in_background
from agent.tools.mcp.config import read_entries
from agent.tools.mcp.connection import Connection
from agent.tools.mcp.results import converted
from agent.tools.policy import ToolPolicy, with_policy

_MAX_NAME = 64
_connections: dict[str, list[Connection]] = {}


@dataclass(frozen=True)
class Offer:
    listed: list[tuple[Connection, Tool]]
    problems: dict[str, str]
    """By name, why a server is out of reach."""

    def tools(self, taken: Collection[str]) -> list[BaseTool]:
        """A name that is not unique gets its server's before it."""
        counts = Counter([*taken, *(_portable(tool.name) for _, tool in self.listed)])
        tools: dict[str, BaseTool] = {}
        for server, tool in self.listed:
            name = _portable(tool.name)
            name = name if counts[name] == 1 else _portable(f"{server.name}_{tool.name}")
            if name in tools or name in taken:
                name = f"{name[: _MAX_NAME - 7]}_{digest(server.name, tool.name)[:6]}"
            tools[name] = _runnable(name, server, tool)
        return list(tools.values())


async def offer(path: str) -> Offer:
    servers = _connections.get(path)
    if servers is None or any(server.needs_attention for server in servers):
        servers = await in_background(_attend(path))
    listed = [(server, tool) for server in servers for tool in server.tools]
    return Offer(listed, {server.name: server.problem for server in servers if server.problem})


async def _attend(path: str) -> list[Connection]:
    if path not in _connections:
        entries = await asyncio.to_thread(read_entries, Path(path))
        _connections.setdefault(path, [Connection(name, entry) for name, entry in entries.items()])
    await asyncio.gather(*(server.refresh() for server in _connections[path]))
    return _connections[path]


def _portable(name: str) -> str:
    """Providers refuse every tool if one name has other characters, or more of them."""
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return plain if len(plain) <= _MAX_NAME else f"{plain[: _MAX_NAME - 7]}_{digest(name)[:6]}"


def _runnable(name: str, server: Connection, tool: Tool) -> BaseTool:
    async def call(**args: Any) -> ToolMessage:
        content, artifact = converted(await in_background(server.call(tool.name, args)))
        # As a message, since LangChain would turn a block of audio into text.
        return ToolMessage(content, artifact=artifact, name=name, tool_call_id="")

    is_hinted = bool(tool.annotations and tool.annotations.read_only_hint)
    listed = server.entry.read_only
    policy = ToolPolicy(
        read_only=is_hinted if listed is None else bool({tool.name, name} & set(listed)),
        needs_approval=not {tool.name, name} & set(server.entry.auto_approve),
    )
    runnable = _Remote(
        name=name,
        description=tool.description or tool.title or "",
        args_schema=tool.input_schema,
        coroutine=call,
    )
    return with_policy(runnable, policy)


class _Remote(StructuredTool):
    async def _arun(self, /, **args: Any) -> Any:  # type: ignore[override]
        """LangChain's own would swallow an argument named `config` or `run_manager`."""
        return await self.coroutine(**args)  # type: ignore[misc]
