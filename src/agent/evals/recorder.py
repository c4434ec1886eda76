"""Fills in a turn from a graph's streams, and answers the graph's requests for approval."""

from collections.abc import Callable
from typing import Any
from uuid import uuid4

from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages
from langgraph.types import Command
from pydantic import TypeAdapter

from agent.evals.transcript import Moment, Turn
from agent.events import EVENT_KEY, Event

State = dict[str, Any]
Reader = Callable[[Turn, State, list[BaseMessage]], None]
"""Reads a turn from the graph's state, and from the messages that followed the request."""

_EVENT: TypeAdapter[Event] = TypeAdapter(Event)


class Recorder:
    def __init__(self, turn: Turn, read: Reader, rejects: Callable[[str], bool]) -> None:
        self.turn, self.read, self.rejects = turn, read, rejects
        self.request = HumanMessage(turn.request, id=str(uuid4()))
        self.state: State = {}
        self._pauses: dict[str, Any] = {}
        self._before_pause: list[Moment] = []
        self._rejected: set[int] = set()

    def take(self, stream: str, data: Any) -> None:
        if stream == "custom" and isinstance(data, dict) and EVENT_KEY in data:
            self.turn.note(_EVENT.validate_python(data[EVENT_KEY]))
            # A resumed node starts again from its top, and tells the same events once more.
            if self.turn.moments[-1] in self._before_pause:
                self._before_pause.remove(self.turn.moments.pop())
        elif stream == "values":
            for pause in data.get("__interrupt__", ()):
                plain = pause if isinstance(pause, dict) else {"id": pause.id, "value": pause.value}
                self._pauses[plain["id"]] = plain["value"]
            if "messages" in data:
                self._take_state(data)

    def _take_state(self, state: State) -> None:
        self.state, messages = state, convert_to_messages(state["messages"])
        start = next((i + 1 for i, one in enumerate(messages) if one.id == self.request.id), 0)
        self.read(self.turn, state, messages[start:])
        for index, step in enumerate(self.turn.steps):
            if index in self._rejected and not step.ok:
                step.stopped = "person"

    def resume(self) -> Command[Any] | None:
        """The decisions that the graph is waiting for, if it is waiting."""
        pauses, self._pauses = self._pauses, {}
        if not pauses:
            return None
        self._before_pause = list(self.turn.moments)
        return Command(resume={name: self._answer(value) for name, value in pauses.items()})

    def _answer(self, pause: Any) -> State:
        match pause:
            case {"action_requests": list(actions)}:
                return {"decisions": [self._decide(action) for action in actions]}
            case {"type": "tool_approval"}:
                return self._decide(pause)
        raise ValueError(f"the graph paused for something other than an approval: {pause!r:.200}")

    def _decide(self, action: State) -> State:
        # Nobody is there to vouch for a call that the request did not ask for.
        if not (action.get("unrequested") or self.rejects(action["name"])):
            return {"type": "approve"}
        self._rejected |= {
            index
            for index, step in enumerate(self.turn.steps)
            if (step.tool, step.args, step.result) == (action["name"], action["args"], None)
        }
        return {"type": "reject"}
