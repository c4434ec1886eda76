"""What happened inside a run, as told to an evaluation on LangGraph's `custom` stream."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

EVENT_KEY = "anyreact"


class ReplyEvent(BaseModel):
    """One reply, as the model wrote it."""

    type: Literal["reply"] = "reply"
    text: str
    reasoning: str = ""
    dropped_from: int | None = None
    """Where the text that was thrown away begins."""
    fault: str = ""
    """Why the whole reply was discarded."""
    is_step: bool = True
    """False for the reply to a side question, which a guard or a tool asked."""


class AnswerEvent(BaseModel):
    """The model's own answer, before any guard held it back or added to it."""

    type: Literal["answer"] = "answer"
    text: str


class GuardEvent(BaseModel):
    type: Literal["guard"] = "guard"
    guard: str
    action: Literal["advised", "returned_call", "held_answer", "changed_answer", "asked_person"]
    text: str
    fault: str = ""
    """The class of the model's mistake, as `absorbed` names it."""


Event = Annotated[ReplyEvent | AnswerEvent | GuardEvent, Field(discriminator="type")]
