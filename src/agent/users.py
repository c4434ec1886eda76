"""The operator's users and their bearer tokens."""

import re
from hmac import compare_digest

from agent.environment import env_list, is_development

LOCAL = "local"
"""The one user of a development server without tokens."""

_ENTRY = re.compile(r"(?!system:|local:)([A-Za-z0-9-]+):([!-~]{16,})")
_HOW = (
    "Set ANYREACT_TOKENS to name:token pairs, separated by commas. A name has letters, digits and "
    "hyphens, and is not `system` or `local`. A token has at least 16 characters: make one with "
    "`openssl rand -hex 24`."
)


def tokens() -> dict[str, str]:
    """Each token's user. Raises where serving would be unsafe. Its messages quote no token."""
    users: dict[str, str] = {}
    for position, written in enumerate(env_list("ANYREACT_TOKENS"), 1):
        if not (entry := _ENTRY.fullmatch(written)):
            raise ValueError(f"Entry {position} of ANYREACT_TOKENS is invalid. {_HOW}")
        if users.setdefault(entry[2], entry[1]) != entry[1]:
            raise ValueError(f"Entry {position} of ANYREACT_TOKENS repeats another user's token.")
    if not users and not is_development():
        raise ValueError(f"A deployed server needs a token. {_HOW}")
    return users


def identify(authorization: str) -> str | None:
    """The user whom an Authorization header stands for."""
    if not (users := tokens()):
        return LOCAL
    scheme, _, given = authorization.partition(" ")
    matches = [
        user for token, user in users.items() if compare_digest(token.encode(), given.encode())
    ]
    return matches[0] if matches and scheme.lower() == "bearer" else None
