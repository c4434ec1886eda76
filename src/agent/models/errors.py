"""A provider's failure, said plainly and classed by what can be done about it."""

import json
import re
import ssl
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

import httpx
import httpx2
from langchain_core import exceptions as langchain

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

    said = ""
    """Its whole reply, which is for code to match and never to show."""


class Overflow(ModelError):
    """The prompt is longer than the model's context."""


class BrokenStream(Exception):
    """The reply stopped before the server said that it was finished."""


TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|too long|too many tokens|maximum .{0,20}length"
    r"|range of input length|input token count|maximum number of tokens|exceed.{0,30}token limit",
    re.I,
)
_STATUSES: dict[type[Exception], int] = {
    langchain.ContextOverflowError: 413,
    langchain.ModelAuthenticationError: 401,
    langchain.ModelPermissionDeniedError: 403,
    langchain.ModelInvalidRequestError: 400,
    langchain.ModelNotFoundError: 404,
    langchain.ModelRateLimitError: 429,
}
_SDKS = ("anthropic", "botocore", "google", "openai")
_TRANSIENT = (
    BrokenStream,
    TimeoutError,
    json.JSONDecodeError,  # A body of nothing but keep-alive lines.
    ConnectionError,
    httpx.RequestError,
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
    if status := _status_of(error):
        headers = getattr(getattr(error, "response", None), "headers", {})
        return from_status(status, str(error), spec, headers)
    detail, kind = _scrubbed(str(error), spec) or type(error).__name__, type(error).__name__
    is_transient = isinstance(error, _TRANSIENT) or re.search("Timeout|Connection", kind)
    if is_transient or getattr(error, "is_retryable", False):
        return ModelError("outage", f"{spec.id} did not finish its reply: {detail}")
    if "Credential" in kind:
        return ModelError("auth", f"{spec.id} has no usable credentials: {detail}")
    if isinstance(error, NotImplementedError):  # As from a `bind_tools` that is not there.
        return from_status(501, f"{detail}: it does not support tools", spec)
    if isinstance(error, langchain.ModelError) or type(error).__module__.startswith(_SDKS):
        return ModelError("refused", f"{spec.id} failed: {detail}")
    return None


def _status_of(error: BaseException) -> int | None:
    """Each provider's SDK keeps it in a place of its own."""
    response = getattr(error, "response", None)
    found = [status for kind, status in _STATUSES.items() if isinstance(error, kind)]
    found += [getattr(one, "status_code", 0) for one in (error, response)]
    found.append(getattr(error, "code", 0))
    if isinstance(response, dict):
        found.append(response.get("ResponseMetadata", {}).get("HTTPStatusCode", 0))
        # An error inside Bedrock's stream has a name and no status.
        code = str(response.get("Error", {}).get("Code")).lower()
        found.append(400 if "validation" in code else 503)
    return next((status for status in found if isinstance(status, int) and status >= 400), None)


def _could_not_connect(error: BaseException) -> bool:
    cause = error.__cause__
    is_ours = isinstance(error, httpx2.ConnectError | httpx.ConnectError)
    return is_ours or bool(cause and _could_not_connect(cause))


def from_event(problem: Any, spec: ModelSpec) -> ModelError:
    """For an error that came inside a reply of 200."""
    code = str(problem.get("code")) if isinstance(problem, dict) else ""
    status = int(code) if re.fullmatch(r"[45]\d\d", code) else 503
    return from_status(status, json.dumps({"error": problem}), spec)


def from_status(
    status: int, body: str, spec: ModelSpec, headers: Mapping[str, str] | None = None
) -> ModelError:
    provider, detail = spec.provider, _scrubbed(_message_in(body), spec)
    # DashScope says `insufficient_quota` of its limit for a minute.
    is_alibaba = re.search("dashscope|aliyun|allocated quota", f"{spec.address}{body}", re.I)
    is_spent = "insufficient_quota" in body and not is_alibaba
    if status == 402 or is_spent or re.search("Overdue|Arrearage|credit balance", body):
        return ModelError("auth", f"The {provider.name} account has no balance left. Top it up.")
    if status == 401 or "API key not valid" in body:  # Its text may quote part of the key.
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
        advised = f"{message}. {advice}"
        return _declined(advised, body) if "tool" in detail else ModelError("refused", advised)
    # llama.cpp answers 500 when it was started without support for tools.
    if status in {400, 422, 501} or re.search(r"jinja|support.{0,20}tools", detail):
        return _declined(message, body)
    if status in {408, 409, 429} or status >= 500:
        wait = (headers or {}).get("retry-after", "")
        seconds = float(wait) if re.fullmatch(r"\d+(\.\d+)?", wait) else 0
        return ModelError("outage", message, seconds)
    return ModelError("refused", message)


def _declined(message: str, body: str) -> BadRequest:
    refusal = BadRequest("refused", message)
    refusal.said = body
    return refusal


def _message_in(body: str) -> str:
    problem: Any = body
    with suppress(ValueError, AttributeError, IndexError):
        problem = json.loads(body)
        problem = problem[0] if isinstance(problem, list) else problem
        problem = problem.get("error") or problem
        problem = problem.get("message", problem)
    return str(problem)


def _scrubbed(text: str, spec: ModelSpec) -> str:
    key = spec.provider.key
    text = without_secrets(text.replace(key, "[key]") if len(key) > 3 else text)
    return " ".join(text.split())[:400]
