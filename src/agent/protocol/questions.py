"""A side question's reply: one JSON object that fits a schema, or nothing."""

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage

from agent.prompts import protocol as say
from agent.protocol import literals, reasoning
from agent.protocol.outcomes import Fault
from agent.protocol.toolspec import Schema
from agent.protocol.transcript import merged
from agent.protocol.validation import Validator


def with_schema(messages: Sequence[BaseMessage], schema: Schema) -> list[BaseMessage]:
    """For a server that cannot hold a reply to a schema."""
    shape = say.REPLY_SCHEMA.format(schema=json.dumps(schema, ensure_ascii=False))
    is_shown = messages[-1].text.endswith(shape)
    return list(messages) if is_shown else merged([*messages, HumanMessage(shape)])


def read_object(reply: str, schema: Schema) -> dict[str, Any] | None:
    body = reply[reasoning.leading_blocks(reply)[1] :].rpartition("</think>")[2]
    with suppress(Fault, ValueError):
        value = literals.parse(body, body.index("{"))[0]
        if isinstance(value, dict) and not _validator(json.dumps(schema)).problem(value):
            return value
    return None


@lru_cache(maxsize=256)
def _validator(schema: str) -> Validator:
    return Validator(json.loads(schema))
