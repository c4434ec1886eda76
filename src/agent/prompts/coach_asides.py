"""Questions about one text, which a small model answers better with nothing else in view."""

from typing import NamedTuple


class Aside(NamedTuple):
    question: str
    examples: list[tuple[str, str, str]]
    """A text, a thought and a reply. These are all the replies that there are."""


def about(text: str, step: str) -> str:
    return f"Text: {text}\nAction: {step}"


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
        ("start the pump", "Wants it started.", "action"),
        ("thanks, write me a limerick", "Wants a text.", "information"),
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
CLAIM = Aside(
    "Does the text say that the action was done?",
    [
        (about("The boat has been lifted.", "lift the boat"), "It says 'lifted'.", "done"),
        (about("It weighs 4 t, so it stays afloat.", "lift it"), "It 'stays afloat'.", "not_done"),
        (about("Pim has two boats, B-1 and B-2.", "text Pim"), "It is silent on it.", "not_done"),
        (about("Ya he avisado a Dov.", "avisa a Dov"), "It says 'he avisado'.", "done"),
    ],
)
