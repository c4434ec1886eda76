"""What a thread holds. Most of it starts afresh with each request."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict, get_type_hints

from langchain_core.messages import AnyMessage
from langgraph.channels import DeltaChannel
from langgraph.graph.message import add_messages

from agent.channels import SNAPSHOT_EVERY, accumulate, merge_messages
from agent.models.usage import Usage

Status = Literal["done", "incomplete", "step_limit", "model_error"]

_IN_EVERY_AGENT_STATE = {"messages", "jump_to", "structured_response"}


def _growing(reducer: Any, kind: type = list) -> Any:
    return DeltaChannel(reducer, kind, snapshot_frequency=SNAPSHOT_EVERY)


class Conversation(TypedDict):
    messages: Annotated[list[AnyMessage], _growing(merge_messages)]


class Input(Conversation):
    world: NotRequired[dict[str, Any] | None]
    """A closed world for evaluation, where the operator allows those."""


class Output(Conversation, total=False):
    status: Status | None
    """None until the run ends."""
    error: str | None
    """With `model_error`: `outage`, `auth`, `refused` or `unreadable`."""
    model: str
    fallback_from: str | None
    """The model that had an outage, if `model` took over from it."""
    usage: Usage
    absorbed: list[str]
    """The model's faults that the harness caught."""
    checklist: list[dict[str, str]]
    """The actions that the request asks for, each with its state."""
    receipts: Annotated[list[dict[str, Any]], _growing(accumulate)]
    """Each state-changing call of the request, with its arguments and its outcome."""
    structured_response: Any
    """With a `response_format`: the answer, validated."""


class State(Input, Output, total=False):
    steps: int
    started_at: str
    """When the request began, in ISO 8601."""
    draft: dict[str, Any] | None
    """The model's answer, on its way to be verified."""
    guard_memory: dict[str, Any]
    notes: dict[str, str]
    """By message id, what the guards told the model after it. Kept so that prompts only grow."""
    request_end: str | None
    """The id of the request's last message."""
    request_key: str
    """Names the request in the record of side effects. An attempt to finish it shares the key."""
    key_if_new: str | None
    """Takes that key's place if this request proves not to carry on a stopped one."""
    effects: Annotated[dict[str, int], _growing(accumulate, dict)]
    """By target, the side effects that the request has had."""
    begun_by: str | None
    """The server's run that opened the turn."""
    proposed_by: str | None
    """The server's run in which the model made its latest calls."""


def extended(own: type | None, has_history: bool) -> tuple[Any, Any, Any]:
    """The schemas of the state, the input and the output, each with the user's own keys.

    A checkpointer that keeps no history needs each checkpoint to be whole.
    """
    if own is None and has_history:
        return State, Input, Output
    theirs = get_type_hints(own, include_extras=True) if own else {}
    theirs = {k: v for k, v in theirs.items() if k not in _IN_EVERY_AGENT_STATE}
    if taken := theirs.keys() & State.__annotations__.keys():
        raise ValueError(f"state_schema cannot have the key {min(taken)!r}, which the agent uses.")

    def joined(ours: type) -> Any:
        keys = get_type_hints(ours, include_extras=True)
        keys |= {key: kind for key, kind in _WHOLE.items() if key in keys and not has_history}
        make: Any = TypedDict
        return make(ours.__name__, keys | theirs, total=False)

    return joined(State), joined(Input), joined(Output)


def _accumulated(held: Any, write: Any) -> Any:
    return accumulate(held, [write])


_WHOLE = {
    "messages": Annotated[list[AnyMessage], add_messages],
    "receipts": Annotated[list[dict[str, Any]], _accumulated],
    "effects": Annotated[dict[str, int], _accumulated],
}
