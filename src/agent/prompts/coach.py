"""Worked examples and next-step notes for a small model."""

from typing import Any

Example = tuple[str, dict[str, Any]]
"""What the model reads, and the step that it should take."""


def search(question: str) -> str:
    return f"Next, search for: {question}"


def calculate(question: str, numbers: list[str]) -> str:
    return f"Next, calculate: {question}\nNumbers: {'; '.join(numbers)}"


def mail(recipient: str, content: str) -> str:
    return f"Next, write the email to {recipient}. Its body gives: {content}"


def mail_own_text(recipient: str, task: str) -> str:
    return f"Next, write the email to {recipient}. In its body, {task}."


def mail_message(recipient: str, task: str) -> str:
    return (
        f"Next, write the email to {recipient}. Its body is not a report. It speaks to the reader "
        f"in your own words. Your task: {task}."
    )


def answer(question: str) -> str:
    return f"Now answer: {question}"


LACKS_TEXT = "The body only repeats a result. In your own words, {task}."
COPIED = "Write only about the user's latest request."
NAMES = ("Calder", "francs", "kim@example.org")
"""Words of the examples below, by which copying from them shows."""
LACKS_FACTS = "The body must give these facts and no others: {facts}"


def _call(tool: str, **arguments: str) -> dict[str, Any]:
    return {"action": tool, "action_input": arguments}


EXAMPLES: list[Example] = [
    (
        "Get the rent of a Calder studio, reduce it by 10% and mail that to kim@example.org\n\n"
        + search("the rent of a Calder studio"),
        _call("network_search", query="Calder studio rent"),
    ),
    (
        "Observation: A Calder studio rents for 900 francs.\n\n"
        + calculate("reduce it by 10%", ["900 francs", "10%"]),
        _call("calculator", query="900 - 10%"),
    ),
    (
        "Observation: 900 - 10% = 810\n\n" + mail("kim@example.org", "the result, 810"),
        _call(
            "email",
            recipient="kim@example.org",
            subject="Calder studio",
            body="With 10% off, the rent of a Calder studio is 810 francs.",
        ),
    ),
    (
        "Observation: Email sent.\n\nA crate holds 16 jars. How many are in 5 crates?\n\n"
        + calculate("How many are in 5 crates?", ["16 jars", "5 crates"]),
        _call("calculator", query="16 * 5"),
    ),
    (
        "Observation: 16 * 5 = 80\n\n" + answer("How many are in 5 crates?"),
        {"answer": "There are 80 jars in 5 crates."},
    ),
]
