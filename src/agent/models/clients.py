"""Chat clients for OpenAI-compatible servers."""

import asyncio
import json
import ssl
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from functools import cache
from typing import Any, cast

import httpx2
import openai
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_deepseek import ChatDeepSeek
from langchain_openai import ChatOpenAI
from langchain_openai.chat_models.base import BaseChatOpenAI
from pydantic import Field

from agent.environment import env
from agent.models.catalog import ModelSpec
from agent.models.errors import BrokenStream, detail_of, from_response

_OPENAI_HEADERS = {"openai-organization": "OPENAI_ORG_ID", "openai-project": "OPENAI_PROJECT_ID"}
_FAILED_FINISHES = ("insufficient_system_resource", "aborted", "error")


class _WholeReplies(BaseChatOpenAI):
    """Raises on a stream that ends early, which would otherwise pass for a short reply."""

    spec: Any = Field(exclude=True, repr=False)

    async def _astream(
        self, messages: list[BaseMessage], stop: list[str] | None = None, *_: Any, **kwargs: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        body = self._get_request_payload(messages, stop=stop, **kwargs)
        extra = body.pop("extra_body", None) or {}
        body |= {"stream": True, "stream_options": {"include_usage": True}, **extra}
        finish = ""
        ending: dict[str, Any] = {}
        fragments: list[dict[str, Any]] = []
        async with aclosing(self._events(body)) as events:
            async for event in events:
                choice = (event.get("choices") or [{}])[0]
                delta = choice.get("delta") or {}
                finish = choice.get("finish_reason") or finish
                # A call is of use only whole, so its tokens are not passed on one by one.
                fragments += delta.pop("tool_calls", None) or []
                if choice.get("finish_reason") or event.get("usage"):
                    ending |= {key: value for key, value in event.items() if value}
                if any(value for key, value in delta.items() if key != "role"):
                    yield self._chunk({}, {"delta": delta})
        if not finish or finish in _FAILED_FINISHES:
            raise BrokenStream(finish or "the connection closed")
        delta = {"tool_calls": _whole_calls(fragments)}
        last = self._chunk(ending, {"delta": delta, "finish_reason": finish})
        cast(AIMessageChunk, last.message).chunk_position = "last"
        yield last

    async def _events(self, body: dict[str, Any]) -> AsyncGenerator[dict[str, Any], None]:
        """Past the OpenAI SDK, whose typing of each message and token costs more than the rest."""
        client = cast(httpx2.AsyncClient, self.http_async_client)
        # As ASCII, so that half of a surrogate pair from a model can be sent back.
        async with client.sse(
            "chat/completions", method="POST", content=json.dumps(body)
        ) as source:
            if not source.response.is_success:
                await source.response.aread()
                raise from_response(source.response, self.spec)
            source.response.headers["content-type"] = "text/event-stream"  # Proxies mislabel it.
            async for event in source:
                if event.data and not event.data.startswith("[DONE]"):
                    data = json.loads(event.data)
                    if problem := data.get("error"):
                        raise BrokenStream(detail_of(problem, self.spec))
                    yield data

    def _chunk(self, event: dict[str, Any], choice: dict[str, Any]) -> ChatGenerationChunk:
        event = event | {"choices": [choice]}
        chunk = self._convert_chunk_to_generation_chunk(event, AIMessageChunk, None)
        return cast(ChatGenerationChunk, chunk)


def _whole_calls(fragments: list[dict[str, Any]]) -> list[dict[str, Any]]:
    calls: list[dict[str, Any]] = []
    open_calls: dict[Any, dict[str, Any]] = {}
    for fragment in fragments:
        call, function = open_calls.get(fragment.get("index")), fragment.get("function") or {}
        # Some servers give every call the same index, or none.
        if call is None or (
            function.get("name") and fragment.get("id") not in {None, "", call["id"]}
        ):
            call = {"index": len(calls), "id": fragment.get("id"), "name": "", "parts": []}
            open_calls[fragment.get("index")] = call
            calls.append(call)
        call["name"] = call["name"] or function.get("name") or ""
        call["parts"].append(function.get("arguments") or "")
    return [
        call | {"function": {"name": call["name"], "arguments": "".join(call["parts"])}}
        for call in calls
    ]


class _OpenAI(_WholeReplies, ChatOpenAI):
    pass


class _Compatible(_WholeReplies, ChatDeepSeek):
    """Built on DeepSeek's client for every other server, since it alone keeps reasoning."""

    provider: str

    def _get_ls_params(self, stop: list[str] | None = None, **kwargs: Any) -> Any:
        return {**super()._get_ls_params(stop, **kwargs), "ls_provider": self.provider}

    def _get_request_payload(self, input_: LanguageModelInput, **kwargs: Any) -> dict[str, Any]:
        payload = super()._get_request_payload(input_, **kwargs)
        if self.provider not in {"deepseek", "ollama"}:
            return payload
        messages = self._convert_input(input_).to_messages()
        for message, entry in zip(messages, payload["messages"], strict=True):
            if entry["role"] != "assistant":
                continue
            if self.provider == "deepseek" and "tools" in payload:  # It gives 400 otherwise.
                entry["reasoning_content"] = message.additional_kwargs.get("reasoning_content", "")
            if self.provider == "ollama" and entry.get("tool_calls"):
                entry["content"] = ""  # Qwen's template drops the calls of a turn that has text.
        return payload


# A connection belongs to the event loop that opened it.
_clients: dict[asyncio.AbstractEventLoop, dict[str, BaseChatModel]] = {}
_MAX_CLIENTS = 64


async def client_for(spec: ModelSpec, silence: float) -> BaseChatModel:
    """A cached client that gives up on a server after `silence` seconds without a byte."""
    for closed in [loop for loop in list(_clients) if loop.is_closed()]:
        _clients.pop(closed, None)
    clients = _clients.setdefault(asyncio.get_running_loop(), {})
    key = repr((spec.id, spec.body, spec.provider.base_url, spec.provider.key, silence))
    if key not in clients:
        if len(clients) >= _MAX_CLIENTS:
            del clients[next(iter(clients))]
        clients.setdefault(key, await asyncio.to_thread(_build, spec, silence))
    return clients[key]


_tls = cache(ssl.create_default_context)


def _build(spec: ModelSpec, silence: float) -> BaseChatModel:
    # Left unset, the SDK would take OPENAI_API_KEY, whichever server this is.
    key = spec.provider.key or "none"
    headers = {"authorization": f"Bearer {key}", "content-type": "application/json"}
    for header, variable in _OPENAI_HEADERS.items() if spec.provider.name == "openai" else ():
        headers |= {header: env(variable)} if env(variable) else {}
    settings: dict[str, Any] = {
        "spec": spec,
        "model": spec.name,
        "base_url": spec.provider.base_url,
        "api_key": key,
        "extra_body": spec.body or None,
        "http_client": openai.DefaultHttpxClient(verify=_tls()),
        "http_async_client": openai.DefaultAsyncHttpxClient(
            base_url=spec.provider.base_url,
            headers=headers,
            timeout=httpx2.Timeout(silence, connect=min(silence, 10)),
            verify=_tls(),
        ),
        "use_responses_api": False,
    }
    if spec.provider.name == "openai":
        return _OpenAI(**settings)
    return _Compatible(provider=spec.provider.name, **settings)
