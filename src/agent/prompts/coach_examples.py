"""Worked examples for the coach, in an invented marina. Each shows one way that a request goes."""

import json
from typing import Any

from agent.prompts import coach as say

_LOOK_UPS = [
    "- find_boats(owner: string): Finds an owner's boats.",
    "- get_boat(boat_id: string): Shows a boat's details.",
]
_ACTIONS = [
    "- set_fenders(boat_id: string, fenders: integer): Sets how many fenders a boat has on loan.",
    "- lift_boat(boat_id: string): Lifts a boat out of the water.",
]


def _task(request: str, is_first: bool = False) -> str:
    return say.opening(_LOOK_UPS * is_first, _ACTIONS * is_first, "", "", request)


def _calls(tool: str, *calls: dict[str, Any], thought: str) -> dict[str, Any]:
    return {"thought": thought, "action": tool, "calls": list(calls)}


def _word(thought: str, word: str) -> dict[str, Any]:
    return {"thought": thought, "action": word}


def _saw(tool: str, args: dict[str, Any], result: Any) -> str:
    return say.RESULT.format(line=f"{tool}({json.dumps(args)}) -> {json.dumps(result)}") + "\n"


def _found(owner: str, *boats: dict[str, Any]) -> str:
    return _saw("find_boats", {"owner": owner}, list(boats))


def _boat(number: int, at: str) -> dict[str, Any]:
    return {"id": f"B-{number}", "at": at}


_MORE, _LIGHT, _PAID = "taking 2 more fenders", "it weighs at most 3 t", "Pim has not paid"
_LENGTH = "how long is Dov's boat"
_AFLOAT, _NONE = "lift Yeva's boats that are afloat", "lift anything Pim has afloat"

DIALOGUE: list[tuple[str, dict[str, Any]]] = [
    (
        _task(f"ilka's {_MORE}", is_first=True) + say.look(f"ilka's {_MORE}"),
        _calls("find_boats", {"owner": "Ilka"}, thought="I need Ilka's boat."),
    ),
    (
        _found("Ilka", {"id": "B-14"}) + say.act(_MORE, "set_fenders"),
        _calls("get_boat", {"boat_id": "B-14"}, thought="I have not seen its current fenders."),
    ),
    (
        _saw("get_boat", {"boat_id": "B-14"}, {"fenders": 5}) + say.act(_MORE, "set_fenders"),
        _calls("set_fenders", {"boat_id": "B-14", "fenders": 7}, thought="It has 5. 5 + 2 = 7."),
    ),
    (say.answer(f"ilka's {_MORE}", []), {"answer": "Ilka's boat B-14 now has 7 fenders."}),
    (
        _task(f"lift Osk's boat if {_LIGHT}") + _found("Osk", {"id": "B-3"}) + say.evidence(_LIGHT),
        _calls("get_boat", {"boat_id": "B-3"}, thought="No result gives its weight."),
    ),
    (
        _saw("get_boat", {"boat_id": "B-3"}, {"kg": 4100}) + say.evidence(_LIGHT),
        _word("I have its weight.", "enough"),
    ),
    (
        say.compare(_LIGHT),
        {"found": "4100", "thought": "That is in kg, and 3 t is 3000 kg.", "limit": "3000"},
    ),
    (f"4100 is more than 3000. {say.check(_LIGHT)}", _word("It is over 3 t.", "no")),
    (
        _task(f"If {_PAID}, lift his boat") + _found("Pim", {"fee": "due"}) + say.check(_PAID),
        _word("His fee is due, so he has not paid.", "yes"),
    ),
    (
        _task(_LENGTH) + _found("Dov", {"id": "B-6"}) + say.is_answered(_LENGTH),
        _word("Asked for: a length. I only have the boat's id.", "missing"),
    ),
    (
        _saw("get_boat", {"boat_id": "B-6"}, {"metres": 9}) + say.is_answered(_LENGTH),
        _word("Asked for: a length. B-6 is 9 metres long.", "given"),
    ),
    (
        _task(_AFLOAT)
        + _found("Yeva", _boat(0, "sea"), _boat(1, "land"), _boat(2, "sea"))
        + say.act(_AFLOAT, "lift_boat"),
        _calls(
            "lift_boat",
            {"boat_id": "B-0"},
            {"boat_id": "B-2"},
            thought="B-0 at sea: yes. B-1 on land: no. B-2 at sea: yes.",
        ),
    ),
    (
        _task("lift Dov's boat")
        + _found("Dov", {"id": "B-6", "name": "Gull"}, {"id": "B-7", "name": "Luna"})
        + say.act("lift Dov's boat", "lift_boat"),
        _word("The user means one, but two fit: Gull (B-6) and Luna (B-7).", "ask_user"),
    ),
    (
        say.ask(say.SEVERAL_FIT),
        {"answer": "Dov has two boats. Which one: Gull (B-6) or Luna (B-7)?"},
    ),
    (
        _task(_NONE) + _found("Pim", _boat(9, "land")) + say.act(_NONE, "lift_boat"),
        _word("B-9 on land: no. None is left.", "skip"),
    ),
]
