"""A provider's failure, said plainly and classed by what can be done about it."""

import json
import re
import ssl
from contextlib import suppress
from typing import Any, Literal

import httpx2

from agent.environment import without_secrets
from agent.models.catalog import ModelSpec
from agent.protocol.outcomes import UnreadableReply

Kind = Literal["outage", "auth", "refused", "unreadable"]


class ModelError(Exception):
    def __init__(self, kind: Kind, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.kind = kind
        self.retry_after = retry_after


class Unreachable(ModelError):
    """Nothing listens at the address, which a few more seconds rarely mend."""


class BadRequest(ModelError):
    """The server understood the request and declined it."""


class Overflow(ModelError):
    """The prompt is longer than the model's context."""


class BrokenStream(Exception):
    """The reply stopped before the server said that it was finished."""


TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|too long|too many tokens|maximum .{0,20}length", re.I
)
_TRANSIENT = (
    BrokenStream,
    TimeoutError,
    json.JSONDecodeError,  # A body of nothing but keep-alive lines.
    httpx2.RequestError,
    ssl.SSLError,
)


def explain(error: BaseException, spec: ModelSpec) -> ModelError | None:
    """None for an error that is not the model's or its provider's."""
    if isinstance(error, ModelError):
        return error
    if isinstance(error, UnreadableReply):
        reason = str(error).partition("\n")[0]
        return ModelError("unreadable", f"{spec.id} did not follow the reply format. {reason}")
    if _could_not_connect(error):
        fix = (
            "Start it with `ollama serve`, or check" if spec.provider.name == "ollama" else "Check"
        )
        advice = f"{fix} {spec.provider.url_variable} and the network."
        return Unreachable("outage", f"Cannot connect to {spec.provider.name}. {advice}")
    if isinstance(error, _TRANSIENT):
        detail = _scrubbed(str(error), spec) or type(error).__name__
        return ModelError("outage", f"{spec.id} did not finish its reply: {detail}")
    return None


def _could_not_connect(error: BaseException) -> bool:
    cause = error.__cause__
    return isinstance(error, httpx2.ConnectError) or bool(cause and _could_not_connect(cause))


def detail_of(problem: Any, spec: ModelSpec) -> str:
    """A server's own words, without the key that they may quote."""
    message = problem.get("message", problem) if isinstance(problem, dict) else problem
    return _scrubbed(str(message), spec)


def from_response(response: httpx2.Response, spec: ModelSpec) -> ModelError:
    status, provider, body = response.status_code, spec.provider, response.text
    problem: Any = body
    with suppress(ValueError, AttributeError):
        problem = response.json().get("error") or response.json()
    detail = detail_of(problem, spec)
    if status == 402 or re.search(r"insufficient_quota|Overdue|Arrearage", body):
        return ModelError("auth", f"The {provider.name} account has no balance left. Top it up.")
    if status == 401:  # Its text may quote part of the key.
        return ModelError(
            "auth", f"{provider.name} rejected the key. Check {provider.key_variable}."
        )
    if status == 403:
        advice = f"Check {provider.key_variable}."
        return ModelError(
            "auth", f"{provider.name} denied access to {spec.name}: {detail} {advice}"
        )
    message = f"{spec.id} gave {status}: {detail}"
    if status == 413 or (status != 429 and TOO_LONG.search(body)):
        return Overflow("refused", message)
    if status == 404:
        advice = f"Check the model's name and {provider.url_variable}."
        if provider.name == "ollama":
            advice = f"Run `ollama pull {spec.name}`."
        elif spec.successor:
            advice = f"It may have been retired. Use {spec.successor}."
        return (BadRequest if "tool" in detail else ModelError)("refused", f"{message}. {advice}")
    # llama.cpp answers 500 when it was started without support for tools.
    if status in {400, 422, 501} or re.search(r"jinja|support.{0,20}tools", detail):
        return BadRequest("refused", message)
    if status in {408, 409, 429} or status >= 500:
        wait = response.headers.get("retry-after", "")
        seconds = float(wait) if re.fullmatch(r"\d+(\.\d+)?", wait) else 0
        return ModelError("outage", message, seconds)
    return ModelError("refused", message)


def _scrubbed(text: str, spec: ModelSpec) -> str:
    key = spec.provider.key
    text = without_secrets(text.replace(key, "[key]") if len(key) > 3 else text)
    return " ".join(text.split())[:400]
