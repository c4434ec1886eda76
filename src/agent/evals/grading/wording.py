"""Facts and calls as a reason names them."""

from collections.abc import Iterable, Mapping
from typing import Any

from agent.evals.grading.arguments import text_of
from agent.evals.grading.mentions import options
from agent.evals.task import ANY_VALUE, is_rule

_LONGEST = 80
_RULES = {"equals": "exactly", "says": "saying", "avoids": "not saying"}


def sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?", "。")) else f"{text}."


def series(parts: Iterable[str], word: str = "and") -> str:
    *most, last = list(parts) or ["nothing"]
    return f"{', '.join(most)} {word} {last}" if most else last


def value(given: Any) -> str:
    if isinstance(given, list):
        return series(map(value, given))
    if isinstance(given, Mapping):
        return f"({series(f'{name} {value(item)}' for name, item in given.items())})"
    if given is None or given == "":
        return "empty"
    text = " ".join(text_of(given).split())
    return f"“{text if len(text) <= _LONGEST else text[:_LONGEST] + '…'}”"


def fact(wanted: Any) -> str:
    if is_rule(wanted):
        return series(
            f"{_RULES[key]} {value(part) if key == 'equals' else fact(part)}"
            for key, part in wanted.items()
        )
    if isinstance(wanted, list):
        return series(map(fact, wanted))
    if wanted == ANY_VALUE:
        return "given"
    if not isinstance(wanted, str) or not wanted:
        return value(wanted)
    return series((value(o[:-1] + "…" if o.endswith("*") else o) for o in options(wanted)), "or")


def call(tool: str, args: Mapping[str, Any], expected: bool = False) -> str:
    show = fact if expected else value
    return f"{tool} with {series(f'{k} {show(v)}' for k, v in args.items())}" if args else tool
