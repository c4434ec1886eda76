"""The parts of a thread that grow. A checkpoint stores only what was added to them."""

from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.messages import AnyMessage, BaseMessage, convert_to_messages
from langgraph.graph.message import add_messages

from agent.digest import digest

SNAPSHOT_EVERY = 250
"""Updates. A whole copy now and then bounds the time that a thread takes to open."""


def merge_messages(messages: list[AnyMessage], writes: Sequence[Any]) -> list[AnyMessage]:
    """As `add_messages` would, write by write, but at one pass for each run of plain additions."""
    added: list[Any] = []
    merged: Any = messages
    for write in writes:
        listed = write if isinstance(write, list) else [write]
        if all(isinstance(one, BaseMessage) and one.id and one.type != "remove" for one in listed):
            added += listed
        else:
            merged, added = add_messages(merged, added), []
            merged = add_messages(merged, _named(listed, merged[-1].id if merged else None))
    merged = add_messages(merged, added) if added else merged
    return list(merged)


def _named(listed: list[Any], after: str | None) -> list[Any]:
    """A write is replayed whenever its thread opens, and a bare text must get the same id then."""
    return [
        one if one.id else one.model_copy(update={"id": digest(after, index, one.content)})
        for index, one in enumerate(convert_to_messages(listed))
    ]


def accumulate(held: Any, writes: Sequence[Any]) -> Any:
    """For a list or a dictionary. An empty write starts it afresh."""
    for write in writes:
        if not write:
            held = type(held)()
        else:
            held = held + write if isinstance(held, list) else held | write
    return held


def changes(held: Mapping[str, Any], update: Mapping[str, Any]) -> dict[str, Any]:
    """What a node must write. Each write costs time, and a row in a server's database."""
    changed = {key: new for key, new in update.items() if held.get(key, ...) != new}
    if changed.get("receipts"):
        changed["receipts"] = changed["receipts"][len(held.get("receipts", [])) :]
        if not changed["receipts"]:
            del changed["receipts"]
    if changed.get("effects"):
        earlier = held.get("effects", {})
        changed["effects"] = {k: n for k, n in changed["effects"].items() if earlier.get(k) != n}
    return changed
