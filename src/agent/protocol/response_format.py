"""The shape that an answer must have. The model gives such an answer by calling a tool."""

import json
import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from agent.prompts import protocol as say
from agent.protocol import literals
from agent.protocol.outcomes import Fault
from agent.protocol.schema import record
from agent.protocol.toolspec import Schema, ToolSpec
from agent.protocol.validation import Validator

_WRAPPED = "value"


class ResponseFormat:
    def __init__(self, given: Any) -> None:
        self._adapter: TypeAdapter[Any] | None = None
        if not isinstance(given, dict):
            try:
                self._adapter = TypeAdapter(given)
            except PydanticUserError, TypeError, NameError:
                raise ValueError("response_format must be a class or a JSON Schema.") from None
        schema = self._adapter.json_schema() if self._adapter else given
        self._validator = Validator(schema)
        if self._validator.flaw:
            raise ValueError(f"response_format is not a JSON Schema: {self._validator.flaw}.")
        self._is_wrapped = schema.get("type") != "object" and "properties" not in schema
        title = getattr(given, "__name__", None) or schema.get("title")
        name = re.sub(r"[^A-Za-z0-9_-]+", "_", title or "")[:64].strip("_") or "final_response"
        description = f"{say.ANSWER_TOOL} {schema.get('description', '')}".strip()
        self.tool = ToolSpec(name, description, self._as_object(schema))

    def _as_object(self, schema: Schema) -> Schema:
        if not self._is_wrapped:
            return {"type": "object", "properties": {}, **schema}
        shared = {key: schema[key] for key in ("$defs", "definitions") if key in schema}
        return record({_WRAPPED: {k: v for k, v in schema.items() if k not in shared}}) | shared

    def text_of(self, args: dict[str, Any]) -> str:
        return json.dumps(args[_WRAPPED] if self._is_wrapped else args, ensure_ascii=False)

    def found_in(self, answer: str) -> str | None:
        """The answer as bare JSON, if it is JSON, perhaps loose or in a fence."""
        bare = answer.strip().removeprefix("```json").strip("`").strip()
        with suppress(Fault, IndexError):
            value, end = literals.parse(bare)
            return json.dumps(value, ensure_ascii=False) if end == len(bare) else None
        return None

    def read(self, answer: str) -> Any:
        try:
            if self._adapter:
                return self._adapter.validate_json(answer)
            value = json.loads(answer)
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, e['loc']))} {e['msg']}" for e in error.errors())
            raise Fault("; ".join(problems).strip()) from None
        except ValueError:
            raise Fault("it is not JSON") from None
        if problem := self._validator.problem(value):
            raise Fault(problem)
        return value


def format_of(given: Any) -> ResponseFormat:
    if type(given).__name__.endswith("Strategy"):  # LangChain's wrappers around a schema.
        given = given.schema
    return _format(json.dumps(given) if isinstance(given, dict) else given)


@lru_cache(maxsize=64)
def _format(given: Any) -> ResponseFormat:
    return ResponseFormat(json.loads(given) if isinstance(given, str) else given)
