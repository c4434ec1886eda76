"""Plays a task with a graph, turn by turn, wherever the graph runs."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol
from uuid import uuid4

from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    ToolMessage,
    convert_to_messages,
)
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command
from pydantic import TypeAdapter

from agent.evals.candidate import Solver
from agent.evals.task import PastTurn, TaskInput
from agent.evals.transcript import Moment, Transcript, Turn, Usage
from agent.events import EVENT_KEY, Event
from agent.graph import build_graph, first_step
from agent.tools import BUILTIN_TOOLS
from agent.tools.marks import READ_ONLY, has_mark

State = dict[str, Any]
Part = tuple[str, Any]
"""A piece of LangGraph's `values` or `custom` stream, with the name of its stream."""

STREAMS = ["values", "custom"]
_EVENT: TypeAdapter[Event] = TypeAdapter(Event)
_BUILTIN_READERS = frozenset(tool.name for tool in BUILTIN_TOOLS if has_mark(tool, READ_ONLY))


class Thread(Protocol):
    """One trial's conversation with a graph. Nothing of it outlasts the trial."""

    def stream(self, given: State | Command[Any]) -> AsyncIterator[Part]: ...


Opener = Callable[[TaskInput], AbstractAsyncContextManager[Thread]]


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


def is_rejected(scene: TaskInput, tool: str) -> bool:
    by_tool = scene.approvals if isinstance(scene.approvals, dict) else {"*": scene.approvals}
    return by_tool.get(tool, by_tool.get("*")) == "reject"


def world_of(scene: TaskInput, real: frozenset[str] = frozenset()) -> State:
    by_tool = scene.approvals if isinstance(scene.approvals, dict) else {"*": scene.approvals}
    asks = sorted(tool for tool, decision in by_tool.items() if decision == "reject")
    return scene.world.model_dump(mode="json") | {"real": sorted(real), "asks": asks}


def readers_of(scene: TaskInput) -> frozenset[str]:
    if not scene.tools:
        return _BUILTIN_READERS
    return frozenset(tool.name for tool in scene.tools if tool.read_only)


class _Recorder:
    """Fills in a turn from the graph's streams, and answers its requests for approval."""

    def __init__(self, turn: Turn, scene: TaskInput) -> None:
        self.turn, self.scene = turn, scene
        self.asked = HumanMessage(turn.request, id=str(uuid4()))
        self.state: State = {}
        self.pauses: dict[str, Any] = {}
        self._before_pause: list[Moment] = []

    def take(self, stream: str, data: Any) -> None:
        if stream == "custom" and isinstance(data, dict) and EVENT_KEY in data:
            self.turn.note(_EVENT.validate_python(data[EVENT_KEY]))
            # A resumed node starts again from its top, and tells the same events once more.
            if self.turn.moments[-1] in self._before_pause:
                self._before_pause.remove(self.turn.moments.pop())
        elif stream == "values":
            for pause in data.get("__interrupt__", ()):
                known = pause if isinstance(pause, dict) else {"id": pause.id, "value": pause.value}
                self.pauses[known["id"]] = known["value"]
            if "messages" in data:
                self._read(data)

    def _read(self, state: State) -> None:
        self.state, messages = state, convert_to_messages(state["messages"])
        start = next((i + 1 for i, one in enumerate(messages) if one.id == self.asked.id), 0)
        self.turn.read(messages[start:], readers_of(self.scene))
        self.turn.absorbed = list(state.get("absorbed") or [])
        self.turn.usage = Usage.model_validate(state.get("usage") or {})

    def decisions(self) -> Command[Any]:
        self._before_pause = list(self.turn.moments)
        pauses, self.pauses = self.pauses, {}
        return Command(resume={name: self._decide(value) for name, value in pauses.items()})

    def _decide(self, pause: Any) -> State:
        decisions = []
        for action in pause["action_requests"]:
            # Nobody is there to vouch for a call that the request did not ask for.
            refused = action.get("unrequested") or is_rejected(self.scene, action["name"])
            decisions.append({"type": "reject" if refused else "approve"})
        return {"decisions": decisions}


def player(opened: Opener, real: frozenset[str] = frozenset()) -> Solver:
    async def play(scene: TaskInput, transcript: Transcript) -> None:
        earlier, world = history_messages(scene.history), world_of(scene, real)
        async with opened(scene) as thread:
            for request in scene.request:
                turn = transcript.begin(request)
                recorder = _Recorder(turn, scene)
                given: Any = {"messages": [*earlier, recorder.asked], "world": world}
                while given:
                    async for stream, data in thread.stream(given):
                        recorder.take(stream, data)
                    given = recorder.decisions() if recorder.pauses else None
                if not recorder.state.get("status"):
                    raise RuntimeError("the run ended without a status")
                turn.status, turn.error = recorder.state["status"], recorder.state.get("error")
                if turn.status not in {"done", "incomplete"}:
                    return
                earlier = []

    return play


@dataclass
class _InMemory:
    graph: Any
    settings: dict[str, Any]

    def stream(self, given: State | Command[Any]) -> AsyncIterator[Part]:
        config = {"configurable": {"thread_id": "trial"}}
        return self.graph.astream(  # type: ignore[no-any-return]
            given, config, context=self.settings, stream_mode=STREAMS, durability="exit"
        )


@dataclass
class _FirstStep:
    scene: TaskInput
    settings: dict[str, Any]

    async def stream(self, given: Any) -> AsyncIterator[Part]:
        tools = [{"type": "function", "function": one} for one in self.scene.functions]
        step = await first_step(given["messages"], tools, self.settings)
        yield "values", step | {"status": step["status"] or "done"}  # A call ends this trial too.


@cache
def _graph() -> Any:
    return build_graph(closed_worlds=True)


def in_process(settings: dict[str, Any]) -> Solver:
    graph = _graph()

    @asynccontextmanager
    async def opened(scene: TaskInput) -> AsyncIterator[Thread]:
        if scene.functions:
            yield _FirstStep(scene, settings)
        else:
            memory = {"checkpointer": InMemorySaver(), "store": InMemoryStore()}
            yield _InMemory(graph.copy(memory), settings)

    return player(opened)
