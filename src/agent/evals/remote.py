"""A deployed assistant as the agent under test, through langgraph-sdk."""

import re
from collections.abc import AsyncIterator
from typing import Any

import httpx
from langchain_core.messages import BaseMessage
from langgraph_sdk import get_client, get_sync_client

from agent.connection import connection
from agent.evals.candidate import Solver
from agent.evals.solvers import State, graph_input, player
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


def deployed(url: str, assistant: str, settings: dict[str, Any]) -> Solver:
    client = get_client(**connection(url))

    async def run(messages: list[BaseMessage], scene: TaskInput) -> AsyncIterator[State]:
        # A run without a thread leaves nothing behind on the server.
        async for part in client.runs.stream(
            None,
            assistant,
            input=graph_input([message.model_dump() for message in messages], scene),
            context=settings or None,
            stream_mode="values",
            on_disconnect="cancel",
        ):
            if part.event == "error":
                raise RuntimeError(f"the server said: {part.data.get('message')}")
            if part.event == "values":
                yield part.data

    return player(run)
