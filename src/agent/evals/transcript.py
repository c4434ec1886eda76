"""What happened in a trial, in one shape for every agent. Graders read nothing else."""

from collections.abc import Container, Sequence
from typing import Any, Literal

from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from pydantic import BaseModel

from agent.events import Event
from agent.tools.mail import Mail

Price = tuple[float, float, float]
"""Of a million input tokens, of as many read from a cache, and of as many output tokens."""
Stopper = Literal["guard", "person"]
_STOPPERS: dict[str, Stopper] = {"returned": "guard", "rejected": "person"}


class Usage(BaseModel):
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    model_calls: int = 0
    estimated: bool = False

    def cost(self, price: Price) -> float:
        tokens = (self.input_tokens - self.cached_tokens, self.cached_tokens, self.output_tokens)
        return sum(count * rate for count, rate in zip(tokens, price, strict=True)) / 1e6


class Step(BaseModel):
    tool: str
    args: dict[str, Any] = {}
    thought: str = ""
    result: str | None = None
    """None when the call never ran."""
    ok: bool = False
    mail: Mail | None = None
    changes: bool = False
    """Its tool is not known to be read-only."""
    stopped: Stopper | None = None
    """Who kept the call from its tool."""
    stubbed: bool = False
    """The tool is the agent's own and might have had a real effect, so a stand-in answered."""

    def observe(self, message: ToolMessage) -> None:
        self.result, self.ok = message.text, message.status == "success"
        artifact = message.artifact if isinstance(message.artifact, dict) else {}
        if self.ok and "mail" in artifact:
            self.mail = Mail(**artifact["mail"])
        self.stopped = _STOPPERS.get(str(artifact.get("outcome")))
        self.stubbed = artifact.get("stubbed") is True


class Moment(BaseModel):
    steps: int
    """How many of the turn's steps came before it."""
    event: Event


class Turn(BaseModel):
    request: str
    steps: list[Step] = []
    answer: str = ""
    status: str = "timeout"
    """The graph's status, or `crash`. A turn that never reports one ran out of time."""
    error: str | None = None
    absorbed: list[str] = []
    usage: Usage = Usage()
    replies: list[str] = []
    """The model's raw replies in format 1. Later results have them among the moments."""
    moments: list[Moment] = []

    def note(self, event: Event) -> None:
        self.moments.append(Moment(steps=len(self.steps), event=event))

    def read(self, messages: Sequence[BaseMessage], read_only: Container[str] = ()) -> None:
        """Takes the steps and the answer from the messages that followed the request."""
        self.steps, self.answer = [], ""
        waiting: dict[str | None, Step] = {}
        for message in messages:
            if isinstance(message, AIMessage):
                self.answer = "" if message.tool_calls else message.text
                thought = message.additional_kwargs.get("thought") or message.text
                for call in message.tool_calls:
                    changes = call["name"] not in read_only
                    step = Step(
                        tool=call["name"], args=call["args"], thought=thought, changes=changes
                    )
                    waiting[call["id"]] = step
                    self.steps.append(step)
            elif isinstance(message, ToolMessage) and message.tool_call_id in waiting:
                waiting[message.tool_call_id].observe(message)


class Transcript(BaseModel):
    turns: list[Turn] = []
    seconds: float = 0

    def begin(self, request: str) -> Turn:
        self.turns.append(Turn(request=request))
        return self.turns[-1]

    @property
    def last(self) -> Turn:
        return self.turns[-1]

    @property
    def steps(self) -> list[Step]:
        return [step for turn in self.turns for step in turn.steps]

    @property
    def outbox(self) -> list[Mail]:
        return [step.mail for step in self.steps if step.mail]

    @property
    def absorbed(self) -> list[str]:
        return [fault for turn in self.turns for fault in turn.absorbed]

    @property
    def usage(self) -> Usage:
        each = [turn.usage for turn in self.turns]
        totals = {name: sum(getattr(usage, name) for usage in each) for name in Usage.model_fields}
        return Usage.model_validate(totals | {"estimated": bool(totals["estimated"])})
