"""Whether the graph runs under a server, and what the operator lets its clients ask for."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any

from agent.environment import env, env_list
from agent.models.catalog import ModelSpec, default_model, resolve

_LINK = re.compile(r'"\s*(?!data:)[a-z][a-z\d+.-]*:/', re.I)


class Forbidden(ValueError):
    """A client asked for something that the operator has not allowed."""


def is_served(configurable: Mapping[str, Any]) -> bool:
    """Every server sets this key itself, whatever a client sends."""
    return "langgraph_auth_user" in configurable


def is_development() -> bool:
    """`langgraph dev` sets this, and lets no `.env` change it."""
    return env("LANGSMITH_LANGGRAPH_API_VARIANT") == "local_dev"


def check_model(spec: ModelSpec) -> None:
    listed = env_list("ANYREACT_MODELS")
    named = [*listed, default_model(), env("ANYREACT_FALLBACK_MODEL")]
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
