"""The ways in which a turn ends, each with a status and a last message that is true."""

from typing import Any

from langchain_core.messages import AIMessage

from agent.checklist import claims
from agent.checklist.progress import Progress
from agent.guards import audit
from agent.notices import notice
from agent.state import Status

_SHOWN_CALLS = 6
_SHOWN_CHARS = 500


def answered(reply: AIMessage, text: str, progress: Progress, audited: bool) -> dict[str, Any]:
    verdict = audit.verdict(text, progress) if audited else audit.Verdict("done", text, [])
    text = verdict.answer
    if progress.saved:  # With or without guards, a saved mail must not pass for a sent one.
        text = claims.without(text, claims.mail_claims(text, mail_in_play=True))
        text = "\n\n".join(filter(None, [text, *_saved_notices(progress)]))
    if text != reply.text:
        # Under a new id, so that a client which saw the first wording is sent this one too.
        reply = reply.model_copy(update={"content": text, "id": None})
    return {"messages": [reply], "status": verdict.status, "absorbed": verdict.faults}


def stopped(status: Status, reason: str, progress: Progress) -> dict[str, Any]:
    """Ends without an answer from the model, giving what was found and what was left."""
    found = [f"- {c.tool}: {c.result.text[:_SHOWN_CHARS]}" for c in progress.calls if c.succeeded]
    so_far = [notice("so far", progress.chinese), *found[-_SHOWN_CALLS:]] if found else []
    left = [audit.verdict("", progress).answer] if progress.calls else []
    parts = [reason, "\n".join(so_far), *left, *_saved_notices(progress)]
    return {"messages": [AIMessage("\n\n".join(filter(None, parts)))], "status": status}


def _saved_notices(progress: Progress) -> list[str]:
    return [
        notice(
            "saved",
            progress.chinese,
            to=", ".join(call.details["mail"]["recipients"]),
            path=call.details["path"],
        )
        for call in progress.saved
    ]
