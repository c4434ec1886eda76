"""Serves synchronous callers from async code, so that each piece of logic is written once."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import cache, wraps
from queue import SimpleQueue
from typing import Any


@cache
def _loop() -> asyncio.AbstractEventLoop:
    # One lasting loop keeps HTTP connections open between calls, and works inside a notebook.
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="anyreact", daemon=True).start()
    return loop


async def in_background[T](work: Coroutine[Any, Any, T]) -> T:
    """For connections that must outlive the caller's event loop."""
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, _loop()))


def blocking[**P, T](function: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        future = asyncio.run_coroutine_threadsafe(function(*args, **kwargs), _loop())
        try:
            return future.result()
        finally:
            future.cancel()  # Ctrl-C must stop the work too.

    return call


def iterate[T](items: AsyncIterator[T]) -> Iterator[T]:
    """Leaving early, as on Ctrl-C, cancels the work and waits for it to tidy up."""
    queue: SimpleQueue[tuple[T] | None] = SimpleQueue()
    ended = threading.Event()

    async def pump() -> None:
        try:
            async for item in items:
                queue.put((item,))
        finally:
            queue.put(None)
            ended.set()

    future = asyncio.run_coroutine_threadsafe(pump(), _loop())
    try:
        while box := queue.get():
            yield box[0]
        future.result()
    finally:
        future.cancel()
        ended.wait(timeout=10)
