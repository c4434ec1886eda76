"""Gives each user their own threads, assistants, crons and store entries."""

import sys
from collections.abc import Mapping
from difflib import get_close_matches
from itertools import chain
from typing import Any

from langgraph_sdk import Auth

from agent import quota
from agent.context import Context
from agent.environment import env_list, is_development
from agent.forgetting import forget_effects
from agent.hosting import Forbidden, check_attachments, check_model, context_keys
from agent.models.catalog import resolve
from agent.tools.record import local_store
from agent.users import LOCAL, identify

auth = Auth()

_NEAR = 0.75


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
    # Deleting one run, as a rollback does, comes here too, and must leave the record alone.
    is_erased = (ctx.resource, ctx.action) == ("threads", "delete") and not value.get("run_id")
    if is_erased and is_development():
        await forget_effects(None, await local_store(), str(value["thread_id"]), user)
    if ctx.action == "create_run" and user != LOCAL and "aegra_api" not in sys.modules:
        _check_quota(user)
    if is_write:
        _check_request(value.get("kwargs") or value.get("payload") or value, user)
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


def _check_quota(user: str) -> None:
    try:
        quota.spending.check(user)
    except quota.OverQuota as over:
        headers = {"Retry-After": str(over.seconds)}
        raise Auth.exceptions.HTTPException(429, str(over), headers) from None


def _meant(key: str) -> str | None:
    """The setting that an unknown key was probably meant as. Any other key is for the tools."""
    words = key.lower().replace("-", "_")
    begun = (name for name in Context.model_fields if f"_{name}_" in f"_{words}_")
    return next(chain(get_close_matches(words, Context.model_fields, 1, _NEAR), begun), None)


def _check_request(request: Mapping[str, Any], user: str) -> None:
    """Refuses at the door what a server would store, and a run would fail on or ignore."""
    configurable = (request.get("config") or {}).get("configurable") or {}
    context = request.get("context") or {}
    try:
        match request.get("input"):
            case {"messages": list(messages)}:
                check_attachments(m.get("content") for m in messages if isinstance(m, dict))
        known = {*Context.model_fields, *context_keys, *env_list("ANYREACT_CONTEXT_KEYS")}
        for key in {*configurable, *context} - known:
            if not key.startswith(("__", "x-", "langgraph_")) and (meant := _meant(key)):
                raise ValueError(f"Unknown setting {key!r}. Did you mean {meant}?")
        settings = Context.of(configurable, context)
        ceiling = max(quota.max_steps(), Context().max_steps)  # Studio sends the default too.
        if user != LOCAL and settings.max_steps > ceiling:
            raise Forbidden(f"This server allows max_steps up to {quota.max_steps()}.")
        for name in settings.models:
            check_model(resolve(name))
    except ValueError as error:
        status = 403 if isinstance(error, Forbidden) else 422
        raise Auth.exceptions.HTTPException(status, str(error)) from None
