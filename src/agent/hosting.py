"""Whether the graph runs under a server, and what the operator lets its clients ask for."""

import json
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any

from agent.environment import env, env_list, is_development
from agent.models.catalog import ModelSpec, default_model, resolve
from agent.users import tokens

_LINK = re.compile(r'"\s*(?!data:)[a-z][a-z\d+.-]*:/', re.I)

graphs_models: set[str] = set()
"""Those that the operator has named in `build_graph`, which a server therefore offers."""
context_keys: set[str] = set()
"""Those of the graphs' own context schemas, which are no misspelt settings."""


class Forbidden(ValueError):
    """A client asked for something that the operator has not allowed."""


def is_served(configurable: Mapping[str, Any]) -> bool:
    """Every server sets this key itself, whatever a client sends."""
    return "langgraph_auth_user" in configurable


def user_of(configurable: Mapping[str, Any]) -> str | None:
    return getattr(configurable.get("langgraph_auth_user"), "identity", None)


def check_authenticated(configurable: Mapping[str, Any]) -> None:
    """A `langgraph.json` without `auth` would serve anyone, whatever tokens are set."""
    is_langgraph, is_aegra = ("langgraph_api.server" in sys.modules, "aegra_api" in sys.modules)
    if not env("ANYREACT_TOKENS") or not (is_langgraph or is_aegra or is_served(configurable)):
        return
    # Without `auth`, LangGraph lets a client name its own user, and Aegra calls each anonymous.
    is_checked = not is_langgraph or "path" in env("LANGGRAPH_AUTH")
    if not is_checked or user_of(configurable) not in set(tokens().values()) - {"anonymous"}:
        raise Forbidden(
            "ANYREACT_TOKENS is set, but this run's caller was not checked against it. "
            "langgraph.json needs the `auth` and `http` that `anyreact init` writes."
        )


def check_model(spec: ModelSpec) -> None:
    listed = env_list("ANYREACT_MODELS")
    named = [*listed, *graphs_models, default_model(), env("ANYREACT_FALLBACK_MODEL")]
    for name in named:
        with suppress(ValueError):
            if resolve(name).id == spec.id:
                return
    # An embedded model is a download or a folder, so no pattern stands for one.
    patterns = listed or ["*"] * is_development()
    if spec.provider.name == "embedded" or not any(fnmatchcase(spec.id, p) for p in patterns):
        raise Forbidden(
            f"This server does not offer {spec.id}. Its operator can add it to ANYREACT_MODELS."
        )


def check_attachments(contents: Iterable[Any]) -> None:
    """A model server fetches an attachment's URL from inside the operator's network."""
    for content in contents:
        for block in content if isinstance(content, list) else []:
            is_attachment = isinstance(block, dict) and block.get("type") != "text"
            if is_attachment and _LINK.search(json.dumps(block)):
                raise Forbidden("An attachment must be sent as data, not as a link.")
