"""Tools given as data. They answer from a table, and change nothing real."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Annotated, Any

from jsonschema import Draft202012Validator, SchemaError
from langchain_core.tools import BaseTool, StructuredTool, ToolException
from pydantic import BaseModel, ConfigDict, Field, field_validator

from agent.protocol.outcomes import Fault
from agent.protocol.toolspec import Schema, ToolSpec
from agent.tools.policy import READ_ONLY
from agent.words import mentions

Made = tuple[str, Mapping[str, Any]]
"""A call that reached its tool: the tool's name and the arguments."""

STAND_IN_RESULT = "ok"

_TYPES = ("string", "number", "integer", "boolean", "array", "object")
_ANY_ARGUMENT = "*"


class Result(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    returns: Any = "ok"
    """Text or JSON. In a text, `{name}` stands for that argument."""
    error: str | None = None
    """The call fails with this message."""

    def give(self, args: Mapping[str, Any]) -> str:
        def filled(text: str) -> str:
            return re.sub(r"\{(\w+)\}", lambda name: _text(args.get(name[1], name[0])), text)

        if self.error is not None:
            raise ToolException(filled(self.error))
        return filled(self.returns) if isinstance(self.returns, str) else _text(self.returns)


class Case(Result):
    when: dict[str, Any] = {}
    """Each argument must hold its value as whole words, in any case. `|` means "or"."""
    after: str | None = None
    """Applies only once this tool has been called."""
    times: Annotated[int, Field(ge=1)] | None = None
    """Applies to this many calls, and then gives way to the cases below."""

    def fits(self, args: Mapping[str, Any], called: set[str]) -> bool:
        given = {**args, _ANY_ARGUMENT: " ".join(map(_text, args.values()))}
        is_due = self.after is None or self.after in called
        return is_due and all(_holds(given.get(name), value) for name, value in self.when.items())


class SimulatedTool(Result):
    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
    description: str = ""
    parameters: Schema = {"type": "object", "properties": {}}
    read_only: bool = False
    cases: tuple[Case, ...] = ()
    """The first that fits gives the result. With none, the tool's own `returns` does."""

    @field_validator("parameters")
    @classmethod
    def _as_schema(cls, given: Schema) -> Schema:
        is_schema = given.get("type") == "object" or isinstance(given.get("properties"), dict)
        schema = {"type": "object", "properties": {}, **given} if is_schema else _expanded(given)
        _check(json.dumps(schema))
        return schema

    @cached_property
    def spec(self) -> ToolSpec:
        return ToolSpec(self.name, self.description, self.parameters)

    def result(self, calls: Sequence[Made]) -> Result:
        """For the last of `calls`. It follows from them alone, so a server need keep no state."""
        uses, called = [0] * len(self.cases), set[str]()
        found: Result = self
        for name, args in calls:
            if name == self.name:
                found = self
                for index, case in enumerate(self.cases):
                    if uses[index] != case.times and case.fits(args, called):
                        found, uses[index] = case, uses[index] + 1
                        break
            called.add(name)
        return found


class Simulation:
    """One conversation's tools, which remember the calls made so far."""

    def __init__(self, tools: Iterable[SimulatedTool], earlier: Iterable[Made] = ()) -> None:
        self.calls = list(earlier)
        self._tools = {tool.name: tool for tool in tools}

    def call(self, name: str, given: Mapping[str, Any]) -> str:
        tool = self._tools[name]
        try:
            args = tool.spec.arguments(dict(given))
        except Fault as fault:
            raise ToolException(str(fault)) from None
        self.calls.append((name, args))
        return tool.result(self.calls).give(args)

    @property
    def tools(self) -> list[BaseTool]:
        return [self._runnable(tool) for tool in self._tools.values()]

    def _runnable(self, tool: SimulatedTool) -> BaseTool:
        def run(**args: Any) -> str:
            return self.call(tool.name, args)

        async def run_async(**args: Any) -> str:
            return run(**args)

        return StructuredTool(
            name=tool.name,
            description=tool.description,
            args_schema=tool.parameters,
            func=run,
            coroutine=run_async,
            metadata={READ_ONLY: tool.read_only},
        )


def stand_in(tool: BaseTool) -> BaseTool:
    """Looks like the tool, and does nothing."""
    spec = ToolSpec.of(tool)

    async def run(**_: Any) -> tuple[str, dict[str, bool]]:
        return STAND_IN_RESULT, {"stubbed": True}

    return StructuredTool(
        name=spec.name,
        description=spec.description,
        args_schema=spec.parameters,
        coroutine=run,
        response_format="content_and_artifact",
        metadata=tool.metadata,
    )


@lru_cache(maxsize=1024)  # It is slow, and every node of every trial reads its world anew.
def _check(schema: str) -> None:
    try:
        Draft202012Validator.check_schema(json.loads(schema))
    except SchemaError as error:
        raise ValueError(f"not a JSON Schema: {error.message}") from None


def _expanded(short: Mapping[str, Any]) -> Schema:
    """`{id: string, note?: string, level: [low, high]}` as a JSON Schema."""
    fields: Schema = {}
    for name, kind in short.items():
        if isinstance(kind, list):
            is_text = all(isinstance(choice, str) for choice in kind)
            kind = {"type": "string", "enum": kind} if is_text else {"enum": kind}
        elif kind in _TYPES:
            kind = {"type": kind}
        elif not isinstance(kind, dict):
            raise ValueError(f"{name} has the type {kind!r}; choose from {', '.join(_TYPES)}")
        fields[name.removesuffix("?")] = kind
    required = [name for name in short if not name.endswith("?")]
    return {"type": "object", "properties": fields, "required": required}


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _holds(given: Any, wanted: Any) -> bool:
    if given is None or not isinstance(wanted, str):
        return given == wanted or _text(given) == _text(wanted)
    return any(mentions(_text(given), option) for option in wanted.split("|"))
