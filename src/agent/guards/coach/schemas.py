"""The choices that the coach offers, each as a schema built from the tools' own."""

from collections.abc import Iterable, Sequence

from agent.protocol.schema import record
from agent.protocol.toolspec import Schema, ToolSpec

_TEXT: Schema = {"type": "string"}
_THOUGHT: Schema = {"type": "string", "maxLength": 240}
_MAX_PARTS, _MAX_CALLS = 8, 12


def plan(tools: Iterable[str], flags: Sequence[bool] = (False, True)) -> Schema:
    """Given a field for a condition, a model fills it, so it must first say that there is one."""
    plain = record({"words": _TEXT, "tool": _one_of(*tools)})
    conditional = record({"if": _TEXT, **plain["properties"]})
    branches = [
        {
            "thought": _THOUGHT,
            "has_condition": {"const": flag},
            "parts": {
                "type": "array",
                "items": conditional if flag else plain,
                "maxItems": _MAX_PARTS,
            },
        }
        for flag in flags
    ]
    return {"anyOf": list(map(record, branches))}


def choice(tools: Sequence[ToolSpec], words: Sequence[str] = ()) -> Schema:
    """Calls of one of the tools, or one of the words."""
    opening = {"thought": _THOUGHT}
    branches = []
    shared: Schema = {}
    for tool in tools:
        arguments, definitions = tool.closed_parameters()
        shared |= definitions
        calls = {"type": "array", "items": arguments, "minItems": 1, "maxItems": _MAX_CALLS}
        branches.append(record({**opening, "action": _one_of(tool.name), "calls": calls}))
    if words:
        branches.append(record({**opening, "action": _one_of(*words)}))
    return {"anyOf": branches} | ({"$defs": shared} if shared else {})


def comparison(figures: Sequence[str]) -> Schema:
    return record({"found": _one_of(*figures), "thought": _THOUGHT, "limit": _TEXT})


def answer() -> Schema:
    return record({"answer": _TEXT})


def in_full() -> Schema:
    return record({"in_full": _THOUGHT})


def one_word(*words: str) -> Schema:
    return record({"action": _one_of(*words)})


def _one_of(*names: str) -> Schema:
    return {"type": "string", "enum": list(names)}
