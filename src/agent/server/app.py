"""The application into which a server mounts its own routes."""

import logging
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from agent.server.gate import MAX_BODY_BYTES, Gate
from agent.server.one_run import OneRunPerThread
from agent.server.users import tokens


@asynccontextmanager
async def _lifespan(_: FastAPI) -> AsyncIterator[None]:
    tokens()  # Stops a deployed server that has none.
    for client in ("httpx", "httpx2"):  # They log each URL whole, its password included.
        logging.getLogger(client).setLevel(logging.WARNING)
    yield


app = FastAPI(title="anyreact", lifespan=_lifespan)
# The last one added sees a request first.
if "aegra_api" in sys.modules:
    app.add_middleware(OneRunPerThread)
app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)  # If chunked.
app.add_middleware(Gate)
