"""A tool as the protocol sees it: a name, a description and a schema for its arguments."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from langchain_core.utils.function_calling import convert_to_openai_tool

from agent.prompts import protocol as say
from agent.protocol import literals
from agent.protocol.outcomes import Fault
from agent.protocol.validation import Validator
from agent.words import estimate_tokens

ARGUMENT_KEYS = ("action_input", "arguments", "args", "parameters", "params", "tool_input", "input")
_PLACEHOLDER = re.compile(r"<[^<>@/]{1,40}>|\{\{?[\w ]{1,40}\}\}?|\.{3}|…")
_COMBINERS = ("allOf", "anyOf", "oneOf", "then", "else", "patternProperties", "dependentSchemas")

Schema = dict[str, Any]


@dataclass(frozen=True, eq=False)
class ToolSpec:
    name: str
    description: str
    parameters: Schema
    original: Schema | None = None
    """The schema as its author wrote it, if `parameters` has lost its references."""

    @classmethod
    def of(cls, tool: Any) -> ToolSpec:
        if isinstance(tool, ToolSpec):
            return tool
        given = getattr(tool, "args_schema", None)
        original = given if isinstance(given, dict) else None
        try:
            function = convert_to_openai_tool(tool)["function"]
        except KeyError, ValueError, TypeError, RecursionError:
            if original is None:
                raise
            # LangChain follows only the plainest references.
            function = {"name": tool.name, "description": tool.description, "parameters": original}
        parameters = {"type": "object", "properties": {}, **function.get("parameters", {})}
        return cls(function["name"], function.get("description", ""), parameters, original)

    @cached_property
    def fields(self) -> dict[str, Schema]:
        return dict(self.parameters.get("properties", {}))

    @property
    def required(self) -> list[str]:
        return _required(self.parameters)

    @cached_property
    def tokens(self) -> int:
        """About what it takes in a prompt, in the mode where it takes most."""
        return estimate_tokens(json.dumps(self.function, ensure_ascii=False))

    @cached_property
    def function(self) -> dict[str, Any]:
        fields = {"name": self.name, "description": self.description, "parameters": self.parameters}
        return {"type": "function", "function": fields}

    @cached_property
    def signature(self) -> str:
        return f"{self.name}({_fields(self.parameters)})"

    @property
    def summary(self) -> str:
        return " ".join(self.description.split())[:300]

    @cached_property
    def manual(self) -> str:
        """The entry in a prompt's tool list: a signature costs far fewer tokens than a schema."""
        lines = [f"- {self.signature}: {self.description}".rstrip(": ")]
        lines += [f"  {path}: {note}" for path, note in _notes(self.parameters, "")]
        for key in ("$defs", "definitions", *_COMBINERS):
            if part := self.parameters.get(key):
                lines.append(f"  {key}: {json.dumps(part, ensure_ascii=False)}")
        return "\n".join(lines)

    def closed_parameters(self) -> tuple[Schema, Schema]:
        """For use inside another schema, whose root must then hold the definitions."""
        arguments = dict(self.parameters)
        definitions = arguments.pop("$defs", {})
        if not self._is_open:
            arguments.setdefault("additionalProperties", False)
        return arguments, definitions

    def arguments(self, given: Any) -> dict[str, Any]:
        """`given` as valid arguments. Wrappers and spellings are mended; nothing is supplied."""
        args = _coerce(self._unwrap(given), self.parameters)
        if not self._is_open and (unknown := [key for key in args if key not in self.fields]):
            raise self.fault(say.unknown_argument(unknown[0]))
        if problem := self._validator.problem(args):
            raise self.fault(problem)
        if args and all(isinstance(v, str) and _PLACEHOLDER.fullmatch(v) for v in args.values()):
            raise self.fault(say.PLACEHOLDER)
        return dict(args)

    def fault(self, problem: str) -> Fault:
        return Fault(say.bad_arguments(self.signature, problem))

    @cached_property
    def _is_open(self) -> bool:
        """Whether it may take arguments that it does not list."""
        more = self.parameters.get("additionalProperties", False)
        return more is not False or not self.fields or any(k in self.parameters for k in _COMBINERS)

    @cached_property
    def _validator(self) -> Validator:
        return Validator(self.original or self.parameters)

    def _unwrap(self, given: Any) -> dict[str, Any]:
        if given is None:
            if self.required:
                raise self.fault(say.NO_ARGUMENTS)
            return {}
        if isinstance(given, str) and given.lstrip().startswith("{"):
            with suppress(Fault):
                given = literals.parse(given.strip())[0]
        match given:
            case [dict() as only]:
                return self._unwrap(only)
            case dict() if len(given) == 1 and not given.keys() & self.fields.keys():
                ((key, inner),) = given.items()
                wrappers = (*ARGUMENT_KEYS, "kwargs", self.name)
                return self._unwrap(inner) if key in wrappers and self.fields else given
            case dict():
                return given
        sole = self.required or list(self.fields)
        if len(sole) != 1:
            raise self.fault(say.NOT_AN_OBJECT)
        return {sole[0]: given}


