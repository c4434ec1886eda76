"""The node that opens a turn, or takes it up again when a server repeats a run after a crash."""

from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage, SystemMessage
from langgraph.graph.message import REMOVE_ALL_MESSAGES

from agent.checklist.calls import turn_start, written_by_user
from agent.checklist.progress import Progress
from agent.digest import digest
from agent.models.usage import Meter
from agent.nodes.run import Run
from agent.notices import notice
from agent.words import is_chinese

MAX_REQUEST_CHARS = 1_000_000


async def begin(run: Run) -> dict[str, Any]:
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
    if is_cut_short and end < len(messages) and turn_start(messages) < end:
        # Left unanswered, a cancelled request would count as part of the next.
        mark = AIMessage(notice("cancelled", is_chinese(messages[end - 1].text[:2000])))
        messages = [*messages[:end], mark, *messages[end:]]
        update["messages"] = [RemoveMessage(REMOVE_ALL_MESSAGES), *messages]
    run.state = {**run.state, "messages": messages, "fallback_from": None}
    _ = run.workspace, run.tools, run.fallback  # Reading these checks every setting.
    update |= {
        "status": None,
        "error": None,
        "model": run.model.spec.id,
        "fallback_from": None,
        "usage": Meter().total,
        "absorbed": [],
        "checklist": [],
        "steps": 0,
        "reminders": 0,
        "verdicts": {},
        "advised": [],
        "notes": {},
        "views": {},
        "begun_by": run.id,
        "request_end": messages[-1].id,
    }
    if len(written_by_user(messages[turn_start(messages) :])) > MAX_REQUEST_CHARS:
        # An answer and not an error, which would leave the text to count towards the next request.
        refusal = AIMessage(notice("too long", False, limit=MAX_REQUEST_CHARS))
        update["messages"] = [*update.get("messages", []), refusal]
        return update | {"status": "model_error", "error": "refused"}
    progress = run.progress({})
    update["checklist"] = progress.checklist()
    return update | _identity(run, progress, end if is_cut_short else 0)


def _identity(run: Run, progress: Progress, unfinished_end: int) -> dict[str, Any]:
    """The key under which this request's side effects are recorded."""
    messages = progress.messages
    if unfinished_end:
        before = messages[:unfinished_end]
        is_retry = written_by_user(before[turn_start(before) :]) == progress.request.text
        if is_retry:
            return {"effects": {}}
        if not any(step.kind in {"send", "act"} for step in progress.request.steps):
            # "Go on" asks for nothing new. It takes up the call that was left open, if one was.
            left = messages[progress.start - 1]
            return {} if isinstance(left, AIMessage) and left.tool_calls else {"effects": {}}
    if not run.is_served:
        return {"request_key": uuid4().hex, "effects": {}}
    # From its place in the thread, so that it outlasts a rollback or a lost checkpoint.
    previous = messages[progress.start - 1].id if progress.start else None
    return {"request_key": digest(previous, messages[-1].text), "effects": {}}
