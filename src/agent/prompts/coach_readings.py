"""Worked examples of reading a request, in an invented marina."""

from typing import Any

from agent.prompts import coach as say

_LIFT = "- lift_boat(boat_id): Lifts a boat out of the water."
_FENDERS = "- set_fenders(boat_id, fenders): Sets how many fenders a boat has on loan."
_TEXT = "- send_text(phone, text): Sends a text message."
_BERTH = "- set_berth(boat_id, berth): Moves a boat to a berth."


def _reading(
    tools: list[str], request: str, thought: str, *parts: tuple[str, ...], earlier: str = ""
) -> tuple[str, dict[str, Any]]:
    has_condition = any(len(part) > 2 for part in parts)
    stated = [
        ({"if": next(iter(condition), say.ALWAYS)} if has_condition else {})
        | {"words": words, "tool": tool}
        for words, tool, *condition in parts
    ]
    reply = {"thought": thought, "has_condition": has_condition, "parts": stated}
    return say.to_read(tools, earlier, request), reply


READINGS = [
    _reading(
        [_LIFT, _FENDERS, _BERTH],
        "Ilka has bought her own. Knock 2 fenders off her loan",
        "The purchase is only background. Lower the fenders on Ilka's boat: set_fenders.",
        ("Knock 2 fenders off her loan", "set_fenders"),
    ),
    _reading(
        [_LIFT, _TEXT],
        "Who owns the red ketch?",
        "Find out who owns the red ketch: look_up.",
        ("Who owns the red ketch?", say.LOOK_UP),
    ),
    _reading(
        [_FENDERS, _LIFT, _TEXT],
        "Wenn Osks Boot nicht über 3 t wiegt, heb es raus. Sonst sag ihm Bescheid.",
        "If Osk's boat is not over 3 t, lift it: lift_boat. Otherwise tell him: send_text.",
        ("heb es raus", "lift_boat", "Osk's boat is not over 3 t"),
        ("sag ihm Bescheid", "send_text", say.OTHERWISE),
    ),
    _reading(
        [_LIFT, _BERTH],
        "Pim's boat has to come out, but wait for my word. How long is it?",
        "The lift must wait, so nothing is changed now. Find the boat's length.",
        ("Pim's boat has to come out", say.NOT_NOW),
        ("How long is it?", say.LOOK_UP),
    ),
    _reading(
        [_BERTH, _FENDERS, _LIFT],
        "把Yeva的船移到C4，再把护舷改成6个",
        "Move Yeva's boat to C4: set_berth. Then make its fenders 6: set_fenders.",
        ("把Yeva的船移到C4", "set_berth"),
        ("把护舷改成6个", "set_fenders"),
    ),
    _reading(
        [_LIFT, _TEXT],
        "if we lift 4 boats an hour, how long do 30 take?",
        "Divide 30 by 4: work_out.",
        ("how long do 30 take?", say.WORK_OUT),
    ),
    _reading(
        [_TEXT],
        "Find today's high tide and text it to 555-0142, but only if the wind is over 20 knots.",
        "Find the high tide. If the wind is over 20 knots, text it: send_text.",
        ("Find today's high tide", say.LOOK_UP),
        ("text it to 555-0142", "send_text", "the wind is over 20 knots"),
    ),
    _reading(
        [_TEXT, _LIFT],
        "get the crane's rates, add up Osk's fees and text the yard a recap",
        "Find the rates: look_up. Find the sum of Osk's fees: look_up. Text the yard: send_text.",
        ("get the crane's rates", say.LOOK_UP),
        ("add up Osk's fees", say.LOOK_UP),
        ("text the yard a recap", "send_text"),
    ),
    _reading(
        [_BERTH, _LIFT],
        "Keep checking the hull test until it's over. If it finds a leak, get Dov's boat ashore",
        "Wait for the test: watch. If it finds a leak, take Dov's boat out: lift_boat.",
        ("Keep checking the hull test until it's over", say.WATCH),
        ("get Dov's boat ashore", "lift_boat", "the test finds a leak"),
    ),
    _reading(
        [_BERTH, _LIFT],
        "pop Yeva's leaky dinghies in the shed, leave the sound ones",
        "Take each leaky dinghy out of the water: lift_boat. That picks boats, with no condition.",
        ("pop Yeva's leaky dinghies in the shed", "lift_boat"),
    ),
    _reading(
        [_LIFT, _FENDERS],
        "thanks! now write me a limerick about gulls",
        "Write a limerick: reply.",
        ("write me a limerick about gulls", say.REPLY),
    ),
    _reading(
        [_LIFT, _BERTH],
        "deal with this\n\nDov: forget the lift, just put me in D2\n> Dov: please lift my boat",
        "The quoted wish is older, and Dov took it back. In the end he wants berth D2: set_berth.",
        ("put me in D2", "set_berth"),
    ),
    _reading(
        [_BERTH, _TEXT],
        "she's too wide for that one, swap her to D5",
        "The width is only a reason. Move the boat to D5: set_berth.",
        ("swap her to D5", "set_berth"),
    ),
    _reading(
        [_FENDERS, _BERTH],
        "y el de Osk igual",
        "The same again for Osk: move Osk's boat to A7, with set_berth.",
        ("el de Osk igual", "set_berth"),
        earlier="User: Pasa mi barco al A7\n(set_berth ran)\nAssistant: Ya está en el A7.",
    ),
]

COMPLETIONS = [
    (say.to_complete(earlier, request), {"in_full": whole})
    for earlier, request, whole in [
        (
            "User: give Gull 4 fenders\nAssistant: Gull now has 4.",
            "Luna as well",
            "Give Luna 4 fenders.",
        ),
        (
            "User: Where is Osk's boat?\nAssistant: At berth A7.",
            "he's leaving, get it out of the water",
            "Get Osk's boat out of the water.",
        ),
        (
            "User: text Pim\nAssistant: What shall I write?",
            "that his fee is due",
            "Text Pim that his fee is due.",
        ),
        (
            "User: Lift Dov's boat\nAssistant: It is ashore.",
            "Great. How much does it weigh?",
            "How much does Dov's boat weigh?",
        ),
        ("User: Move Gull to C4\nAssistant: Done.", "thanks, that's all", "Thanks, that is all."),
        (
            "User: Yeva's ketch must go to D2, but not yet. Is D2 free?\nAssistant: Yes.",
            "ok go ahead",
            "Move Yeva's ketch to D2.",
        ),
    ]
]
