"""What the built-in tools work on: real services, or a closed world."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import ToolException

from agent.tools.documents.library import Library
from agent.tools.mail import Transport
from agent.tools.search.hits import Search

Ask = Callable[[str], Awaitable[str]]

# LangGraph keeps keys with two leading underscores out of checkpoints and traces.
_KEY = "__anyreact_services"


@dataclass(frozen=True)
class Services:
    search: Search
    deliver: Transport
    helper: Ask
    """Answers one prompt with the helper model, or with the main one."""
    helper_context: int
    """That model's context, in tokens."""
    reasoner: Ask | None = None
    failing: frozenset[str] = frozenset()
    """Tools that a closed world declares to be out of order."""
    library: Library = field(default_factory=Library)
    context: int = 8000
    """That of the model that steers, in tokens."""

    def attach(self, config: RunnableConfig) -> RunnableConfig:
        return {**config, "configurable": {**config.get("configurable", {}), _KEY: self}}

    @staticmethod
    def of(config: RunnableConfig) -> Services:
        services = config.get("configurable", {}).get(_KEY)
        if not isinstance(services, Services):
            raise ToolException("this tool runs only inside a graph from agent.build_graph")
        return services
