"""A deployed assistant as the agent under test, through langgraph-sdk."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import httpx
from langgraph.types import Command
from langgraph_sdk import get_client, get_sync_client
from langgraph_sdk.client import LangGraphClient

from agent.connection import connection
from agent.evals.candidate import Solver
from agent.evals.solvers import Part, State, Thread, player
from agent.evals.task import TaskInput

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)


def find_assistant(url: str, name: str) -> str:
    """The assistant's id, once it is known to take a world. Any other graph would ignore the
    world and use its real tools."""
    try:
        with get_sync_client(**connection(url)) as client:
            if not _UUID.fullmatch(name):
                default = client.assistants.search(graph_id=name, metadata={"created_by": "system"})
                name = default[0]["assistant_id"] if default else name
            schema = client.assistants.get_schemas(name)["input_schema"] or {}
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise ValueError(f"Cannot read the assistant {name!r} at {url}: {error}") from None
    if "world" not in schema.get("properties", {}):
        raise ValueError(
            f"The assistant at {url} takes no closed world, so evaluating it could send real mail."
        )
    return name


@dataclass
class _OnServer:
    client: LangGraphClient
    thread: str
    assistant: str
    settings: dict[str, Any]

    async def stream(self, given: State | Command[Any]) -> AsyncIterator[Part]:
        start: dict[str, Any]
        if isinstance(given, Command):
            start = {"command": {"resume": given.resume}}
        else:
            start = {"input": given | {"messages": [one.model_dump() for one in given["messages"]]}}
        async for part in self.client.runs.stream(
            self.thread,
            self.assistant,
            context=self.settings or None,
            stream_mode=["values", "custom"],
            on_disconnect="cancel",
            **start,
        ):
            if part.event == "error":
                raise RuntimeError(f"the server said: {part.data.get('message')}")
            yield part.event, part.data


def deployed(url: str, assistant: str, settings: dict[str, Any]) -> Solver:
    client = get_client(**connection(url))

    @asynccontextmanager
    async def opened(scene: TaskInput) -> AsyncIterator[Thread]:
        thread = (await client.threads.create())["thread_id"]
        try:
            yield _OnServer(client, thread, assistant, settings)
        finally:
            await client.threads.delete(thread)

    return player(opened)
