"""Tavily, SearXNG and keyless web search."""

import asyncio
from contextlib import suppress
from typing import Any

import httpx
from langchain_core.tools import ToolException

from agent.environment import env
from agent.tls import tls_context
from agent.tools.search.hits import MAX_HITS, PASSAGE_CHARS, Hit

_TIMEOUT = 20
_TAVILY_ADVICE = {
    401: "check TAVILY_API_KEY",
    429: "too many requests",
    432: "the plan's limit is reached",
    433: "the spending limit is reached",
}
_SEARXNG_ADVICE = {403: "add json to search.formats in its settings", 429: "too many requests"}


async def tavily(query: str) -> list[Hit]:
    base = env("TAVILY_BASE_URL") or "https://api.tavily.com"
    return await _fetch(
        "Tavily",
        _TAVILY_ADVICE,
        method="POST",
        url=f"{base.rstrip('/')}/search",
        headers={"Authorization": f"Bearer {env('TAVILY_API_KEY')}"},
        json={"query": query, "max_results": MAX_HITS},
    )


async def searxng(query: str) -> list[Hit]:
    base = env("SEARXNG_URL").rstrip("/").removesuffix("/search")
    params = {"q": query, "format": "json"}
    return await _fetch(
        "SearXNG", _SEARXNG_ADVICE, method="GET", url=f"{base}/search", params=params
    )


async def keyless(query: str) -> list[Hit]:
    return await asyncio.to_thread(_ddgs, query)


def _ddgs(query: str) -> list[Hit]:
    from ddgs import DDGS  # Slow to import, and most set-ups never need it.
    from ddgs.exceptions import DDGSException

    try:
        rows = DDGS(timeout=_TIMEOUT).text(query, max_results=MAX_HITS)
    except DDGSException as error:
        # It raises this for "no results" and for engines that block us alike, so neither is
        # passed off as an empty result.
        raise ToolException(f"the web search failed: {error}") from error
    return _hits(rows, source="href", text="body")


async def _fetch(service: str, advice: dict[int, str], **request: Any) -> list[Hit]:
    # Messages name no address: it may hold a password.
    try:
        tls = await asyncio.to_thread(tls_context)
        async with httpx.AsyncClient(timeout=_TIMEOUT, verify=tls) as web:
            response = await web.request(**request)
    except httpx.HTTPError as error:
        reason = type(error).__name__
        raise ToolException(f"the search failed: {service} is unreachable ({reason})") from None
    if not response.is_success:
        reason = advice.get(response.status_code) or _reason(response)
        raise ToolException(f"the search failed: {service} gave {response.status_code} ({reason})")
    try:
        reply = response.json()
        hits = _hits(reply["results"], source="url", text="content")
        blocked = [": ".join(map(str, one)) for one in reply.get("unresponsive_engines") or []]
    except ValueError, KeyError, TypeError:
        raise ToolException(f"the search failed: {service} did not reply with results") from None
    if blocked and not hits:
        raise ToolException(f"the search failed: no engine answered ({'; '.join(blocked)[:300]})")
    return hits


def _reason(response: httpx.Response) -> str:
    with suppress(ValueError, AttributeError):
        stated = response.json().get("detail") or response.json().get("error")
        if isinstance(stated, dict):
            stated = stated.get("error") or stated.get("message")
        return str(stated or response.reason_phrase)[:300]
    return response.reason_phrase


def _hits(rows: list[dict[str, Any]], source: str, text: str) -> list[Hit]:
    return [
        Hit(row.get("title") or "", row[source], (row.get(text) or "")[:PASSAGE_CHARS])
        for row in rows[:MAX_HITS]
    ]
