"""The client for OpenAI-compatible servers.

LangChain's own drop or cannot send back reasoning and signatures, and pass a cut stream for a
short reply. The SDK under them costs more to import, and for each token, than the rest of a step.
"""

import asyncio
import json
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing
from typing import Any

import httpx2
from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.base import LangSmithParams
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from pydantic import Field

from agent.models import quirks
from agent.models.errors import BadRequest, BrokenStream, from_event, from_status
from agent.models.quirks import Body, Quirk
from agent.models.wire import Completion, entries
from agent.sync_bridge import blocking
from agent.tls import tls_context

_FAILED_FINISHES = ("insufficient_system_resource", "aborted", "error")

_learnt: dict[tuple[str, str], list[Quirk]] = {}
# A connection belongs to the event loop that opened it.
_pools: dict[asyncio.AbstractEventLoop, asyncio.Future[httpx2.AsyncClient]] = {}


class CompatibleModel(BaseChatModel):
    spec: Any = Field(exclude=True, repr=False)
    silence: float
    """The seconds without a byte after which a server is given up on."""
    extra_body: Body | None = Field(default=None, repr=False)

    @property
    def _llm_type(self) -> str:
        return "openai-compatible"

    def _get_ls_params(self, stop: list[str] | None = None, **kwargs: Any) -> LangSmithParams:
        return {
            "ls_model_type": "chat",
            "ls_provider": self.spec.provider.name,
            "ls_model_name": self.spec.name,
        }

    def bind_tools(self, tools: Sequence[Any], **_: Any) -> Runnable[Any, AIMessage]:
        return self.bind(tools=tools)

    def _generate(self, messages: list[BaseMessage], *_: Any, **kwargs: Any) -> ChatResult:
        return blocking(self._agenerate)(messages, **kwargs)

    async def _agenerate(self, messages: list[BaseMessage], *_: Any, **kwargs: Any) -> ChatResult:
        completion = Completion()
        pieces = [piece async for piece in self._pieces(messages, kwargs, completion)]
        message = completion.last_chunk(*map("".join, zip(*pieces, strict=True)))
        return ChatResult(generations=[ChatGeneration(message=message)])

    async def _astream(
        self, messages: list[BaseMessage], *_: Any, **kwargs: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        completion = Completion()
        async with aclosing(self._pieces(messages, kwargs, completion)) as pieces:
            async for text, reasoning in pieces:
                extras = {"reasoning_content": reasoning} if reasoning else {}
                chunk = AIMessageChunk(content=text, additional_kwargs=extras)
                yield ChatGenerationChunk(message=chunk)
        yield ChatGenerationChunk(message=completion.last_chunk())

    async def _pieces(
        self, messages: list[BaseMessage], options: Body, completion: Completion
    ) -> AsyncGenerator[tuple[str, str]]:
        """Text and reasoning as they come. A refusal that points to a quirk gets another try."""
        extra = options.pop("extra_body", None) or self.extra_body or {}
        body = {"model": self.spec.name, "messages": entries(messages), "stream": True}
        body |= {"stream_options": {"include_usage": True}}
        body |= {key: value for key, value in options.items() if value is not None} | extra
        tried, has_begun = _learnt.get(self.spec.address) or quirks.known(self.spec.id), False
        while True:
            try:
                async with aclosing(self._events(quirks.mended(body, tried), completion)) as events:
                    async for event in events:
                        has_begun = True
                        if any(piece := completion.take(event)):
                            yield piece
                break
            except BadRequest as refusal:
                if has_begun or not (quirk := quirks.suspected(refusal.said, body, tried)):
                    raise
                tried = [*tried, quirk]
        if not completion.finish or completion.finish in _FAILED_FINISHES:
            raise BrokenStream(completion.finish or "the connection closed")
        _learnt[self.spec.address] = [quirk for quirk in tried if quirk.lasts]

    async def _events(self, body: Body, completion: Completion) -> AsyncGenerator[Body]:
        provider = self.spec.provider
        async with (await _pool()).sse(
            provider.endpoint("chat/completions"),
            method="POST",
            # As ASCII, so that half of a surrogate pair from a model can be sent back.
            content=json.dumps(body),
            headers=provider.headers,
            timeout=httpx2.Timeout(self.silence, connect=min(self.silence, 10)),
        ) as source:
            response = source.response
            if not response.is_success:
                await response.aread()
                raise from_status(response.status_code, response.text, self.spec, response.headers)
            # Proxies mislabel a stream, and some servers answer a request for one with plain JSON.
            if "event-stream" not in response.headers.get("content-type", ""):
                async for event in _unlabelled(response):
                    yield self._checked(event)
                return
            async for item in source:
                if item.data.startswith("[DONE]"):
                    completion.finish = completion.finish or "stop"
                elif item.data:
                    yield self._checked(json.loads(item.data))

    def _checked(self, event: Body) -> Body:
        if problem := event.get("error"):
            raise from_event(problem, self.spec)
        return event


async def _unlabelled(response: httpx2.Response) -> AsyncIterator[Body]:
    rest = []
    async for line in response.aiter_lines():
        if not line.startswith("data:"):
            rest.append(line)
        elif (data := line[5:].strip()) and data != "[DONE]":
            yield json.loads(data)
    if (whole := "\n".join(rest).strip()).startswith("{"):
        yield json.loads(whole)


async def _pool() -> httpx2.AsyncClient:
    if (loop := asyncio.get_running_loop()) not in _pools:
        for closed in [other for other in list(_pools) if other.is_closed()]:
            _pools.pop(closed, None)
        _pools[loop] = loop.run_in_executor(None, _open_pool)
    return await asyncio.shield(_pools[loop])


def _open_pool() -> httpx2.AsyncClient:
    limits = httpx2.Limits(max_connections=1000, max_keepalive_connections=100)
    return httpx2.AsyncClient(verify=tls_context(), limits=limits, follow_redirects=True)
