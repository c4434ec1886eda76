"""A small model cannot count days, so it picks a date by the day's name, and code has the rest."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import Any

from agent.prompts import coach as say
from agent.protocol.toolspec import Schema, ToolSpec

_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_DATE_NAME = re.compile(r"(?:^|_)(?:date|day)$")
_OTHER_DAY = f"on {_DATE}"
_YEAR = re.compile(r"(?<![\w-])\d{4}(?!\d)", re.ASCII)
_NEAR_YEARS = 20


def week(instructions: str, request: str, tools: Iterable[ToolSpec]) -> list[str]:
    """The days from the last date in the instructions, if a tool takes a date in that form."""
    takes_one = any(
        field.get("format") == "date" or "YYYY-MM-DD" in tool.manual
        for tool in tools
        for name, field in tool.fields.items()
        if _is_date(name, field)
    )
    if takes_one and (found := re.findall(_DATE, instructions)):
        with suppress(ValueError, OverflowError):
            today = date.fromisoformat(found[-1])
            years = {int(year) - today.year for year in _YEAR.findall(request)}
            # Offered this week's days, it takes one of them for a day of another year too.
            if not any(0 < abs(apart) <= _NEAR_YEARS for apart in years):
                return say.days([today + timedelta(ahead) for ahead in range(7)])
    return []


def with_named_days(schema: Any, days: list[str]) -> Any:
    if not days or not isinstance(schema, dict | list):
        return schema
    if isinstance(schema, list):
        return [with_named_days(part, days) for part in schema]
    choice: Schema = {"anyOf": [{"enum": days}, {"type": "string", "pattern": f"^{_OTHER_DAY}$"}]}
    return {k: choice if _is_date(k, v) else with_named_days(v, days) for k, v in schema.items()}


def with_plain_dates(reply: dict[str, Any], days: list[str]) -> dict[str, Any]:
    def plain(value: Any) -> Any:
        is_named = isinstance(value, str) and (value in days or re.fullmatch(_OTHER_DAY, value))
        return value.rpartition(" ")[2] if is_named else value

    if not days or "calls" not in reply:
        return reply
    return reply | {"calls": [{k: plain(v) for k, v in args.items()} for args in reply["calls"]]}


def _is_date(name: str, field: Any) -> bool:
    is_text = isinstance(field, dict) and field.get("type") == "string" and "enum" not in field
    return is_text and field.get("format", "date" if _DATE_NAME.search(name) else "") == "date"
