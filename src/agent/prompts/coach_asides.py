"""Questions about one text, which a small model answers better with nothing else in view."""

import json
from typing import NamedTuple


class Aside(NamedTuple):
    question: str
    examples: list[tuple[str, str, str]]
    """A text, a thought and a reply. These are all the replies that there are."""


def about(text: str, step: str) -> str:
    return f"Text: {text}\nAction: {step}"


def pair(step: str, record: object) -> str:
    return f"Order: {step}\nItem: {json.dumps(record, ensure_ascii=False)}"


def point(text: str, condition: str) -> str:
    return f"Text: {text}\nPoint: {condition}"


def filled(text: str, name: str, value: object) -> str:
    return f"Text: {text}\nField: {name} = {value}"


def two(first: str, second: str) -> str:
    return f"A: {first}\nB: {second}"


def offer(words: str, tool: str) -> str:
    return f"Wish: {words}\nTool: {tool}"


FIT = Aside(
    "Is the tool made for the wish? fits: it gives or does what is wished. other: it is for "
    "something else, even if on the same subject.",
    [
        (offer(wish, tool), f"Wished: {wished}. The tool: {does}.", word)
        for wish, tool, wished, does, word in [
            (
                "Who owns the red ketch?",
                "get_length: Gives a boat's length.",
                "an owner",
                "a length",
                "other",
            ),
            (
                "get Dov's boat ashore",
                "lift_boat: Lifts a boat out of the water.",
                "a boat lifted",
                "lifts a boat",
                "fits",
            ),
            (
                "Wann ist am Montag Flut in Brest?",
                "tides: Gives a port's tide table.",
                "a tide's time",
                "tide times",
                "fits",
            ),
            (
                "Work out the fuel for 40 miles at 5 knots",
                "trip_time: Works out how long a trip takes.",
                "fuel",
                "a duration",
                "other",
            ),
            (
                "how do I splice a rope?",
                "order_rope: Orders rope from the chandler.",
                "advice",
                "buys rope",
                "other",
            ),
            (
                "what would 30 nights at berth C4 cost?",
                "quote: Prices a stay.",
                "a stay's price",
                "a stay's price",
                "fits",
            ),
        ]
    ],
)
GUESS = Aside(
    "Does the field's value follow from the text, perhaps in other words, or is it made_up?",
    [
        (filled(text, name, value), thought, word)
        for text, name, value, thought, word in [
            ("open the gate for me", "pin", "0000", "The text gives no pin.", "made_up"),
            ("peins la coque en bleu", "colour", "blue", "'bleu' is blue.", "follows"),
            ("text my crew that we sail", "to", "crew_member", "It names nobody.", "made_up"),
            ("Osk has settled his fee", "state", "paid", "'settled' is paid.", "follows"),
            ("把船送到奥斯陆", "port", "Oslo", "'奥斯陆' is Oslo.", "follows"),
            ("book the yard for the engine", "label", "Repair", "It sums the text up.", "follows"),
            ("sign me up for the race", "skipper", "sailor1", "It gives no name.", "made_up"),
        ]
    ],
)
OPPOSITE = Aside(
    "Is B just the opposite of A, or a separate matter?",
    [
        (two("the boat is not afloat", "the boat is afloat"), "B is not A.", "opposite"),
        (two("it weighs over 3 t", "it is over 9 m long"), "Weight and length.", "separate"),
        (two("Pim has paid", "Osk has not paid"), "Two people.", "separate"),
        (two("the wind is over 20 knots", "it is 20 or less"), "B is not A.", "opposite"),
        (two("the wind is over 30 knots", "it is under 10"), "20 is neither.", "separate"),
        (two("the flag is red", "it is blue"), "It may be green.", "separate"),
        (two("the test passes", "it fails"), "B is not A.", "opposite"),
    ],
)
NUMBER = Aside(
    "Which thing does the request act on? plural: several, or all. singular: just 'the' one. "
    "ranked: one that it picks by rank or time.",
    [
        ("lift Osk's boat", "boat", "singular"),
        ("text everyone who is late", "everyone", "plural"),
        ("lift Pim's oldest boat", "oldest boat", "ranked"),
        ("heb alles raus, was Pim hat", "alles", "plural"),
        ("¿puedes mover el barco de Dov?", "el barco", "singular"),
        ("drop the 9am booking", "9am booking", "ranked"),
        ("drop whatever she has booked", "whatever", "plural"),
        ("Yeva is ill, drop the booking", "the booking", "singular"),
    ],
)
ORDER = Aside(
    "Does the user want an action carried out, or only information?",
    [
        ("Who owns the red ketch?", "Wants a name.", "information"),
        ("can you knock 2 off Ilka's loan", "Wants a loan lowered.", "action"),
        ("Find the tide table and sum it up for me", "Wants a summary.", "information"),
        ("berth 4 to Pim", "Wants a berth given to Pim.", "action"),
        ("Rechne aus, was 30 Nächte kosten", "Wants a figure.", "information"),
        ("at 4 lifts an hour, how long do 30 take?", "Wants a calculation.", "information"),
        ("Can you search the log for Osk's entries?", "Wants to see entries.", "information"),
        ("start the pump", "Wants it started.", "action"),
        ("thanks, write me a limerick", "Wants a text.", "information"),
    ],
)
MATCH = Aside(
    "The order covers the items that meet its description. Is this item included, or excluded?",
    [
        (pair(order, record), thought, word)
        for order, record, thought, word in [
            ("lift the boats afloat", {"at": "sea"}, "Wanted: afloat. It is at sea.", "included"),
            (
                "drop my slots after 2pm",
                {"from": "09:15"},
                "Wanted: after 14:00. 09:15 is before.",
                "excluded",
            ),
            (
                "text everyone who has not paid",
                {"fee": "paid"},
                "Wanted: unpaid. It is paid.",
                "excluded",
            ),
            (
                "heb alles über 3 t raus",
                {"kg": 4100},
                "Wanted: over 3000 kg. 4100 is more.",
                "included",
            ),
            ("give Pim all of her boats", {"name": "Gull"}, "Wanted: all.", "included"),
        ]
    ],
)
ERROR = Aside(
    "Is this error temporary, so that the same call should be made again, or permanent?",
    [
        ("No boat has the id B-99.", "The id is wrong.", "permanent"),
        ("The crane is in use. Retry in a moment.", "It says to retry.", "temporary"),
        ("Refused: the berth is too short.", "That will not change.", "permanent"),
        ("503 Service Unavailable", "The server may be back soon.", "temporary"),
    ],
)
TIMING = Aside(
    "When does the text want the action? now: it may give a reason, but nothing needs checking. "
    "only_if: something must be checked first. "
    "not_yet: it forbids it, or says to wait for the user.",
    [
        (about("Lift it if it weighs under 3 t", "lift it"), "It says 'if'.", "only_if"),
        (
            about("Pim's engine died, so lift his boat", "lift his boat"),
            "Only a reason.",
            "now",
        ),
        (
            about("It has to come out, but wait for my word. How long is it?", "lift it"),
            "It says to wait for the user.",
            "not_yet",
        ),
        (
            about("Move it to C4 unless that's taken. Sonst ruf an.", "move it to C4"),
            "It says 'unless'.",
            "only_if",
        ),
        (
            about("Mueve el barco, Dov se equivocó", "mueve el barco"),
            "Only a reason.",
            "now",
        ),
        (about("风大的话就通知Osk", "通知Osk"), "It says '的话', which is 'if'.", "only_if"),
    ],
)
WAIT = Aside(
    "Does the user want it done straight_away, or say to wait_for_job: to keep checking a running "
    "job until it has ended?",
    [
        ("Check its weight. If it is under 3 t, lift it", "No job is running.", "straight_away"),
        (
            "Start the hull test, and once it's through tell me the result",
            "It says 'once it's through'.",
            "wait_for_job",
        ),
        ("Ist der Test schon fertig?", "It only asks, once.", "straight_away"),
        (
            "Pim is here today, so move her to C4, then text him",
            "No job is running.",
            "straight_away",
        ),
        ("Sigue mirando la grúa hasta que acabe", "It says 'hasta que acabe'.", "wait_for_job"),
        ("把Yeva的船移到C4", "No job is running.", "straight_away"),
    ],
)
MOOD = Aside(
    "Does the text state the point as a fact, or only suppose it, with a word such as 'if'?",
    [
        (
            point("Lift it if it weighs under 3 t", "it weighs under 3 t"),
            "'if' supposes it.",
            "supposed",
        ),
        (
            point("Pim's engine died, lift his boat", "Pim's engine died"),
            "There is no 'if'.",
            "fact",
        ),
        (
            point("Heb es raus, Dov hat sich geirrt.", "Dov was wrong"),
            "There is no 'wenn'.",
            "fact",
        ),
        (point("风大的话就通知Osk", "it is windy"), "'的话' supposes it.", "supposed"),
        (
            point("Move it to C4 unless that's taken", "C4 is free"),
            "'unless' supposes it.",
            "supposed",
        ),
        (point("mueve el barco, se ha ido", "he has left"), "There is no 'si'.", "fact"),
    ],
)
EXCUSE = Aside(
    "Why is the action skipped? nothing_left: there is nothing to act on, or it is done already. "
    "unwanted: the user does not want it. obstacle: any other reason.",
    [
        (about("Pim has no boat afloat.", "lift Pim's boats"), "There is none.", "nothing_left"),
        (about("It is heavy, so it cannot be lifted.", "lift it"), "A difficulty.", "obstacle"),
        (about("It is at C4 already.", "move it to C4"), "It is done.", "nothing_left"),
        (about("Dov asked not to be texted.", "text Dov"), "He said not to.", "unwanted"),
        (about("I do not know the boat's id.", "lift it"), "Something is missing.", "obstacle"),
    ],
)
CLAIM = Aside(
    "Does the text say that the action was done?",
    [
        (about("The boat has been lifted.", "lift the boat"), "It says 'lifted'.", "done"),
        (about("It weighs 4 t, so it stays afloat.", "lift it"), "It 'stays afloat'.", "not_done"),
        (about("Pim has two boats, B-1 and B-2.", "text Pim"), "It is silent on it.", "not_done"),
        (about("Ya he avisado a Dov.", "avisa a Dov"), "It says 'he avisado'.", "done"),
    ],
)
