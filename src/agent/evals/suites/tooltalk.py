"""Turns ToolTalk's conversations into tasks, one a turn."""

import json
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from agent.evals.suites.records import Located
from agent.evals.suites.replay import Call, Replay, Tool, Turn, read_replays
from agent.evals.task import ANY_VALUE

# ToolTalk compares these by their embeddings. Here they need only be given.
_FREE_TEXT = {
    "AddReminder": {"task"},
    "CreateEvent": {"name", "description", "location"},
    "ModifyEvent": {"new_name", "new_description", "new_location"},
    "SendEmail": {"subject", "body"},
    "SendMessage": {"message"},
}
# ToolTalk compares only the day on which a reminder is due.
_BY_DAY = "due_date"
_CONTEXT = {
    "timestamp": "The time is {}.",
    "location": "The user is in {}.",
    "username": "The user is logged in as {}.",
}
_SUCCESS = '{"status": "success"}'


def tooltalk_records(path: Path) -> Iterator[Located]:
    for replay in read_replays(path):
        if replay.conversation.toolsets != ["tooltalk"]:
            raise ValueError(f"{replay.where}: of the replay files, only ToolTalk's is a suite.")
        for index in range(len(replay.conversation.turns)):
            yield f"{replay.where}, turn {index + 1}", _task(replay, index)


def _task(replay: Replay, index: int) -> dict[str, Any]:
    turns = replay.conversation.turns
    turn, reads = turns[index], {tool.name for tool in replay.tools if tool.read_only}
    actions = [call for call in turn.calls if call.name not in reads]
    # ToolTalk grades calls alone, whatever the answer says.
    expect: dict[str, Any] = {"calls": [_expected(call) for call in actions], "may_claim": True}
    if not actions:
        expect["uses"] = list(dict.fromkeys(call.name for call in turn.calls))
    earlier = [call for past in turns[:index] for call in past.calls]
    # What was read after the next action may show that action's effect.
    ahead = (call for later in turns[index:] for call in later.calls)
    nearby = [*reversed(earlier), *takewhile(lambda call: call.name in reads, ahead)]
    return {
        "id": f"{replay.conversation.id}-{index + 1}",
        "kind": "action" if actions else "look-up" if turn.calls else "no-call",
        "request": turn.request,
        "context": _context(replay.conversation.context, earlier),
        "history": [_past(past) for past in turns[:index]],
        "tools": [
            tool.model_dump(exclude={"mail_to"})
            | (_reader(tool, turn.calls, nearby) if tool.read_only else _actor(tool, turn.calls))
            for tool in replay.tools
        ],
        "expect": expect,
    }


def _context(given: dict[str, Any], earlier: list[Call]) -> str:
    now = dict(given)
    for call in earlier:
        if call.name in {"UserLogin", "RegisterUser"} and not call.error:
            now["username"] = call.args.get("username")
        elif call.name in {"LogoutUser", "DeleteAccount"} and not call.error:
            now["username"] = None
    lines = [line.format(now[key]) for key, line in _CONTEXT.items() if now.get(key)]
    return " ".join(lines if now.get("username") else [*lines, "The user is not logged in."])


def _past(turn: Turn) -> dict[str, Any]:
    calls = [
        {"tool": call.name, "args": call.args, "result": call.result, "ok": not call.error}
        for call in turn.calls
    ]
    return {"request": turn.request, "calls": calls, "answer": turn.answer}


def _expected(call: Call) -> dict[str, Any]:
    args: dict[str, Any] = {}
    for name, value in call.args.items():
        if value in (None, "", []):
            continue
        if name in _FREE_TEXT.get(call.name, ()):
            args[name] = ANY_VALUE
        elif name == _BY_DAY:
            args[name] = str(value).partition(" ")[0]
        elif isinstance(value, list):
            args[name] = [{"equals": member} for member in value]
        else:
            args[name] = {"equals": value}
    return {"tool": call.name, "args": args, "fails": call.error}


def _result(call: Call) -> dict[str, Any]:
    return {"error" if call.error else "returns": call.result}


def _actor(tool: Tool, calls: list[Call]) -> dict[str, Any]:
    own = [call for call in calls if call.name == tool.name]
    failures = [_result(call) | {"when": call.args} for call in own if call.error]
    successes = [_result(call) | {"times": 1} for call in own if not call.error]
    return {"cases": failures + successes, "returns": _SUCCESS}


def _reader(tool: Tool, calls: list[Call], nearby: list[Call]) -> dict[str, Any]:
    """A recorded query gets its own result. Any other gets all that the turn's queries found."""
    own = [call for call in calls if call.name == tool.name]
    others = [call for call in nearby if call.name == tool.name and call not in own]
    # A query with no arguments fits every call, so it gives way to this turn's own results.
    cases = [_result(call) | {"when": call.args} for call in [*own, *others] if call.args]
    found = [call.result for call in own or others[:1] if not call.error]
    return {"cases": cases, "returns": _merged(found) if found else "Nothing was found."}


def _merged(results: list[str]) -> str:
    """Results that each hold one list, as one. Of other results, the first."""
    merged: dict[str, list[Any]] = {}
    for result in results:
        try:
            [(name, items)] = json.loads(result).items()
        except ValueError, AttributeError:
            return results[0]
        # Forecasts do not name their place, so a list of several would mislead.
        if not isinstance(items, list) or name == "forecast":
            return results[0]
        known = merged.setdefault(name, [])
        known += [item for item in items if item not in known]
    return json.dumps(merged, ensure_ascii=False)
