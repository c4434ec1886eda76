"""Reads what follows `Action Input:`, be it JSON, named values or bare text."""

import re
from contextlib import suppress
from typing import Any

from agent.protocol import calls, labels, literals
from agent.protocol.outcomes import Action, CutOff, Ending, Fault
from agent.protocol.toolspec import Toolbox, ToolSpec, plain


def read_input(
    text: str, at: int, spec: ToolSpec, tools: Toolbox, ending: Ending
) -> tuple[Any, int]:
    """The value that follows an input label at `at`, and where it ends."""
    start = labels.past_lead_in(text, at)
    if text.startswith(("{", "｛", "["), start):
        value, end = literals.parse(text, start)
        if isinstance(value, dict) and not value.keys() & spec.fields.keys():
            inner = calls.envelope(value, end, tools)
            if isinstance(inner, Action) and inner.tool == spec.name:
                return inner.args, end
        return value, end
    if text.startswith(('"', "'", "“"), start):
        with suppress(Fault):
            return literals.parse(text, start)
    # Unquoted text has no closing mark of its own, so something else must show it is whole.
    stop = re.compile(rf"\n[ \t]*\n|`|</\w+>|<[|｜]|^(?:{labels.ANY})", re.I | re.M).search(
        text, start
    )
    if not stop and ending != "stop":
        raise CutOff
    end = stop.start() if stop else len(text)
    written = text[start:end].strip()
    if written.startswith(('"', "“")) and sum(map(written.count, '"“”')) % 2:
        raise CutOff
    if plain(written) in calls.NO_TOOL:
        return None, end
    return _named_values(written, spec) or written, end


def _named_values(written: str, spec: ToolSpec) -> dict[str, Any] | None:
    """Arguments as `name: value` lines or `name="value"` pairs."""
    names = "|".join(map(re.escape, spec.fields))
    key = re.compile(rf"""(?:^|,\s)[ \t-]*["']?({names})["']?\s*[:：=]\s*""", re.I | re.M)
    if not names or not key.match(written):
        return None
    with suppress(Fault):
        return dict(literals.parse("{" + written + "\n}")[0])
    _, *parts = key.split(written)
    return {k: v.strip().strip("\"'") for k, v in zip(parts[::2], parts[1::2], strict=True)}
