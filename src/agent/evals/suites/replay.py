"""Reads a replay file: correct runs as JSON Lines, with a line for each set of tools."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from agent.evals.suites.records import json_records


class Tool(BaseModel):
    name: str
    description: str = ""
    parameters: dict[str, Any]
    read_only: bool = False
    mail_to: str | None = None
    """The argument that names the recipients, if the tool sends mail."""


class Call(BaseModel):
    name: str
    args: dict[str, Any] = {}
    result: str = ""
    error: bool = False


class Turn(BaseModel):
    request: str
    calls: list[Call] = []
    answer: str = ""
    rulings: Any = None
    """The truth of the request's conditions."""


class _Toolset(BaseModel):
    toolset: str
    tools: list[Tool]


class Conversation(BaseModel):
    id: str
    toolsets: list[str]
    answers: str = ""
    """Where the answers come from."""
    context: dict[str, Any] = {}
    turns: list[Turn]


@dataclass(frozen=True)
class Replay:
    where: str
    conversation: Conversation
    tools: list[Tool]


def is_replay(record: Any) -> bool:
    return isinstance(record, dict) and bool(record.keys() & {"toolset", "toolsets"})


def read_replays(path: Path) -> Iterator[Replay]:
    toolsets: dict[str, list[Tool]] = {}
    conversations = []
    for where, record in json_records(path):
        try:
            if isinstance(record, dict) and "toolset" in record:
                found = _Toolset.model_validate(record)
                toolsets[found.toolset] = found.tools
            else:
                conversations.append((where, Conversation.model_validate(record)))
        except ValidationError as error:
            problem = error.errors()[0]
            field = ".".join(map(str, problem["loc"]))
            raise ValueError(
                f"{where} is not a replay record: {field}: {problem['msg']}."
            ) from None
    for where, conversation in conversations:
        if unknown := [name for name in conversation.toolsets if name not in toolsets]:
            raise ValueError(f"{where}: the file has no toolset {unknown[0]!r}.")
        tools = [tool for name in conversation.toolsets for tool in toolsets[name]]
        called = {call.name for turn in conversation.turns for call in turn.calls}
        if unknown := sorted(called - {tool.name for tool in tools}):
            raise ValueError(f"{where}: {unknown[0]} is called, but is in none of its toolsets.")
        yield Replay(where, conversation, tools)
