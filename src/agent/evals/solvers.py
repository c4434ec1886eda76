"""Plays a task with a graph, turn by turn, wherever the graph runs."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import cache, partial
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from agent.evals.candidate import Solver
from agent.evals.loading import load
from agent.evals.recorder import Recorder, State
from agent.evals.task import Decision, PastTurn, TaskInput
from agent.evals.transcript import Step, Transcript, Turn, Usage
from agent.graph import build_graph, first_step
from agent.tools import BUILTIN_TOOLS
from agent.tools.policy import as_tool, policy_of
from agent.tools.registry import matching
from agent.tools.simulated import Simulation

Part = tuple[str, Any]
"""A piece of one of LangGraph's streams, with the name of the stream."""

STREAMS: Any = ["values", "custom"]


def history_messages(history: Sequence[PastTurn]) -> list[BaseMessage]:
    messages: list[BaseMessage] = []
    for turn in history:
        messages.append(HumanMessage(turn.request))
        for call in turn.calls:
            # Nine letters and digits, the only form of id that every provider takes.
            name = f"past{len(messages):05}"
            made = {"name": call.tool, "args": call.args, "id": name}
            status = "success" if call.ok else "error"
            messages += [
                AIMessage("", tool_calls=[made]),
                ToolMessage(call.result, name=call.tool, tool_call_id=name, status=status),
            ]
        if turn.answer:
            messages.append(AIMessage(turn.answer))
    return messages


def _approvals(scene: TaskInput) -> dict[str, Decision]:
    """By tool, where `*` stands for every other."""
    return scene.approvals if isinstance(scene.approvals, dict) else {"*": scene.approvals}


def is_rejected(scene: TaskInput, tool: str) -> bool:
    by_tool = _approvals(scene)
    return by_tool.get(tool, by_tool.get("*")) == "reject"


def task_tools(scene: TaskInput) -> list[BaseTool]:
    """The task's own tools, with the state that they have at the start of a trial."""
    earlier = [(call.tool, call.args) for turn in scene.history for call in turn.calls]
    tools = Simulation(scene.tools, earlier).tools
    for tool in tools:
        tool.handle_tool_error = True  # Or `create_agent` would end the run on a scripted error.
    if reference := scene.python_tools:
        make = load(reference)
        try:
            tools += map(as_tool, make())
        except Exception as error:
            raise ValueError(
                f"{reference} must be a function that takes nothing and returns a list of tools "
                f"({type(error).__name__}: {error})."
            ) from error
    return tools


def check_tools(scenes: Sequence[TaskInput], named: Sequence[str]) -> None:
    """Before any trial: that each task's tools can be made, and that it has those `named`."""
    for scene in scenes:
        if scene.python_tools or (named and not scene.functions):
            known = [tool.name for tool in task_tools(scene) or BUILTIN_TOOLS]
            if unknown := matching(named, known)[1]:
                raise ValueError(f"{unknown[0]!r} is not a tool; choose from {', '.join(known)}.")


class Thread(ABC):
    """One trial's conversation with this project's graph. Nothing of it outlasts the trial."""

    def __init__(self, scene: TaskInput, real: frozenset[str] = frozenset()) -> None:
        self.scene, self.real = scene, real
        asks = [tool for tool, decision in _approvals(scene).items() if decision == "reject"]
        # Always both keys: release 0.2.0, which would really run its tools, refuses them.
        self.world = scene.world.model_dump(mode="json") | {"real": sorted(real), "asks": asks}
        self.read_only = {tool.name: policy_of(tool).read_only for tool in BUILTIN_TOOLS}
        self.read_only |= {tool.name: tool.read_only for tool in scene.tools}

    @abstractmethod
    def stream(self, given: State | Command[Any]) -> AsyncIterator[Part]: ...

    def opening(self) -> list[BaseMessage]:
        return history_messages(self.scene.history)

    def input(self, messages: list[BaseMessage]) -> State:
        return {"messages": messages, "world": self.world}

    def read(self, turn: Turn, state: State, messages: list[BaseMessage]) -> None:
        turn.read(messages)
        for step in turn.steps:
            step.changes = self.changes(step)
        turn.absorbed = list(state.get("absorbed") or [])
        turn.usage = Usage.model_validate(state.get("usage") or {})

    def changes(self, step: Step) -> bool:
        if step.stubbed:
            return True
        if step.tool in self.read_only:
            return not self.read_only[step.tool]
        # Of a graph's other tools, only one that is read-only runs without being named.
        return step.tool in self.real or step.result is None or bool(step.stopped)

    def end(self, turn: Turn, state: State) -> None:
        if not state.get("status"):
            raise RuntimeError("the run ended without a status")
        turn.status, turn.error = state["status"], state.get("error")


