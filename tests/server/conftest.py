import asyncio
import json
import sys
from contextlib import ExitStack
from dataclasses import dataclass

import httpx
import pytest
from langgraph_sdk import get_client

from tests.support import servers
from tests.support.provider import Provider
from tests.support.smtp import Inbox, mail_server

# One name begins with the other, which a store that matches by prefix would confuse.
TOKENS = {"ann": "ann-token-0123456789", "anna": "anna-token-0123456789"}
KEY = "sk-operators-key-0123456789"


@dataclass
class Stack:
    kind: str
    server: servers.Server
    model: Provider
    inbox: Inbox
    tokens = TOKENS
    key = KEY

    def headers(self, user="ann"):
        return {"Authorization": f"Bearer {TOKENS[user]}"}

    def client(self, user="ann"):
        return get_client(url=self.server.url, api_key=None, headers=self.headers(user))

    def request(self, method, path, **options):
        return httpx.request(method, self.server.url + path, timeout=60, **options)


@pytest.fixture(scope="session", params=["dev", "aegra"])
def running(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    tickets = {
        "command": sys.executable,
        "args": [str(servers.ROOT / "tests/data/mcp_server.py")],
    }
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": {"tickets": tickets}}))
    with ExitStack() as held:
        model, inbox = held.enter_context(Provider(key=KEY)), held.enter_context(mail_server())
        servers.project(
            folder,
            ANYREACT_TOKENS=",".join(f"{user}:{token}" for user, token in TOKENS.items()),
            ANYREACT_MODEL="custom/default",
            ANYREACT_MODELS="custom/listed-*,embedded/*",
            ANYREACT_MCP_CONFIG=folder / "mcp.json",
            CUSTOM_BASE_URL=model.url,
            CUSTOM_API_KEY=KEY,
            SMTP_URL=f"smtp://127.0.0.1:{inbox.port}",
            EMAIL_FROM="agent@example.com",
            EMAIL_AUTO_APPROVE="@example.org",
            SEARCH_DIR="src/agent/samples",
        )
        if request.param == "dev":
            server = servers.dev(folder)
        else:
            server = servers.aegra(folder, **held.enter_context(servers.databases()))
        yield Stack(request.param, held.enter_context(server).ready(), model, inbox)


@pytest.fixture
def stack(running):
    running.model.respond, running.model.key, running.inbox.pause = None, KEY, 0
    running.model.script()
    running.model.forget()
    for seen in (running.model.requests, running.inbox.mails, running.inbox.envelopes):
        seen.clear()
    return running


@pytest.fixture
async def client(stack):
    async with stack.client() as client:
        yield client


@pytest.fixture
async def thread(client):
    return (await client.threads.create())["thread_id"]


@pytest.fixture
def ask(client, thread):
    """One run on the thread. Streamed, because Aegra polls every 2 s for a run that is awaited."""

    async def ask(given, assistant="agent", **options):
        start = {"input": {"messages": [given]}} if isinstance(given, str) else given
        async for part in client.runs.stream(thread, assistant, **start, **options):
            if part.event == "error":
                raise RuntimeError(part.data)
        state = await client.threads.get_state(thread)
        pauses = [pause["value"] for task in state["tasks"] for pause in task["interrupts"]]
        return state["values"] | {"pauses": pauses}

    return ask


@pytest.fixture
def until():
    async def until(condition):
        async with asyncio.timeout(30):
            while not condition():  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    return until
