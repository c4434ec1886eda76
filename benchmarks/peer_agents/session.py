"""What every peer is given for one trial: the same model, tools and budget, and one meter."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, Self, TypeVar
from uuid import uuid4

import httpx2
from langchain_core.messages import ToolCall
from openai import AsyncOpenAI

from agent.evals.transcript import Step, Transcript
from agent.tools import BUILTIN_TOOLS
from agent.tools.running import run_tool
from agent.tools.workspace import Workspace
from agent.tools.world import World
from peer_agents import smollm2

T = TypeVar("T")
Ask = Callable[[str], Awaitable[str]]

TOOLS = {tool.name: tool for tool in BUILTIN_TOOLS if tool.name != "deep_think"}
INSTRUCTIONS = (
    "Complete every part of the user's request. Look facts up with network_search, never from "
    "memory, and use one tool at a time. When all is done, give the user the answer."
)
CONTEXT = 8192


class OutOfStepsError(Exception):
    pass


class UnreadableError(Exception):
    pass


@dataclass(frozen=True)
class Rules:
    model: str
    base_url: str
    api_key: str
    max_steps: int
    max_tokens: int
    smollm2_tools: bool
    """Write tools in SmolLM2's own format, which its published chat template leaves out."""


class Session(httpx2.AsyncBaseTransport, httpx2.BaseTransport):
    """Also the HTTP transport of the peer's own client, so that all are measured alike."""

    def __init__(self, rules: Rules, world: World, transcript: Transcript) -> None:
        self.rules, self.server_failed = rules, False
        self._transcript = transcript
        self._workspace = Workspace(
            world.search, world.deliver, self._help, CONTEXT, failing=world.failing
        )
        self._server = httpx2.AsyncClient(timeout=None, trust_env=False)
        self._loop = asyncio.get_running_loop()
        self._waiting: list[Future[Any]] = []
        self.http = httpx2.AsyncClient(transport=self, timeout=None)
        self.blocking_http = httpx2.Client(transport=self, timeout=None)
        self._openai = AsyncOpenAI(
            base_url=rules.base_url, api_key=rules.api_key, http_client=self.http, max_retries=0
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        # A peer that runs in a thread must stop using the server when its time is up.
        for future in self._waiting:
            future.cancel()
        await self._server.aclose()

    async def call(self, name: str, args: dict[str, Any]) -> str:
        step = Step(tool=name, args=args)
        self._transcript.last.steps.append(step)
        call = ToolCall(name=name, args=args, id=uuid4().hex)
        message = await run_tool(TOOLS[name], call, self._workspace)
        step.observe(message)
        return message.text

    def from_thread(self, work: Coroutine[Any, Any, T]) -> T:
        if self._server.is_closed:
            work.close()
            raise TimeoutError("the trial is over")
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        self._waiting.append(future)
        return future.result()

    async def complete(self, messages: list[Any]) -> str:
        reply = await self._openai.chat.completions.create(
            model=self.rules.model, messages=messages
        )
        return reply.choices[0].message.content or ""

    async def _help(self, prompt: str) -> str:
        return await self.complete([{"role": "user", "content": prompt}])

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        return self.from_thread(self.handle_async_request(request))

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        body = json.loads(request.read())
        body.pop("max_completion_tokens", None)  # Local servers ignore it.
        body |= {"temperature": 0, "max_tokens": self.rules.max_tokens}
        if "tools" not in body:
            body.pop("parallel_tool_calls", None)
        translate = self.rules.smollm2_tools and "tools" in body
        self.server_failed = True
        response = await self._server.post(
            request.url,
            json=smollm2.render(body) if translate else body,
            headers={"Authorization": f"Bearer {self.rules.api_key}"},
        )
        if response.is_error:
            return httpx2.Response(response.status_code, text=response.text)
        reply, self.server_failed = response.json(), False
        self._meter(reply)
        if translate:
            reply = smollm2.read(reply, body.get("parallel_tool_calls", True))
        return httpx2.Response(200, json=reply)

    def _meter(self, reply: dict[str, Any]) -> None:
        turn, message = self._transcript.last, reply["choices"][0]["message"]
        turn.replies.append(message.get("content") or json.dumps(message.get("tool_calls") or ""))
        turn.usage.model_calls += 1
        turn.usage.input_tokens += reply["usage"]["prompt_tokens"]
        turn.usage.output_tokens += reply["usage"]["completion_tokens"]
