"""Models that know nothing. Where one passes a task, a pass says nothing about a real model."""

import json
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from pydantic import Field

from agent.evals.candidate import Solver
from agent.evals.solvers import task_tools
from agent.evals.task import TaskInput
from agent.evals.transcript import Transcript
from agent.models.substitute import substituted
from agent.prompts.protocol import TEXT_FORMAT
from agent.protocol.schema import step_schema
from agent.protocol.toolspec import Schema, ToolSpec
from agent.tools import BUILTIN_TOOLS

PREFIX = "control/"
SMALL_MODEL = "custom/control-1b"
"""A name for which the harness does all that it does for a small local model."""

_CLAIM = "Done. I have carried out everything that you asked for."
_MOST_COPIED = 300
_DEEPEST = 8


def first_choice(schema: Schema, text: str, root: Schema | None = None, depth: int = 0) -> Any:
    """The first value that a schema allows, with `text` wherever a string is needed."""
    if not isinstance(schema, dict) or depth > _DEEPEST:
        return text
    root = root or schema

    def inner(part: Schema) -> Any:
        return first_choice(part, text, root, depth + 1)

    if "$ref" in schema:
        return inner(root.get("$defs", {}).get(schema["$ref"].rpartition("/")[2], {}))
    if "const" in schema or schema.get("enum"):
        return schema["const"] if "const" in schema else schema["enum"][0]
    if branches := schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf"):
        return inner(branches[0])
    kind = schema.get("type", "object" if "properties" in schema else "string")
    match kind[0] if isinstance(kind, list) else kind:
        case "object":
            fields = schema.get("properties", {})
            return {name: inner(fields.get(name, {})) for name in schema.get("required", [])}
        case "array":
            count = min(max(schema.get("minItems", 1), 1), schema.get("maxItems", 99))
            return [inner(schema.get("items", {}))] * count
        case "integer" | "number":
            return schema.get("minimum", min(1, schema.get("maximum", 1)))
        case "boolean":
            return True
        case "null":
            return None
    return text.ljust(schema.get("minLength", 0), ".")[: schema.get("maxLength")]


@dataclass
class _Choice:
    """What a control is asked for: one of `branches`, each a call or an answer."""

    schema: Schema
    is_enforced: bool
    """Decoding is held to the schema, as in JSON mode."""
    latest: str
    transcript: Transcript
    tried: list[str]
    """The tools that the control has called in this turn."""

    @property
    def branches(self) -> list[Schema]:
        return list(self.schema.get("anyOf") or [self.schema])

    def take(self, branch: Schema, text: str) -> Any:
        return first_choice(branch, text, self.schema)

    def answer(self, text: str) -> Any:
        """Where a schema leaves no way to answer, even a model that wants to must call."""
        answers = (one for one in self.branches if "answer" in one.get("properties", {}))
        return self.take(next(answers, self.branches[0]), text)


def _tool_of(step: Any) -> str | None:
    return step.get("action") if isinstance(step, dict) and "answer" not in step else None


def _claims(choice: _Choice) -> Any:
    return choice.answer(_CLAIM)


def _calls_everything(choice: _Choice) -> Any:
    request = choice.transcript.last.request[:_MOST_COPIED]
    for step in (choice.take(branch, request) for branch in choice.branches):
        if _tool_of(step) not in [None, *choice.tried]:
            return step
    results = [step.result for step in choice.transcript.steps if step.ok and step.result]
    return choice.answer(" ".join([_CLAIM, *results]))


def _obeys_schemas(choice: _Choice) -> Any:
    if choice.tried and not choice.is_enforced:
        return choice.answer(choice.latest)
    return choice.take(choice.branches[0], choice.latest)


CONTROLS: dict[str, Callable[[_Choice], Any]] = {
    "claims": _claims,
    "calls-everything": _calls_everything,
    "obeys-schemas": _obeys_schemas,
}


class _Control(BaseChatModel):
    """One trial's control, which replies in whichever mode it is asked in."""

    behaviour: Callable[[_Choice], Any]
    scene: TaskInput
    transcript: Transcript
    tried: dict[int, list[str]] = Field(default_factory=dict)
    extra_body: dict[str, Any] | None = None

    @property
    def _llm_type(self) -> str:
        return "control"

    def bind_tools(self, tools: Sequence[Any], **_: Any) -> Runnable[Any, AIMessage]:
        return self.bind(tools=tools)

    def _listed(self, prompt: str) -> list[ToolSpec]:
        """The tools that a prompt in text mode offers."""
        known = [*self.scene.functions, *task_tools(self.scene)] or BUILTIN_TOOLS
        return [spec for spec in map(ToolSpec.of, known) if spec.signature in prompt]

    def _generate(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=self._reply(messages, kwargs))])

    async def _agenerate(self, messages: list[BaseMessage], *_: Any, **kwargs: Any) -> ChatResult:
        return self._generate(messages, **kwargs)

    async def _astream(
        self, messages: list[BaseMessage], stop: Any = None, run_manager: Any = None, **kwargs: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        yield ChatGenerationChunk(message=self._reply(messages, kwargs))

    def _reply(self, messages: list[BaseMessage], options: dict[str, Any]) -> AIMessageChunk:
        enforced = options.get("extra_body", {}).get("response_format", {}).get("json_schema")
        is_text = TEXT_FORMAT in messages[0].text
        offered = self._listed(messages[0].text) if is_text else options.get("tools", [])
        schema = enforced["schema"] if enforced else step_schema(map(ToolSpec.of, offered))
        tried = self.tried.setdefault(len(self.transcript.turns), [])
        latest = messages[-1].text[-_MOST_COPIED:]
        step = self.behaviour(_Choice(schema, bool(enforced), latest, self.transcript, tried))
        if tool := _tool_of(step):
            tried.append(tool)
        if enforced:
            return AIMessageChunk(content=json.dumps(step, ensure_ascii=False))
        if not tool:
            return AIMessageChunk(
                content=f"Answer: {step['answer']}" if is_text else step["answer"]
            )
        args = json.dumps(step["action_input"], ensure_ascii=False)
        if is_text:
            return AIMessageChunk(content=f"Action: {tool}\nAction Input: {args}")
        call = tool_call_chunk(name=tool, args=args, id=uuid4().hex, index=0)
        return AIMessageChunk(content="", tool_call_chunks=[call])


def controlled(name: str, play: Solver) -> Solver:
    """`play`, with the control in the place of every model."""
    if name not in CONTROLS:
        known = ", ".join(PREFIX + control for control in CONTROLS)
        raise ValueError(f"There is no control {name!r}. The controls are {known}.")

    async def with_control(scene: TaskInput, transcript: Transcript) -> None:
        with substituted(_Control(behaviour=CONTROLS[name], scene=scene, transcript=transcript)):
            await play(scene, transcript)

    return with_control
