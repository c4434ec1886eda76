"""A thread on a deployed server."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from langchain_core.messages import AIMessageChunk, convert_to_messages
from langgraph_sdk import get_sync_client
from langgraph_sdk.client import SyncLangGraphClient

from agent.cli.threads import Snapshot
from agent.connection import connection


class RemoteThread:
    def __init__(
        self, client: SyncLangGraphClient, thread: str, assistant: str, settings: dict[str, Any]
    ) -> None:
        self.client, self.id, self.assistant, self.settings = client, thread, assistant, settings
        self.place = "Assistant", assistant

    def stream(self, given: str | dict[str, Any], modes: list[str]) -> Iterator[tuple[str, Any]]:
        start: Any = {"command": {"resume": given}}
        if isinstance(given, str):
            start = {"input": {"messages": [{"role": "user", "content": given}]}}
        wanted: Any = [{"messages": "messages-tuple"}.get(mode, mode) for mode in modes]
        run: dict[str, Any] = {}
        try:
            for event, data, *_ in self.client.runs.stream(
                self.id,
                self.assistant,
                context=self.settings or None,
                stream_mode=wanted,
                on_run_created=run.update,
                **start,
            ):
                if event == "error":
                    raise OSError(f"The run failed on the server: {self._reason(run, data)}")
                if event == "messages" and data[0]["type"] == "AIMessageChunk":
                    fields = {key: data[0][key] for key in ("content", "additional_kwargs")}
                    yield event, (AIMessageChunk(**fields),)
                elif event == "updates":
                    data.pop("__interrupt__", None)
                    data.pop("begin", None)
                    yield event, {node: _with_messages(update) for node, update in data.items()}
        except KeyboardInterrupt:
            if run:
                self.client.runs.cancel(self.id, run["run_id"])
            raise

    def _reason(self, run: dict[str, Any], error: dict[str, Any]) -> Any:
        # Aegra streams only the error's type, and keeps its text with the run.
        record: Any = self.client.runs.get(self.id, run["run_id"]) if run else {}
        return record.get("error_message") or error.get("message")

    def snapshot(self) -> Snapshot:
        state: Any = self.client.threads.get_state(self.id)
        pauses = [pause["value"] for task in state["tasks"] for pause in task["interrupts"]]
        return Snapshot(_with_messages(state["values"]), pauses[0] if pauses else None)


def _with_messages(values: dict[str, Any] | None) -> dict[str, Any]:
    values = values or {}
    return values | {"messages": convert_to_messages(values.get("messages", []))}


@contextmanager
def open_thread(
    settings: dict[str, Any], name: str | None, resume: bool, url: str, assistant: str | None
) -> Iterator[RemoteThread]:
    with connected(url) as client:
        if name:
            thread = client.threads.get(name)
        elif not resume:
            thread = client.threads.create()
        elif latest := client.threads.search(limit=1, sort_by="updated_at", sort_order="desc"):
            thread = latest[0]
        else:
            raise ValueError("There is no thread to resume.")
        if assistant is None:  # A decision carries on the run that asked for it.
            paused: Any = next(iter(client.runs.list(thread["thread_id"], limit=1)), {})
            assistant, stored = paused.get("assistant_id", "agent"), paused.get("kwargs", paused)
            settings = (stored.get("context") or {}) | settings
        yield RemoteThread(client, thread["thread_id"], assistant, settings)


def paused_threads(url: str) -> list[tuple[str, Snapshot]]:
    with connected(url) as client:
        names: list[str] = []
        while page := client.threads.search(status="interrupted", limit=100, offset=len(names)):
            names += [thread["thread_id"] for thread in page]
        return [(name, RemoteThread(client, name, "", {}).snapshot()) for name in names]


@contextmanager
def connected(url: str) -> Iterator[SyncLangGraphClient]:
    try:
        with get_sync_client(**connection(url)) as client:
            yield client
    except httpx.HTTPStatusError as error:
        status = error.response.status_code
        if status == 401:
            raise ValueError("The server needs a valid token in ANYREACT_API_TOKEN.") from None
        kind = ValueError if status < 500 and status != 429 else OSError
        raise kind(f"The server gave {status}: {str(error).splitlines()[0]}") from None
    except (httpx.TransportError, httpx.InvalidURL) as error:
        reason = type(error).__name__
        raise OSError(f"The server did not answer ({reason}). Start it, or check --url.") from None
