"""A user's own graph as the agent under test."""

import json
import os
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, SystemMessage
from langchain_core.tools import BaseTool
from langgraph.errors import GraphRecursionError
from langgraph.pregel import Pregel
from langgraph.types import Command
from pydantic_core import to_json

from agent.context import Context, parse_settings
from agent.digest import digest
from agent.evals.candidate import Solver
from agent.evals.interception import Interception
from agent.evals.loading import load, split
from agent.evals.recorder import State
from agent.evals.solvers import InMemory, Part, Thread, player, task_tools
from agent.evals.task import TaskInput
from agent.evals.transcript import Step, Turn, Usage
from agent.evals.version import agent_code

# `create_agent` allows thousands, which a model that loops would spend at the user's cost.
MOST_GRAPH_STEPS = 100


class UserGraph:
    def __init__(self, reference: str, sample: TaskInput) -> None:
        """A function is tried on the tools of `sample`, so that a mistake shows at once."""
        self.reference, self._given = reference, load(reference)
        path, name = split(reference)
        self.name = f"{Path(path).stem}:{name}"
        self.code = f"{agent_code()}.{digest(path.read_bytes().splitlines())[:8]}"
        self._sample = self._build(task_tools(sample))
        self.is_ours = self._sample.context_schema is Context
        """It came from `build_graph`."""

    def _build(self, tools: list[BaseTool]) -> Any:
        graph = self._given
        if callable(graph) and not isinstance(graph, Pregel):
            try:
                graph = graph(tools)
            except Exception as error:
                raise ValueError(
                    f"{self.reference}, called with the task's tools, raised "
                    f"{type(error).__name__}: {error}"
                ) from error
        if not isinstance(graph, Pregel):
            raise ValueError(
                f"{self.reference} gives a {type(graph).__name__}. It must be a compiled graph, "
                "or a function that takes a list of tools and returns one."
            )
        if "messages" not in graph.channels:
            raise ValueError(f"{self.reference} has no `messages` in its state to take a request.")
        return graph

    def settings(self, pairs: Sequence[str]) -> dict[str, Any]:
        """KEY=VALUE strings as the graph's context. A key that it would ignore is refused."""
        if self.is_ours:
            return parse_settings(pairs)
        fields = (self._sample.get_context_jsonschema() or {}).get("properties", {})
        settings = {}
        for key, equals, value in (pair.partition("=") for pair in pairs):
            if not equals or key not in fields:
                raise ValueError(
                    f"{self.reference} takes no setting {key!r}. Write KEY=VALUE with a field of "
                    f"its context_schema, which has {', '.join(fields) or 'none'}."
                )
            settings[key] = value
            if fields[key].get("type") != "string":
                with suppress(ValueError):
                    settings[key] = json.loads(value)
        return settings

    def solver(self, settings: dict[str, Any], real: frozenset[str]) -> Solver:
        if self.is_ours:
            # That switch keeps a server's clients from choosing a world. This process has none.
            os.environ["ANYREACT_CLOSED_WORLDS"] = "1"
        kind = _Intercepted if self.is_ours else _Foreign

        @asynccontextmanager
        async def opened(scene: TaskInput) -> AsyncIterator[Thread]:
            tools = task_tools(scene)
            interception = Interception(scene.world, tools, real)
            with interception.applied():
                yield kind(self._build(tools), scene, settings, interception)

        return player(opened)


class _Intercepted(InMemory):
    def __init__(
        self, graph: Any, scene: TaskInput, settings: dict[str, Any], interception: Interception
    ) -> None:
        super().__init__(graph, scene, settings, interception.real)
        self.called = interception.read_only
        self.world["tools"] = []  # They answer for the graph's tools, and leave it the rest.

    def changes(self, step: Step) -> bool:
        return not self.called[step.tool] if step.tool in self.called else super().changes(step)


class _Foreign(_Intercepted):
    """A graph of which nothing is known but that it keeps `messages`."""

    status = "done"

    def opening(self) -> list[BaseMessage]:
        context = [SystemMessage(self.scene.context)] if self.scene.context else []
        return [*context, *super().opening()]

    def input(self, messages: list[BaseMessage]) -> State:
        return {"messages": messages}

    def config(self) -> dict[str, Any]:
        limit = (self.graph.config or {}).get("recursion_limit", MOST_GRAPH_STEPS)
        return super().config() | {"recursion_limit": min(limit, MOST_GRAPH_STEPS)}

    async def stream(self, given: State | Command[Any]) -> AsyncIterator[Part]:
        try:
            async for part in super().stream(given):
                yield part
        except GraphRecursionError:
            self.status = "step_limit"

    def changes(self, step: Step) -> bool:
        return not self.called.get(step.tool, self.read_only.get(step.tool))

    def read(self, turn: Turn, state: State, messages: list[BaseMessage]) -> None:
        super().read(turn, {}, messages)
        turn.usage = _usage([message for message in messages if isinstance(message, AIMessage)])
        for step in turn.steps:
            if step.result is not None and not step.ok and step.tool not in self.called:
                step.stopped = "guard"  # The graph has no such tool, or turned the call back.

    def end(self, turn: Turn, state: State) -> None:
        turn.status, structured = self.status, state.get("structured_response")
        if structured is not None and turn.steps and not turn.answer:
            # `create_agent` takes a structured answer as the call of a tool that does not exist.
            if turn.steps[-1].tool not in self.called:
                turn.steps.pop()
            turn.answer = to_json(structured, fallback=str).decode()


def _usage(replies: list[AIMessage]) -> Usage:
    usage = Usage(model_calls=len(replies))
    for tokens in filter(None, (reply.usage_metadata for reply in replies)):
        usage.input_tokens += tokens["input_tokens"]
        usage.output_tokens += tokens["output_tokens"]
        usage.cached_tokens += tokens.get("input_token_details", {}).get("cache_read") or 0
        usage.reasoning_tokens += tokens.get("output_token_details", {}).get("reasoning") or 0
    return usage
