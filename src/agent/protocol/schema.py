"""The JSON schema that constrains one step."""

from collections.abc import Iterable, Mapping
from typing import Any

from agent.protocol.toolspec import Schema, ToolSpec

NO_ACTION = "none"
_TEXT: Schema = {"type": "string"}


def step_schema(tools: Iterable[ToolSpec]) -> Schema:
    """One branch for each tool, and two for the answer."""
    opening = {"thought": _TEXT}
    branches: list[Schema] = []
    shared: Schema = {}
    for tool in tools:
        arguments, definitions = tool.closed_parameters()
        shared |= definitions
        name = {"type": "string", "enum": [tool.name]}
        branches.append(record({**opening, "action": name, "action_input": arguments}))
    has_tools = bool(branches)
    branches.append(record({**opening, "answer": _TEXT}))
    if has_tools:  # A model writes "action" from habit, and would then have to call something.
        nothing = {"type": "string", "enum": [NO_ACTION]}
        branches.append(record({**opening, "action": nothing, "answer": _TEXT}))
    schema = branches[0] if len(branches) == 1 else {"anyOf": branches}
    return {**schema, "$defs": shared} if shared else schema


def record(fields: Mapping[str, Any]) -> Schema:
    return {
        "type": "object",
        "properties": dict(fields),
        "required": list(fields),
        "additionalProperties": False,
    }


def response_format(schema: Schema) -> dict[str, Any]:
    return {"type": "json_schema", "json_schema": {"name": "step", "schema": schema}}
