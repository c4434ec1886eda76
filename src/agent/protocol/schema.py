"""The JSON schema that constrains one step."""

from collections.abc import Iterable, Mapping
from typing import Any

from agent.protocol.toolspec import Schema, ToolSpec

_TEXT: Schema = {"type": "string"}


def step_schema(
    tools: Iterable[ToolSpec], answer: Schema | None = _TEXT, thought: Schema | None = _TEXT
) -> Schema:
    """One branch for each tool, and one for the answer unless `answer` is None."""
    opening = {"thought": thought} if thought else {}
    branches: list[Schema] = []
    shared: Schema = {}
    for tool in tools:
        arguments = dict(tool.parameters)
        shared |= arguments.pop("$defs", {})  # References resolve against the root.
        if tool.fields:
            arguments.setdefault("additionalProperties", False)
        name = {"type": "string", "enum": [tool.name]}
        branches.append(record({**opening, "action": name, "action_input": arguments}))
    if answer:
        branches.append(record({**opening, "answer": answer}))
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
