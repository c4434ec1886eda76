"""The `repeats` guard: a call that has been made is not made again."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from langchain_core.messages import ToolCall

from agent.checklist.progress import Progress
from agent.guards.objection import Objection
from agent.prompts import guards as say
from agent.protocol.schema import step_schema
from agent.protocol.toolspec import Schema, ToolSpec
from agent.words import terms

_MAX_REPEATS = 4


def objections(
    call: ToolCall, before: Sequence[ToolCall], progress: Progress
) -> Iterator[Objection]:
    """`before` holds the calls that precede this one in the same reply."""
    outcomes: list[str] = []
    actions = {tool.name for tool in progress.actions}
    for earlier in progress.calls:
        if earlier.tool == call["name"] and _same(call["name"], earlier.args, call["args"]):
            outcomes.append("ok" if earlier.succeeded else earlier.outcome)
        elif earlier.tool in actions and earlier.succeeded:
            # A user's tool may have changed what a second reading would show.
            outcomes = outcomes if call["name"] in {"email", *actions} else []
    twin = any(
        c["name"] == call["name"] and _same(c["name"], c["args"], call["args"]) for c in before
    )
    if twin or "ok" in outcomes:
        yield Objection("loop", say.REPEATED_CALL)
    elif outcomes.count("failed") > 1:
        yield Objection("loop", say.REPEATED_FAILURE)


def way_out(progress: Progress, tools: Mapping[str, ToolSpec]) -> Schema | None:
    """After a repeat, the choices that lead on: an action that is still due, or the answer."""
    if not progress.calls or progress.calls[-1].details.get("fault") != "loop":
        return None
    due = {
        step.tool
        for step in progress.request.steps
        if step.required and progress.state(step) in {"to do", "undecided"}
    }
    return step_schema(spec for name, spec in tools.items() if name in due)


def is_stuck(progress: Progress) -> bool:
    recent = progress.calls[-_MAX_REPEATS:]
    return len(recent) == _MAX_REPEATS and all(call.outcome == "returned" for call in recent)


def _same(tool: str, first: dict[str, Any], second: dict[str, Any]) -> bool:
    if tool == "network_search":
        a, b = set(terms(str(first.get("query")))), set(terms(str(second.get("query"))))
        # One word in place of another is a new question, however long the rest is.
        added = a ^ b
        is_padded = (a <= b or b <= a) and len(added) * 5 <= len(a & b)
        return not added or (is_padded and not any(re.search(r"\d", term) for term in added))
    if tool == "calculator" and "query" in first and "query" in second:
        return str(first["query"]).replace(" ", "") == str(second["query"]).replace(" ", "")
    return first == second
