"""What a reply comes to: an action, an answer, or a fault that says what to fix."""

from dataclasses import dataclass
from typing import Any, Literal

from langchain_core.exceptions import OutputParserException

from agent.prompts import protocol as say

Mode = Literal["native", "json", "text"]

Ending = Literal["open", "stop", "length"]
"""Whether more text may follow, the model finished, or a token limit cut it short."""


@dataclass(frozen=True)
class Action:
    tool: str
    args: dict[str, Any]
    end: int = 0
    """Where the action's text stops."""


@dataclass(frozen=True)
class Answer:
    text: str


class Fault(Exception):
    """The reply cannot be used. The message is written for the model."""


class CutOff(Fault):
    def __init__(self) -> None:
        super().__init__(say.CUT_OFF)


class UnreadableReply(OutputParserException):
    """Every reply within the correction budget was faulty."""
