"""A deployed assistant as the agent under test, through langgraph-sdk."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import httpx
from langchain_core.messages import HumanMessage
from langgraph.types import Command
from langgraph_sdk import get_client, get_sync_client
from langgraph_sdk.client import LangGraphClient

from agent.connection import connection
from agent.digest import digest
from agent.evals.candidate import Solver
from agent.evals.recorder import State
from agent.evals.solvers import STREAMS, Part, Thread, player
from agent.evals.task import TaskInput

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)


class Assistant:
    def __init__(self, url: str, name: str) -> None:
        """Refuses one that takes no world. It would ignore the world and use its real tools."""
        self.url = url
        # A login in the address must not reach the results.
        self.address = url.rpartition("@")[2].rstrip("/")
        try:
            with get_sync_client(**connection(url)) as client:
                if not _UUID.fullmatch(name):
                    found = client.assistants.search(
                        graph_id=name, metadata={"created_by": "system"}
                    )
                    name = found[0]["assistant_id"] if found else name
                schemas = client.assistants.get_schemas(name)
                if "world" not in (schemas["input_schema"] or {}).get("properties", {}):
                    raise ValueError(
                        f"The assistant at {self.address} takes no closed world, so evaluating "
                        "it could send real mail."
                    )
                stored = client.assistants.get(name)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise ValueError(
                f"Cannot read the assistant {name!r} at {self.address}: {error}"
            ) from None
        self.id = name
        self.code = f"server+{digest(schemas, stored.get('config'), stored.get('context'))[:8]}"
        """All that a client can see of the code."""

    def solver(self, settings: dict[str, Any], real: frozenset[str]) -> Solver:
        client = get_client(**connection(self.url))
        self._check(_OnServer(client, self.id, TaskInput(request=["Hello."]), settings, real))

        @asynccontextmanager
        async def opened(scene: TaskInput) -> AsyncIterator[Thread]:
            thread = _OnServer(client, self.id, scene, settings, real)
            thread.id = (await client.threads.create())["thread_id"]
            try:
                yield thread
            finally:
                with suppress(httpx.HTTPError):  # The trial's own result or error matters more.
                    await client.threads.delete(thread.id)

        return player(opened)

    def _check(self, probe: _OnServer) -> None:
        """Starts a run and stops it before the model, by when its world has been checked."""
        start = probe.arguments(probe.input([HumanMessage(probe.scene.request[0])]))
        try:
            with get_sync_client(**connection(self.url)) as client:
                for part in client.runs.stream(None, self.id, interrupt_before=["model"], **start):
                    _raise_error(part)
        except (httpx.HTTPError, RuntimeError) as error:
            if re.search(r"validation errors? for World", str(error)):
                raise ValueError(
                    f"The assistant at {self.address} runs an older release, which would really "
                    "run its own tools in an evaluation. Upgrade anyreact on the server."
                ) from None
            raise ValueError(
                f"The assistant at {self.address} cannot be evaluated: {str(error).rstrip('.')}. "
                "It needs ANYREACT_CLOSED_WORLDS=1 and a release after 0.2.0."
            ) from None


class _OnServer(Thread):
    id: str

    def __init__(
        self,
        client: LangGraphClient,
        assistant: str,
        scene: TaskInput,
        settings: dict[str, Any],
        real: frozenset[str],
    ) -> None:
        super().__init__(scene, real)
        self.client, self.assistant, self.settings = client, assistant, settings

    def arguments(self, given: State | Command[Any]) -> dict[str, Any]:
        usual = {"context": self.settings or None, "stream_mode": STREAMS}
        if isinstance(given, Command):
            return usual | {"command": {"resume": given.resume}}
        messages = [message.model_dump() for message in given["messages"]]
        return usual | {"input": given | {"messages": messages}}

    async def stream(self, given: State | Command[Any]) -> AsyncIterator[Part]:
        async for part in self.client.runs.stream(
            self.id, self.assistant, on_disconnect="cancel", **self.arguments(given)
        ):
            _raise_error(part)
            yield part.event, part.data


def _raise_error(part: Any) -> None:
    if part.event == "error":
        raise RuntimeError(f"the server said: {part.data.get('message')}")
