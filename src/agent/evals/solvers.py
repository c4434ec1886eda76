"""Plays a task with this project's graph, wherever the graph runs."""

from collections.abc import AsyncIterator, Callable
from functools import cache
from typing import Any
from uuid import uuid4

from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages

from agent.evals.candidate import Solver
from agent.evals.task import TaskInput
from agent.evals.transcript import Transcript, Turn, Usage
from agent.graph import build_graph, first_step

State = dict[str, Any]
Run = Callable[[list[BaseMessage], TaskInput], AsyncIterator[State]]
"""Runs one turn, and yields the whole state after each step."""


def graph_input(messages: list[Any], scene: TaskInput) -> State:
    return {"messages": messages, "world": scene.world.model_dump(mode="json")}


def player(run: Run) -> Solver:
    async def play(scene: TaskInput, transcript: Transcript) -> None:
        history: list[BaseMessage] = []
        for request in scene.request:
            turn, asked = transcript.begin(request), HumanMessage(request, id=str(uuid4()))
            state: State = {}
            async for state in run([*history, asked], scene):
                history = convert_to_messages(state["messages"])
                _note(turn, state, history, asked)
            if not state.get("status"):
                raise RuntimeError("the run ended without a status")
            turn.status, turn.error = state["status"], state.get("error")
            if turn.status not in {"done", "incomplete"}:
                return

    return play


def _note(turn: Turn, state: State, history: list[BaseMessage], asked: HumanMessage) -> None:
    start = next((i + 1 for i, message in enumerate(history) if message.id == asked.id), 0)
    turn.read(history[start:])
    turn.absorbed = list(state.get("absorbed") or [])
    turn.usage = Usage.model_validate(state.get("usage") or {})


@cache
def _graph() -> Any:
    return build_graph(closed_worlds=True)


def in_process(settings: dict[str, Any]) -> Solver:
    graph = _graph()

    async def run(messages: list[BaseMessage], scene: TaskInput) -> AsyncIterator[State]:
        if scene.functions:
            tools = [{"type": "function", "function": one} for one in scene.functions]
            step = await first_step(messages, tools, settings)
            yield step | {"status": step["status"] or "done"}  # A call ends this trial too.
            return
        given = graph_input(messages, scene)
        async for state in graph.astream(given, context=settings, stream_mode="values"):
            yield state

    return player(run)
