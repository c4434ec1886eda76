"""The node that opens a turn."""

from typing import Any

from langchain_core.messages import HumanMessage

from agent.models.usage import Meter
from agent.nodes.run import Run


async def begin(run: Run) -> dict[str, Any]:
    """Refuses a caller's mistake before any model call, and clears the last turn's counts."""
    messages = run.state.get("messages") or []
    if not any(isinstance(message, HumanMessage) and message.content for message in messages):
        raise ValueError('The request is empty. Give {"messages": [{"role": "user", ...}]}.')
    _ = run.workspace, run.tools  # Reading these checks every setting.
    return {
        "status": None,
        "error": None,
        "model": run.model.spec.id,
        "usage": Meter().total,
        "absorbed": [],
        "checklist": run.progress({}).checklist(),
        "steps": 0,
        "reminders": 0,
        "verdicts": {},
        "advised": [],
        "notes": {},
        "views": {},
    }
