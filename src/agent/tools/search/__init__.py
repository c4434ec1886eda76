"""Search back ends behind one interface: a query in, hits out, an exception on failure."""

from functools import partial
from pathlib import Path

from agent.environment import env
from agent.tools.search import folder, web
from agent.tools.search.hits import Hit, Search

__all__ = ["Hit", "Search", "configured_search"]


def configured_search() -> tuple[str, Search]:
    """The operator's back end and its name. A folder wins, so private queries stay private."""
    if directory := env("SEARCH_DIR"):
        return f"documents in {directory}", partial(folder.search, Path(directory).expanduser())
    if env("TAVILY_API_KEY"):
        return "Tavily", web.tavily
    if env("SEARXNG_URL"):
        return "SearXNG", web.searxng
    return "keyless web search", web.keyless
