"""Serves synchronous callers from async code, so that each piece of logic is written once."""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


@cache
def _loop() -> asyncio.AbstractEventLoop:
    # One lasting loop keeps HTTP connections open between calls, and works inside a notebook.
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="anyreact", daemon=True).start()
    return loop


async def in_background(work: Coroutine[Any, Any, T]) -> T:
    """For connections that must outlive the caller's event loop."""
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, _loop()))


def blocking(function: Callable[P, Coroutine[Any, Any, T]]) -> Callable[P, T]:
    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        future = asyncio.run_coroutine_threadsafe(function(*args, **kwargs), _loop())
        try:
            return future.result()
        finally:
            future.cancel()  # Ctrl-C must stop the work too.

    return call
