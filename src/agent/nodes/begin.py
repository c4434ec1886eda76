"""The node that opens a turn, or takes it up again when a server repeats a run after a crash."""

from datetime import datetime
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage, SystemMessage
from langgraph.graph.message import REMOVE_ALL_MESSAGES

from agent.digest import digest
from agent.ledger import Ledger, request_start
from agent.models.usage import Meter
from agent.nodes.node_context import NodeContext
from agent.notices import notice
from agent.words import is_chinese

MAX_REQUEST_CHARS = 1_000_000


async def begin(run: NodeContext) -> dict[str, Any]:
    """Refuses a caller's mistake before any model call, and clears the last turn's counts."""
    messages = run.state.get("messages") or []
    if not any(isinstance(message, HumanMessage) and message.content for message in messages):
        raise ValueError('The request is empty. Give {"messages": [{"role": "user", ...}]}.')
    # Where the previous request ends. What the caller has just sent lies beyond it.
    opened = run.state.get("request_end")
    end = next((i + 1 for i, message in enumerate(messages) if message.id == opened), 0)
    if run.id and run.id == run.state.get("begun_by"):
        again = [m for m in messages[end:] if isinstance(m, HumanMessage | SystemMessage)]
        return {"messages": [RemoveMessage(message.id or "") for message in again]}

    update: dict[str, Any] = {}
    is_cut_short = bool(end) and not run.state.get("status")
    if is_cut_short and end < len(messages) and request_start(messages) < end:
        # Left unanswered, a cancelled request would count as part of the next.
        mark = AIMessage(notice("cancelled", is_chinese(messages[end - 1].text[:2000])))
        messages = [*messages[:end], mark, *messages[end:]]
        update["messages"] = [RemoveMessage(REMOVE_ALL_MESSAGES), *messages]
    run.state = {**run.state, "messages": messages, "fallback_from": None}
    _ = run.services, run.allowed, run.fallback  # Reading these checks every setting.
    update |= {
        "status": None,
        "error": None,
        "model": run.model.spec.id,
        "fallback_from": None,
        "usage": Meter().total,
        "absorbed": [],
        "checklist": [],
        "receipts": [],
        "steps": 0,
        "started_at": datetime.now().astimezone().isoformat(timespec="seconds"),
        "draft": None,
        "guard_memory": {},
        "notes": {},
        "begun_by": run.id,
        "request_end": messages[-1].id,
    }
    if run.response_format or "structured_response" in run.state:
        update["structured_response"] = None
    ledger = Ledger(messages)
    if len(ledger.request) > MAX_REQUEST_CHARS:
        # An answer and not an error, which would leave the text to count towards the next request.
        refusal = AIMessage(notice("too long", False, limit=MAX_REQUEST_CHARS))
        update["messages"] = [*update.get("messages", []), refusal]
        return update | {"status": "model_error", "error": "refused"}
    return update | {"key_if_new": None} | _identity(run, ledger, end if is_cut_short else 0)


def _identity(run: NodeContext, ledger: Ledger, unfinished_end: int) -> dict[str, Any]:
    """The key under which this request's side effects are recorded."""
    messages, key = ledger.messages, uuid4().hex
    if run.is_served:
        # From its place in the thread, so that it outlasts a rollback or a lost checkpoint.
        key = digest(messages[ledger.start - 1].id if ledger.start else None, messages[-1].text)
    if not unfinished_end:
        return {"request_key": key, "effects": {}}
    if Ledger(messages[:unfinished_end]).request == ledger.request:
        return {"effects": {}}
    # Until it has been read, it may be a "go on", which takes up the call that was left open.
    left = messages[ledger.start - 1]
    is_open = isinstance(left, AIMessage) and left.tool_calls
    return {"key_if_new": key} | ({} if is_open else {"effects": {}})
