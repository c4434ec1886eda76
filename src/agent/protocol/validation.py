"""Checks a value against a JSON Schema of any draft."""

import re
from typing import Any

from jsonschema import Draft4Validator, Draft7Validator, Draft202012Validator, SchemaError
from jsonschema.exceptions import UnknownType, best_match
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable


class Validator:
    def __init__(self, schema: dict[str, Any]) -> None:
        self.flaw = ""
        """Why the schema fits no draft."""
        self._validator: Any = None
        stated = validator_for(schema, Draft202012Validator)
        drafts: list[Any] = [stated, Draft7Validator, Draft4Validator]
        # Many schemas are of an older draft and do not say so.
        for draft in drafts:
            try:
                draft.check_schema(schema, format_checker=None)
            except SchemaError as error:
                self.flaw = self.flaw or error.message
            else:
                # With an empty registry, a $ref can never fetch a URL.
                self._validator, self.flaw = draft(schema, registry=Registry()), ""
                break

    def problem(self, value: Any) -> str:
        """Empty if the value fits, and if the schema cannot be applied here."""
        try:
            error = self._validator and best_match(self._validator.iter_errors(value))
        except Unresolvable, UnknownType, re.error, RecursionError:
            return ""
        if not error:
            return ""
        where = ".".join(map(str, error.absolute_path))
        return f"{where}: {error.message}" if where else str(error.message)
