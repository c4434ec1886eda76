"""Gives each user their own threads, assistants, crons and store entries."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from langgraph_sdk import Auth

from agent.context import Context
from agent.hosting import Forbidden, check_attachments, check_model
from agent.models.catalog import resolve
from agent.server.users import LOCAL, identify

auth = Auth()


@auth.authenticate
async def authenticate(headers: Mapping[Any, Any]) -> Auth.types.MinimalUserDict:
    # Aegra gives text, and LangGraph bytes.
    given = headers.get("authorization") or headers.get(b"authorization", b"").decode("latin-1")
    if (user := identify(given)) is None:
        raise Auth.exceptions.HTTPException(401, "A valid bearer token is needed.")
    return {"identity": user}


@auth.on
async def own(ctx: Auth.types.AuthContext, value: Any) -> Auth.types.FilterType | None:
    user, is_write = ctx.user.identity, ctx.action in {"create", "create_run", "update"}
    if ctx.resource == "store" and user == LOCAL:
        return None  # There is no other user, and the mail record is kept elsewhere.
    if ctx.resource == "store":
        # Aegra uses this prefix of its own accord. The mail record lies outside it.
        home, namespace = ("users", user), tuple(value.get("namespace") or ())
        value["namespace"] = namespace if namespace[:2] == home else (*home, *namespace)
        return None
    if is_write:
        _check_request(value.get("kwargs") or value.get("payload") or value)
        if value.get("metadata") is None:
            value["metadata"] = {}
        value["metadata"]["owner"] = user  # In place: LangGraph ignores a replacement.
        # The mark of the assistant that all users share.
        if value["metadata"].get("created_by") == "system":
            value["metadata"]["created_by"] = user
    if user == LOCAL:
        return None
    if ctx.resource == "assistants" and ctx.action in {"read", "search"}:
        return {"$or": [{"owner": user}, {"created_by": "system"}]}  # type: ignore[return-value]
    return {"owner": user}


def _check_request(request: Mapping[str, Any]) -> None:
    """Refuses at the door what a server would store, and a run would fail on or ignore."""
    configurable = (request.get("config") or {}).get("configurable") or {}
    context = request.get("context") or {}
    try:
        match request.get("input"):
            case {"messages": list(messages)}:
                check_attachments(m.get("content") for m in messages if isinstance(m, dict))
        for key in {*configurable, *context} - Context.model_fields.keys():
            if close := get_close_matches(key, Context.model_fields, 1, 0.85):
                raise ValueError(f"Unknown setting {key!r}. Did you mean {close[0]}?")
        for name in Context.of(configurable, context).models:
            check_model(resolve(name))
    except ValueError as error:
        status = 403 if isinstance(error, Forbidden) else 422
        raise Auth.exceptions.HTTPException(status, str(error)) from None
