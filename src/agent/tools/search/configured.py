"""The search back end that the operator has set up."""

from functools import partial
from pathlib import Path

from agent.environment import env
from agent.tools.search import folder, web
from agent.tools.search.hits import Search


def search_folder() -> Path | None:
    return Path(given).expanduser() if (given := env("SEARCH_DIR")) else None


def configured_search() -> tuple[str, Search]:
    """With its name. A folder wins, so private queries stay private."""
    if directory := search_folder():
        return f"documents in {directory}", partial(folder.search, directory)
    if env("TAVILY_API_KEY"):
        return "Tavily", web.tavily
    if env("SEARXNG_URL"):
        return "SearXNG", web.searxng
    return "keyless web search", web.keyless
