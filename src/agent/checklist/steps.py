"""A request, as the steps that it asks for."""

from dataclasses import dataclass, field
from typing import Literal

from agent.checklist.clauses import Condition

Kind = Literal["find", "calculate", "write", "send", "act"]

TOOLS = {"find": "network_search", "calculate": "calculator", "send": "email"}


@dataclass(frozen=True)
class Step:
    kind: Kind
    text: str
    condition: Condition | None = None
    recipient: str | None = None
    tool: str | None = None
    required: bool = False
    """The user asked for the action itself, so a run that lacks it is not done."""
    material: str = ""
    """The content, where the request itself supplies it."""
    implied: bool = False
    """A look-up that the request does not ask for, but seems to need."""
    optional: bool = False
    """A look-up that may help, but that later steps can do without."""
    decides: bool = False
    """A look-up on which a condition hangs. Its result may well say the opposite of its words."""


@dataclass
class Request:
    text: str
    steps: list[Step] = field(default_factory=list)
    forbidden: set[str] = field(default_factory=set)
    """Addresses that must get no mail."""
    forbids_mail: bool = False
    """No address may, except those that a step names."""
    brevity: str = ""
    """The sentence that asks for a bare answer, if one does."""
    given: list[str] = field(default_factory=list)
    """What the request states, as against what it asks."""
