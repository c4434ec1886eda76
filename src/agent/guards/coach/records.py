"""The records in a look-up's result, and which of them a call is for."""

import json
import re
from collections.abc import Sequence
from typing import Any

from agent.guards.coach.checks import ID_NAME
from agent.guards.context import GuardContext
from agent.ledger import Call
from agent.protocol.toolspec import ToolSpec, plain
from agent.words import mentions, plain_values

Record = dict[str, Any]

_MAX_OPENED = 2


def records(call: Call) -> list[Record]:
    try:
        value = json.loads(call.result.text)
    except ValueError, RecursionError:
        return []
    if isinstance(value, dict):
        lists = [one for one in value.values() if isinstance(one, list) and one]
        value = lists[0] if len(lists) == 1 and isinstance(lists[0][0], dict) else [value]
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


def details(look_ups: Sequence[ToolSpec], context: GuardContext) -> list[tuple[str, Record]]:
    """The calls that take nothing but the id of the one record that was just found."""
    calls = context.ledger.calls
    if len(calls) <= context.memory.get("opened", 0) or calls[-1].tool in context.actions:
        return []
    made, offered = [(call.tool, call.args) for call in calls], {spec.name for spec in look_ups}
    match calls[-1].details.get("opened_by"):  # A tool may say itself what shows the rest.
        case [str(tool), dict(args)] if tool in offered and (tool, args) not in made:
            return [(tool, args)]
    if len(found := records(calls[-1])) != 1:
        return []
    return [
        (spec.name, args)
        for spec in look_ups
        if spec.name != calls[-1].tool and len(spec.required) == 1
        if (args := _id_for(spec.required[0], found[0], calls[-1].tool))
        if (spec.name, args) not in made
    ][:_MAX_OPENED]


def _id_for(parameter: str, record: Record, finder: str) -> Record:
    """`boat_id` is a record's own `id` if the record came from, say, `find_boats`."""
    kind = plain(ID_NAME.sub("", parameter))
    if not kind or not ID_NAME.search(parameter):
        return {}
    value = record.get(parameter, record.get("id") if kind in plain(finder) else None)
    return {parameter: value} if isinstance(value, str | int) else {}


def listing(args: Record, context: GuardContext) -> list[Record]:
    """The latest list of several records from which the arguments pick one."""
    lists = map(records, reversed(context.ledger.calls))
    return next((listed for listed in lists if len(listed) > 1 and named(args, listed)), [])


def named(args: Record, listed: list[Record]) -> Record:
    given = set(plain_values(args))
    return next((record for record in listed if _id(record) in given), {})


def redirected(args: Record, record: Record, other: Record) -> Record:
    """The arguments of a call for one record, turned to another."""
    name = next(filter(ID_NAME.search, record))
    return {key: other.get(name) if value == record[name] else value for key, value in args.items()}


def are_told_apart(picked: list[Record], listed: list[Record], context: GuardContext) -> bool:
    """Whether the user wrote something of each that no other record holds."""
    return all(_shared(one, context) and not rivals(one, listed, context) for one in picked)


def rivals(pick: Record, listed: list[Record], context: GuardContext) -> list[Record]:
    """The other records that share with the request all that this one does, if anything."""
    shared = _shared(pick, context)
    return [one for one in listed if one is not pick and shared and shared <= _shared(one, context)]


def _shared(record: Record, context: GuardContext) -> set[str]:
    words = re.findall(r"\w[\w:@.-]*\w", " ".join(plain_values(record)).casefold())
    return {word for word in set(words) if mentions(context.ledger.request, word)}


def _id(record: Record) -> str | None:
    return next((str(value) for name, value in record.items() if ID_NAME.search(name)), None)