def player(opened: Callable[[TaskInput], AbstractAsyncContextManager[Thread]]) -> Solver:
    async def play(scene: TaskInput, transcript: Transcript) -> None:
        async with opened(scene) as thread:
            earlier, rejects = thread.opening(), partial(is_rejected, scene)
            for request in scene.request:
                recorder = Recorder(transcript.begin(request), thread.read, rejects)
                given: State | Command[Any] | None = thread.input([*earlier, recorder.request])
                while given:
                    async for stream, data in thread.stream(given):
                        recorder.take(stream, data)
                    given = recorder.resume()
                thread.end(recorder.turn, recorder.state)
                if recorder.turn.status not in {"done", "incomplete"}:
                    return
                earlier = []

    return play


class InMemory(Thread):
    """Runs a copy of the graph, so that the original's checkpointer and store are left alone."""

    def __init__(
        self,
        graph: Any,
        scene: TaskInput,
        settings: dict[str, Any],
        real: frozenset[str] = frozenset(),
    ) -> None:
        super().__init__(scene, real)
        self.id, self.settings = str(uuid4()), settings
        self.graph = graph.copy(
            {
                "checkpointer": InMemorySaver(),
                "store": InMemoryStore(),
                "cache": None,
                "interrupt_before_nodes": (),
                "interrupt_after_nodes": (),
            }
        )

    def config(self) -> dict[str, Any]:
        return {"configurable": {"thread_id": self.id}}

    def stream(self, given: State | Command[Any]) -> AsyncIterator[Part]:
        parts: AsyncIterator[Part] = self.graph.astream(
            given, self.config(), context=self.settings, stream_mode=STREAMS, durability="exit"
        )
        return parts


class _FirstStep(Thread):
    def __init__(self, scene: TaskInput, settings: dict[str, Any]) -> None:
        super().__init__(scene)
        self.settings = settings

    async def stream(self, given: Any) -> AsyncIterator[Part]:
        tools = [{"type": "function", "function": one} for one in self.scene.functions]
        step = await first_step(given["messages"], tools, self.settings)
        yield "values", step | {"status": step["status"] or "done"}  # A call ends this trial too.


@cache
def _graph() -> Any:
    return build_graph(closed_worlds=True)


def _with_python_tools(scene: TaskInput, settings: dict[str, Any]) -> Thread:
    tools = task_tools(scene)
    graph, names = build_graph(tools, closed_worlds=True), frozenset(tool.name for tool in tools)
    thread = InMemory(graph, scene, settings, names)
    thread.world["tools"] = []
    thread.read_only = {tool.name: policy_of(tool).read_only for tool in tools}
    return thread


def in_process(settings: dict[str, Any]) -> Solver:
    graph = _graph()

    @asynccontextmanager
    async def opened(scene: TaskInput) -> AsyncIterator[Thread]:
        if scene.functions:
            yield _FirstStep(scene, settings)
        elif scene.python_tools:
            yield _with_python_tools(scene, settings)
        else:
            yield InMemory(graph, scene, settings)

    return player(opened)