class Toolbox:
    def __init__(self, tools: Iterable[Any] = ()) -> None:
        self.specs = {spec.name: spec for spec in map(ToolSpec.of, tools)}

    def find(self, written: str) -> ToolSpec | None:
        """The tool with this name, whatever its case and decoration. A near miss is a miss."""
        if written in self.specs:
            return self.specs[written]
        bare = re.sub(r"^\W*(?:functions|tools?|default_api)[.:]", "", written)
        matches = [spec for name, spec in self.specs.items() if plain(name) == plain(bare)]
        return matches[0] if len(matches) == 1 else None

    def get(self, written: str) -> ToolSpec:
        if spec := self.find(written):
            return spec
        raise Fault(say.unknown_tool(written, self.specs))


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")


def _options(schema: Any) -> list[Schema]:
    if not isinstance(schema, dict):
        return [{}]
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        return [option for branch in branches for option in _options(branch)]
    if isinstance(kinds := schema.get("type"), list):
        return [one if isinstance(one, dict) else {**schema, "type": one} for one in kinds]
    return [schema]


def _required(schema: Schema) -> list[str]:
    names = schema.get("required")  # In draft 3 it is a flag.
    return list(names) if isinstance(names, list) else []


def _coerce(value: Any, schema: Any) -> Any:
    """Mends what loses nothing: "5" for an integer, a key's case, null for an omitted field."""
    branches = _options(schema)
    options = {option.get("type"): option for option in branches}
    # Of two branches of one type, code cannot tell which the value is meant for.
    if None in options or (len(options) < len(branches) and isinstance(value, dict | list)):
        return value
    if isinstance(value, str) and "string" not in options:
        with suppress(Fault):
            parsed, end = literals.parse(value.strip())
            value = parsed if end == len(value.strip()) else value
    match value:
        case dict() if "object" in options:
            fields = options["object"].get("properties", {})
            required = _required(options["object"])
            names = {plain(name): name for name in fields}
            named = {k if k in fields else names.get(plain(k), k): v for k, v in value.items()}
            return {
                key: _coerce(item, fields.get(key))
                for key, item in named.items()
                if item is not None or key in required or _takes_null(fields.get(key))
            }
        case list() if "array" in options:
            return [_coerce(item, options["array"].get("items")) for item in value]
        case float() if value.is_integer() and "integer" in options:
            return int(value)
        case int() | float() if options.keys() <= {"string", "null"} and type(value) is not bool:
            return str(value)
        case str() if "string" in options:
            choices = (c for c in options["string"].get("enum", []) if isinstance(c, str))
            spellings = [choice for choice in choices if choice.lower() == value.lower()]
            return spellings[0] if len(spellings) == 1 else value
    return value


def _takes_null(schema: Any) -> bool:
    return any(option.get("type") in {"null", None} for option in _options(schema))


def _fields(schema: Schema) -> str:
    required = _required(schema)
    return ", ".join(
        f"{name}{'' if name in required else '?'}: {_type(field)}"
        for name, field in schema.get("properties", {}).items()
    )


def _type(schema: Any) -> str:
    names = []
    for option in _options(schema):
        if "enum" in option or "const" in option:
            choices = option.get("enum") or [option.get("const")]
            names += [json.dumps(choice, ensure_ascii=False) for choice in choices]
        elif option.get("properties"):
            names.append(f"{{{_fields(option)}}}")
        elif option.get("type") == "array":
            items = option.get("prefixItems") or option.get("items")
            names.append(
                f"[{', '.join(map(_type, items if isinstance(items, list) else [items]))}]"
            )
        else:
            names.append(option.get("type") or option.get("$ref") or "any")
    return " | ".join(dict.fromkeys(names))


def _notes(schema: Any, path: str) -> Iterable[tuple[str, str]]:
    """What a signature leaves out: each field's description, default and bounds."""
    shown = {"type", "title", "description", "properties", "required", "items", "prefixItems"}
    shown |= {"enum", "const", "anyOf", "oneOf", "$ref", "additionalProperties"}
    for option in _options(schema):
        if option.get("items"):
            yield from _notes(option["items"], path)
        for name, field in option.get("properties", {}).items():
            if isinstance(field, dict):
                rules = {k: v for k, v in field.items() if k not in shown and v is not None}
                bounds = json.dumps(rules, ensure_ascii=False) if rules else ""
                words = [str(field.get("description") or ""), bounds]
                if any(words):
                    yield path + name, " ".join(filter(None, words))
                yield from _notes(field, f"{path}{name}.")
