"""The application into which a server mounts its own routes."""

import logging
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from fastapi import FastAPI
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from agent.environment import is_development
from agent.metrics import meters
from agent.server import aegra, pickles
from agent.server.gate import MAX_BODY_BYTES, Gate
from agent.server.monitoring import Monitoring
from agent.users import tokens

_IS_AEGRA = "aegra_api" in sys.modules


@asynccontextmanager
async def _lifespan(_: FastAPI) -> AsyncIterator[None]:
    tokens()  # Stops a deployed server that has none.
    meters()
    for client in ("httpx", "httpx2"):  # They log each URL whole, its password included.
        logging.getLogger(client).setLevel(logging.WARNING)
    if is_development():
        await pickles.migrate()
    async with aegra.running() if _IS_AEGRA else nullcontext():
        yield


app = FastAPI(title="anyreact", lifespan=_lifespan)
if _IS_AEGRA:
    aegra.install(app)
# The last one added sees a request first.
app.add_middleware(Monitoring, has_databases=_IS_AEGRA)
app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)  # If chunked.
app.add_middleware(Gate)
