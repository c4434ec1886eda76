"""A node or an edge as LangGraph takes it."""

from collections.abc import Callable, Coroutine
from contextvars import ContextVar
from typing import Any

from langchain_core.runnables import Runnable, RunnableConfig

from agent.sync_bridge import blocking

is_synchronous = ContextVar("is_synchronous", default=False)


class Step(Runnable[Any, Any]):
    """Unlike `RunnableLambda`, it opens no run of its own, which would cost time at each step."""

    def __init__(
        self, name: str, function: Callable[[Any, RunnableConfig], Coroutine[Any, Any, Any]]
    ) -> None:
        self.name, self._function = name, function

    def invoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Any:
        is_synchronous.set(True)  # LangGraph gives each step a context of its own.
        return blocking(self._function)(input, config or {})

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Any:
        is_synchronous.set(False)
        return await self._function(input, config or {})
