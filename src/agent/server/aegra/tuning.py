"""Work that a busy server can do without."""

import gc
import time
from typing import Any
from weakref import WeakKeyDictionary

from agent.server.aegra.services import database

_TRUSTED_SECONDS = 1
_YOUNG_OBJECTS = 20_000


def apply() -> None:
    _ping_less(database().lg_pool)
    # What is loaded by now stays, and most of what a run makes is freed without a collection.
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)


def _ping_less(pool: Any) -> None:
    """The pool pings a connection before each use, which doubles a checkpoint's round trips."""
    ping, pinged = pool._check, WeakKeyDictionary[Any, float]()

    async def check(connection: Any) -> None:
        if time.monotonic() - pinged.get(connection, 0) > _TRUSTED_SECONDS:
            await ping(connection)
            pinged[connection] = time.monotonic()

    pool._check = check
