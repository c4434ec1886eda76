"""The routes that an operator's monitoring asks: metrics, and readiness."""

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from agent.server.aegra.services import outage


class Monitoring:
    def __init__(self, app: ASGIApp, has_databases: bool) -> None:
        self.app, self.has_databases = app, has_databases

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path, reply = scope.get("path"), self.app
        if path == "/metrics":
            reply = Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
        elif path in {"/ready", "/health"} and self.has_databases and (down := await outage()):
            reply = JSONResponse({"detail": f"{down} does not answer."}, 503)
        await reply(scope, receive, send)
