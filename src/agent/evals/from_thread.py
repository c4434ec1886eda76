"""Turns a conversation into a task: its last request, with the turns before it as history."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage

from agent.evals.task import Task
from agent.evals.transcript import Step, Turn
from agent.protocol.toolspec import ToolSpec
from agent.tools import BUILTIN_TOOLS
from agent.tools.policy import policy_of

_BUILTIN = {tool.name: tool for tool in BUILTIN_TOOLS}
_TYPES = {
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    list: "array",
    dict: "object",
}
# An id, a name or an address. Anything longer is prose, which another run would word otherwise.
_MOST_EXPECTED_WORDS = 3


def task_from(name: str, messages: Sequence[BaseMessage], read_only: Collection[str]) -> Task:
    if not (turns := _turns(messages)):
        raise ValueError(f"The thread {name} holds no request.")
    *earlier, last = turns
    steps = defaultdict(list)
    for step in (step for turn in turns for step in turn.steps):
        steps[step.tool].append(step)
    if unknown := set(read_only) - steps.keys():
        raise ValueError(f"The thread calls no {min(unknown)}, only {', '.join(steps) or 'none'}.")
    readers = {*read_only, *(n for n, tool in _BUILTIN.items() if policy_of(tool).read_only)}
    done = [step for step in last.steps if step.ok]
    return Task.model_validate(
        {
            "id": name,
            "request": last.request,
            "history": list(map(_past, earlier)),
            "tools": [_tool(tool, calls, tool in readers) for tool, calls in steps.items()],
            "approvals": {s.tool: "reject" for s in last.steps if s.stopped == "person"}
            or "approve",
            "expect": {
                "calls": [_expected(step) for step in done if step.tool not in readers],
                "uses": list(dict.fromkeys(step.tool for step in done if step.tool in readers)),
            },
        }
    )


def _turns(messages: Sequence[BaseMessage]) -> list[Turn]:
    starts = [
        i for i, one in enumerate(messages) if isinstance(one, HumanMessage) and one.text.strip()
    ]
    turns = []
    for start, end in zip(starts, [*starts[1:], len(messages)], strict=False):
        turns.append(Turn(request=messages[start].text))
        turns[-1].read(messages[start:end])
    return turns


def _ran(steps: list[Step]) -> list[Step]:
    return [step for step in steps if step.result is not None and not step.stopped]


def _past(turn: Turn) -> dict[str, Any]:
    calls = [step.model_dump(include={"tool", "args", "result", "ok"}) for step in _ran(turn.steps)]
    return {"request": turn.request, "calls": calls, "answer": turn.answer}


def _tool(name: str, steps: list[Step], read_only: bool) -> dict[str, Any]:
    tool: dict[str, Any] = {"name": name, "read_only": read_only, "parameters": _schema(steps)}
    if name in _BUILTIN:
        spec = ToolSpec.of(_BUILTIN[name])
        if tool["parameters"]["properties"].keys() <= spec.fields.keys():
            tool |= {"description": spec.description, "parameters": spec.parameters}
    if not (ran := _ran(steps)):
        return tool
    results = [_result(step) for step in ran]
    # Arguments that were never seen get the last result, since a search is seldom worded twice.
    tool |= results[-1]
    if any(result != results[-1] for result in results):
        cases = [
            {"when": step.args, **_result(step)}
            | ({"times": 1} if any(later.args == step.args for later in ran[index + 1 :]) else {})
            for index, step in enumerate(ran)
        ]
        # `when` matches words within an argument, so "Ann Lee" must be tried before "Ann".
        tool["cases"] = sorted(cases, key=lambda case: -len(json.dumps(case["when"])))
    return tool


def _result(step: Step) -> dict[str, Any]:
    return {"returns" if step.ok else "error": step.result}


def _schema(steps: list[Step]) -> dict[str, Any]:
    kinds = defaultdict(set)
    for name, value in (item for step in steps for item in step.args.items()):
        kinds[name].add(_TYPES.get(type(value)))
    fields = {
        name: {"type": seen.pop()} if len(seen) == 1 and None not in seen else {}
        for name, seen in kinds.items()
    }
    required = [name for name in fields if all(name in step.args for step in steps)]
    return {"type": "object", "properties": fields, "required": required}


def _expected(step: Step) -> dict[str, Any]:
    def is_short(value: Any) -> bool:
        if isinstance(value, str):
            return 0 < len(value.split()) <= _MOST_EXPECTED_WORDS and not {"|", "*"} & set(value)
        return isinstance(value, int | float)

    return {"tool": step.tool, "args": {k: v for k, v in step.args.items() if is_short(v)}}
