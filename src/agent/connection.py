"""How the CLI and the lab reach a deployed server."""

from typing import Any
from urllib.parse import urlsplit

from agent.environment import env


def connection(url: str) -> dict[str, Any]:
    """Arguments for langgraph-sdk's clients."""
    if not url.startswith(("http://", "https://")):
        raise ValueError(f"--url must start with http:// or https://, not {url!r}.")
    token = env("ANYREACT_API_TOKEN")
    headers = {"Authorization": f"Bearer {token}"} if token else None
    # Left to itself, the SDK would hand LANGSMITH_API_KEY to whichever server this is.
    is_langsmiths = (urlsplit(url).hostname or "").endswith(".langgraph.app")
    return {"url": url, "headers": headers} | ({} if is_langsmiths else {"api_key": None})
