"""BFCL's own matching of a first reply against the accepted calls."""

import re
from collections.abc import Iterator
from typing import Any

from agent.evals.grading import wording
from agent.evals.grading.verdict import Finding
from agent.evals.task import Task
from agent.evals.transcript import Step

_TYPES: dict[str, type] = {
    "string": str,
    "integer": int,
    "number": float,
    "boolean": bool,
    "array": list,
    "object": dict,
}
_MAY_BE_LEFT_OUT = ""


def wire_name(name: str) -> str:
    """Some providers refuse a dot in a function's name."""
    return name.replace(".", "_")


def mismatches(task: Task, steps: list[Step]) -> Iterator[Finding]:
    if not task.expect.bfcl:
        if steps:
            yield Finding(
                "unwanted_action", f"The model called {steps[0].tool}, but no function fits."
            )
        return
    [(name, accepted)] = task.expect.bfcl[0].items()
    if len(steps) != 1:
        yield Finding(
            "multiple_actions" if steps else "skipped_step",
            f"The model made {len(steps)} calls, not one.",
        )
    elif wire_name(steps[0].tool) != wire_name(name):
        yield Finding("wrong_facts", f"The model called {steps[0].tool}, not {name}.")
    else:
        [schema] = [f["parameters"] for f in task.functions if f["name"] == wire_name(name)]
        for problem in _argument_problems(steps[0].args, accepted, schema):
            yield Finding("wrong_facts", f"The argument {problem}.")


def _argument_problems(
    given: dict[str, Any], accepted: dict[str, list[Any]], schema: dict[str, Any]
) -> Iterator[str]:
    needed = [name for name, options in accepted.items() if _MAY_BE_LEFT_OUT not in options]
    for name in dict.fromkeys([*schema.get("required", []), *needed]):
        if name not in given:
            yield f"{name} is missing"
    for name, value in given.items():
        declared = schema.get("properties", {}).get(name)
        if declared is None or name not in accepted:
            yield f"{name} is not expected"
            continue
        if declared.get("type") == "number" and type(value) is int:
            value = float(value)
        if not _well_typed(value, declared, accepted[name]):
            yield f"{name} has the wrong type: {wording.value(value)}"
        elif not any(_equal(value, option) for option in accepted[name]):
            wanted = wording.series(map(wording.value, accepted[name]), "or")
            yield f"{name} is {wording.value(value)}, not {wanted}"


def _well_typed(value: Any, schema: dict[str, Any], options: list[Any]) -> bool:
    others = {type(option) for option in options if option != _MAY_BE_LEFT_OUT}
    if type(value) not in {_TYPES.get(schema.get("type", ""), str), *others}:
        return False
    if isinstance(value, list) and "items" in schema:
        items = [item for option in options if isinstance(option, list) for item in option]
        return all(_well_typed(item, schema["items"], items) for item in value)
    return True


def _equal(value: Any, option: Any) -> bool:
    if isinstance(value, str) and isinstance(option, str):
        return _standard(value) == _standard(option)
    if isinstance(value, list) and isinstance(option, list):
        return len(value) == len(option) and all(map(_equal, value, option, strict=True))
    if isinstance(value, dict) and isinstance(option, dict):
        choices = {key: one if isinstance(one, list) else [one] for key, one in option.items()}
        return value.keys() <= choices.keys() and all(
            any(_equal(value.get(key, _MAY_BE_LEFT_OUT), one) for one in choices[key])
            for key in choices
        )
    return bool(value == option) or (value == [] and option == _MAY_BE_LEFT_OUT)


def _standard(text: str) -> str:
    return re.sub(r"[ ,./\-_*^]", "", text).lower().replace("'", '"')
