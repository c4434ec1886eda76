"""Screens every request, those for routes that the server leaves outside `auth` included."""

import re

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from agent.environment import env_list
from agent.users import LOCAL, identify

MAX_BODY_BYTES = 10_000_000

_HEALTH = {"/ok", "/health", "/ready", "/live"}
_STUDIO = re.compile(r"https://(?:\w+\.)?smith\.langchain\.com")
_LOOPBACK = re.compile(r"(?:localhost|127(?:\.\d+){3}|\[?::1\]?)(?::\d+)?")


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else _refusal(scope)
        if refusal is None:
            await self.app(scope, receive, send)
        else:
            status, reason = refusal
            # Without this header, a browser would hide the reason from Studio.
            headers = {"access-control-allow-origin": "*"}
            await JSONResponse({"detail": reason}, status, headers)(scope, receive, send)


def _refusal(scope: Scope) -> tuple[int, str] | None:
    headers = Headers(scope=scope)
    if scope["path"] in _HEALTH:
        return None
    if "/internal/" in scope["path"]:  # `langgraph dev` shows and erases anyone's threads there.
        return 404, "Not Found"
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return 413, f"The request is over the limit of {MAX_BODY_BYTES:,} bytes."
    user = identify(headers.get("authorization", ""))
    if user == LOCAL:
        return _local_refusal(scope, headers)
    is_preflight = scope.get("method") == "OPTIONS"  # A browser sends it without the token.
    return None if user or is_preflight else (401, "A valid bearer token is needed.")


def _local_refusal(scope: Scope, headers: Headers) -> tuple[int, str] | None:
    """CORS is no guard here: a page can post without it, or have its own name resolve to us."""
    host, origin = headers.get("host", ""), headers.get("origin")
    peer = (scope.get("client") or [""])[0]
    if not (_LOOPBACK.fullmatch(host) and _LOOPBACK.fullmatch(peer)):
        return 403, "Without ANYREACT_TOKENS, this server answers only on its own machine."
    trusted = [
        f"{scope['scheme']}://{host}",
        *(o.rstrip("/") for o in env_list("ANYREACT_ORIGINS")),
    ]
    if origin is None or origin in trusted or _STUDIO.fullmatch(origin):
        return None
    return 403, "This page's origin is not in ANYREACT_ORIGINS."
