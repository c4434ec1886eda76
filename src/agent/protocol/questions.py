"""A side question's reply: one JSON object that fits a schema, or nothing."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from jsonschema import Draft202012Validator
from langchain_core.messages import BaseMessage, HumanMessage
from referencing import Registry

from agent.prompts import protocol as say
from agent.protocol import literals, reasoning
from agent.protocol.outcomes import Fault
from agent.protocol.toolspec import Schema
from agent.protocol.transcript import merged


def with_schema(messages: Sequence[BaseMessage], schema: Schema) -> list[BaseMessage]:
    """For a server that cannot hold a reply to a schema."""
    shape = say.REPLY_SCHEMA.format(schema=json.dumps(schema, ensure_ascii=False))
    return merged([*messages, HumanMessage(shape)])


def read_object(reply: str, schema: Schema) -> dict[str, Any] | None:
    body = reply[reasoning.leading_blocks(reply)[1] :].rpartition("</think>")[2]
    with suppress(Fault, ValueError):
        value = literals.parse(body, body.index("{"))[0]
        if isinstance(value, dict) and Draft202012Validator(schema, registry=Registry()).is_valid(
            value
        ):
            return value
    return None
