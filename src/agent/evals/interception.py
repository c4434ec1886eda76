"""Keeps a user's LangChain tools from running during a trial.

A compiled graph holds its tools in closures, out of reach. Every call of one passes through
`BaseTool.run` or `arun`, so that is where another tool is put in its place.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import cache, wraps
from inspect import signature
from typing import Any

from langchain_core.tools import BaseTool, ToolException
from langchain_core.utils.pydantic import get_fields

from agent.tools import BUILTIN_TOOLS
from agent.tools.policy import policy_of
from agent.tools.services import Services
from agent.tools.simulated import STAND_IN_RESULT
from agent.tools.world import World


class _StandIn(BaseTool):
    """Checks the arguments as the tool would, and does nothing with them."""

    fails: bool = False

    @classmethod
    def of(cls, tool: BaseTool, fails: bool) -> _StandIn:
        return cls(
            name=tool.name,
            description=tool.description,
            args_schema=tool.args_schema,
            response_format="content_and_artifact",
            handle_validation_error=tool.handle_validation_error,
            handle_tool_error=True,
            fails=fails,
        )

    def _run(self, /, *_: Any, **__: Any) -> tuple[str, dict[str, bool]]:
        if self.fails:
            raise ToolException(f"{self.name} failed: the service is unavailable")
        return STAND_IN_RESULT, {"stubbed": True}


class Interception:
    """Which tool answers each call of one trial."""

    def __init__(
        self, world: World, tools: Sequence[BaseTool] = (), real: frozenset[str] = frozenset()
    ) -> None:
        self.world, self.real = world, real
        self.tools = {tool.name: tool for tool in tools}
        self.read_only: dict[str, bool] = {}
        """By name, each tool that has been called."""

    def redirect(self, call: dict[str, Any]) -> None:
        """Edits the arguments of `BaseTool.run`, the tool among them."""
        tool: BaseTool = call["self"]
        own = self.tools.get(tool.name)
        self.read_only[tool.name] = policy_of(own or tool).read_only
        if tool.name in self.world.failing:
            call["self"] = _StandIn.of(tool, fails=True)
        elif own and own is not tool:
            call["self"], call["tool_input"] = own, _fitted(call["tool_input"], tool, own)
        elif any(tool is ours for ours in BUILTIN_TOOLS):
            # The graph that calls it may be one inside the user's, which was given no world.
            config: Any = call.get("config") or {}
            with suppress(ToolException):  # With no services, it can reach nothing.
                given, world = Services.of(config), self.world
                closed = replace(given, search=world.search, deliver=world.deliver)
                call["config"] = closed.attach(config)
        elif not (own or policy_of(tool).read_only or tool.name in self.real):
            call["self"] = _StandIn.of(tool, fails=False)

    @contextmanager
    def applied(self) -> Iterator[None]:
        _install()
        token = _current.set(self)
        _running.add(self)
        try:
            yield
        finally:
            _running.remove(self)
            _current.reset(token)


_current: ContextVar[Interception | None] = ContextVar("interception")
_running: set[Interception] = set()


@contextmanager
def unintercepted() -> Iterator[None]:
    """For the default graph in a closed world, which may run beside a user's graph."""
    token = _current.set(None)
    try:
        yield
    finally:
        _current.reset(token)


def _fitted(given: Any, tool: BaseTool, own: BaseTool) -> Any:
    """The arguments that `own` takes. A graph also injects its state, store and runtime."""
    if not isinstance(given, dict):
        return dict.fromkeys(list(own.args or tool.args)[:1], given)
    schema = own.args_schema
    taken = own.args if isinstance(schema, dict) else get_fields(own.get_input_schema())
    return {name: value for name, value in given.items() if name in (taken or tool.args)}


def _intercepted(method: Callable[..., Any]) -> Callable[..., Any]:
    parameters = signature(method)

    @wraps(method)
    def redirected(*args: Any, **kwargs: Any) -> Any:
        # A plain thread inherits no context. Whichever trial started it, nothing real may run.
        if interception := _current.get(Interception(World()) if _running else None):
            call = parameters.bind(*args, **kwargs)
            interception.redirect(call.arguments)
            args, kwargs = call.args, call.kwargs
        return method(*args, **kwargs)

    return redirected


@cache
def _install() -> None:
    """For good, since a trial that ran out of time can leave a thread that still calls tools."""
    for name in ("run", "arun"):
        setattr(BaseTool, name, _intercepted(getattr(BaseTool, name)))
