"""The interface of a guard, and what a guard may decide."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from langchain_core.messages import BaseMessage, ToolCall

from agent.guards.context import GuardContext


@dataclass(frozen=True)
class Guidance:
    """Shapes the model's next turn."""

    note: str = ""
    """Is put before the model."""
    calls: Sequence[ToolCall] = ()
    """The model has chosen these, in reply to the guard's narrower questions."""
    answer: str = ""
    """The model has written this, in reply to one."""
    answer_prompt: Sequence[BaseMessage] = ()
    """No step is left, and the model's reply to these messages is its answer."""


@dataclass(frozen=True)
class Verdict:
    """How a run ends when its answer cannot simply be delivered."""

    notices: Sequence[str] = ()
    """What the user is told."""
    keeps_answer: bool = False
    is_complete: bool = False


@dataclass(frozen=True)
class Objection:
    """Sends a call or an answer back to the model, with the reason."""

    reason: str
    fault: str = "objection"
    """The class of the mistake, as `absorbed` lists it."""
    retries: int = 1
    """How often in a request this guard may send an answer back."""
    otherwise: Verdict | None = field(default=None, kw_only=True)
    """The ending once those are used up. By default the answer gives way to the reason."""


@dataclass(frozen=True)
class Referral:
    """The call runs only if a person approves it, however its tool is marked."""

    reason: str


class Guard:
    """Override the hooks that you need. Each returns None to let things go on."""

    @property
    def name(self) -> str:
        return type(self).__name__

    async def before_model(self, context: GuardContext) -> Guidance | None:
        return None

    async def on_call(
        self, call: ToolCall, before: Sequence[ToolCall], context: GuardContext
    ) -> Objection | Referral | None:
        """`before` holds the calls of the same reply that will run first.

        This is asked again when a paused run resumes, and must then decide the same.
        """
        return None

    async def on_answer(self, answer: str, context: GuardContext) -> Objection | Verdict | None:
        return None

    def may_hold_answer(self, context: GuardContext) -> bool:
        """Whether an answer given now might not stand, and so must not be streamed."""
        return type(self).on_answer is not Guard.on_answer
