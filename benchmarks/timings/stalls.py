"""The longest time for which a large request or result keeps the event loop from other runs."""

import asyncio
import random
import time
from collections.abc import Iterator
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver

from agent import build_graph
from agent.tools import email, read_only
from timings import Row

_REQUEST = "Find the price of L1 and email it to shop@example.com."


async def _longest(graph: Any, request: str) -> float:
    given = {"messages": [request]}
    config = {"configurable": {"thread_id": str(random.random()), "model": "custom/errand"}}
    run, longest = asyncio.ensure_future(graph.ainvoke(given, config)), 0.0
    while not run.done():
        start = time.perf_counter()
        await asyncio.sleep(0.001)
        longest = max(longest, time.perf_counter() - start)
    assert len(run.result()["messages"]) > 3
    return longest


def stalls() -> Iterator[Row]:
    chance, results = random.Random(1), ["The price is 5."]

    @read_only
    async def network_search(query: str) -> str:
        """Searches."""
        return results[0]

    numbers = str([round(chance.uniform(0, 9999), 2) for _ in range(100_000)])
    graph = build_graph([network_search, email], InMemorySaver())
    with asyncio.Runner() as loop:
        loop.run(_longest(graph, _REQUEST))
        for work, (request, results[0]) in {
            "a request of 990,000 Chinese characters": ("委员会在码头开会。" * 110_000, "5"),
            "a request of 100,000 numbers": (numbers, "It is 1,234.50, or 77."),
            "a result of 100,000 numbers": ("", numbers),
        }.items():
            longest = min(loop.run(_longest(graph, f"{request}\n{_REQUEST}")) for _ in range(3))
            yield Row(f"The longest stall, with {work}", longest * 1000, 100, "the limit", "ms", 1)
