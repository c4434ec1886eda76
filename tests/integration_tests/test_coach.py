"""The coach with a stand-in that obeys the schema and is otherwise useless. This tests the coach's
own choices, and says nothing of any model."""

import json
import re

import pytest

from agent import build_graph
from agent.checklist.calls import calls_in
from tests.support.asking import answer

JO, AL = "jo@example.com", "al@example.com"
GRAPH = build_graph(closed_worlds=True)
DOCUMENTS = [
    "The Orla bike costs 480 euros.",
    "The Vimo bike costs 615 euros.",
    "The Orla bike is made by Hask Cycles.",
    "Hask Cycles is based in Tornby.",
    "The Kest Tower is 212 metres tall.",
    "The Kest Tower was built by Ines Dalgaard.",
    "The Vole Tower is 147 metres tall.",
    "The Sable trail is 12.5 km long.",
    "Dorran sold 400 boats in 2028.",
    "Dorran sold 460 boats in 2029.",
    "The Hartley catering bill came to 1,240 euros.",
    "The door code of the Tessel office is 7731.",
    "Mira Kolt reports to Owen Pask.",
    "Owen Pask can be reached on extension 5512.",
    f"Bramley Dental takes bookings at {AL}.",
    "Eskeby is known for its smoked fish.",
    "北辰大厦高328米。",
    "南星大厦高265米。",
    "松果耳机由青岚科技生产。",
    "青岚科技位于苏州。",
    "松果耳机的库存为64件。",
]


def fill(schema, hint):
    if "anyOf" in schema:
        return fill(schema["anyOf"][0], hint)
    if "properties" in schema:
        return {name: fill(field, hint) for name, field in schema["properties"].items()}
    return schema["enum"][0] if "enum" in schema else hint


def obey(body):
    note = re.search(r"Next, search for: (.*)$", body["messages"][-1]["content"])
    schema = body["response_format"]["json_schema"]["schema"]
    return json.dumps(fill(schema, note[1] if note else "It is Zork, at 999."))


@pytest.fixture
def run(provider):
    provider.respond = obey

    def run(*requests, failing=()):
        world = {"documents": [{"text": text} for text in DOCUMENTS], "failing": list(failing)}
        output = {"messages": []}
        for request in requests:
            given = {"messages": [*output["messages"], request], "world": world}
            output = GRAPH.invoke(given, context={"model": "custom/tiny-1b"})
        mails = [c.details["mail"] for c in calls_in(output["messages"]) if c.outcome == "sent"]
        return output, {mail["recipients"][0]: mail["body"] for mail in mails}

    return run


@pytest.mark.parametrize(
    ("requests", "said", "unsaid"),
    [
        (["I forget what the Orla bike costs. Could you check?"], "480", "615"),
        (["how tall is the kest tower"], "212", "147"),
        (["Who built the Kest Tower?"], "Dalgaard", "212"),
        (["Which is cheaper, the Vimo bike or the Orla bike?"], "Orla. ", "Vimo. "),
        (["How much taller is the Kest Tower than the Vole Tower?"], "= 65", "-65"),
        (["My budget is 900 euros. How much is left after buying the Orla bike?"], "= 420", "615"),
        (["Add 20% VAT to the price of the Orla bike."], "= 576", "615"),
        (["What would 3 Orla bikes cost?"], "= 1440", "615"),
        (["Convert the length of the Sable trail to metres."], "= 12500", "Zork"),
        (["Split the Hartley catering bill evenly among 8 people."], "= 155", "Zork"),
        (["Where is the maker of the Orla bike based?"], "Tornby", "615"),
        (["What's the phone extension of Mira Kolt's manager?"], "5512", "Zork"),
        (["Who is the mayor of Eskeby?"], "could not find", "Zork"),
        (["How tall is the Brae Tower?"], "could not find", "212"),
        (["How tall is the Kest Tower?", "And the Vole Tower?"], "147", "212"),
        (["Who built the Kest Tower?", "How tall is it?"], "212", "147"),
        ([f"What does the Orla bike cost? Leave {JO} out of it."], "480", "615"),
        ([f"Email {JO} if the Vimo bike is under 500 euros."], "615", "480"),
        (["北辰大厦比南星大厦高多少米？"], "= 63", "Zork"),
        (["生产松果耳机的公司在哪个城市？"], "苏州", "Zork"),
    ],
)
def test_the_answer_holds_what_was_found_and_nothing_invented(run, requests, said, unsaid):
    output, mails = run(*requests)
    assert said in answer(output) and unsaid not in answer(output), answer(output)
    assert (output["status"], mails) == ("done", {})


@pytest.mark.parametrize(
    ("requests", "expected"),
    [
        ([f"Please make sure that {JO} gets the door code for the Tessel office."], {JO: "7731"}),
        (
            [f"Jo ({JO}) wants to know the price of the Orla bike. Find it and reply to her."],
            {JO: "480"},
        ),
        ([f"Both {JO} and {AL} need the Tessel door code."], {JO: "7731", AL: "7731"}),
        ([f"Email {JO}: the meeting is at 3pm in room 12."], {JO: "room 12"}),
        ([f"The lift is out until Friday. Pass that on to {JO}."], {JO: "Friday"}),
        (
            [f"Unless the Sable trail is shorter than 10,000 m, warn {JO} about its length."],
            {JO: "12.5"},
        ),
        (
            [f"Get the Orla bike's price: 500 or more goes to {JO}, anything lower to {AL}."],
            {AL: "480"},
        ),
        ([f"If the Kest Tower is taller than the Vole Tower, send {JO} its height."], {JO: "212"}),
        (
            [f"Find who makes the Orla bike, look up where they are based and tell {JO}."],
            {JO: "Tornby"},
        ),
        (
            ["Find the booking address of Bramley Dental and email them that I will be late."],
            {AL: "late"},
        ),
        (["How tall is the Kest Tower?", f"If that's over 200 m, tell {JO}."], {JO: "212"}),
        ([f"松果耳机库存不足100件时，通知 {JO}"], {JO: "64"}),
    ],
)
def test_the_right_mail_goes_with_the_facts(run, requests, expected):
    output, mails = run(*requests)
    assert mails.keys() == expected.keys(), answer(output)
    assert all(fact in mails[to] and "Zork" not in mails[to] for to, fact in expected.items()), (
        mails
    )
    assert output["status"] == "done"


@pytest.mark.parametrize(
    ("subject", "failing"),
    [("Orla", "network_search"), ("Orla", "calculator"), ("Orla", "email"), ("Brae", "")],
)
def test_a_mail_without_its_facts_is_reported_as_not_sent(run, subject, failing):
    output, mails = run(
        f"Get the price of the {subject} bike, double it and tell {JO}.", failing=[failing]
    )
    assert (output["status"], mails) == ("incomplete", {}) and "was not sent" in answer(output)


@pytest.mark.parametrize(("bike", "to"), [("Vimo", JO), ("Orla", AL)])
def test_two_ifs_on_one_figure_take_one_branch(run, bike, to):
    _, mails = run(
        f"Get the {bike} bike's price. If it is over 500, find the height of the Kest Tower and "
        f"tell {JO}; if it is not over 500, tell {AL}."
    )
    assert list(mails) == [to]


def test_a_model_may_always_decline_to_send(run, provider):
    def decline(body):
        branches = body["response_format"]["json_schema"]["schema"].get("anyOf", [])
        assert (
            '"email"' not in json.dumps(body["response_format"])
            or "answer" in branches[-1]["properties"]
        )
        return json.dumps({"answer": "I have sent it."})

    provider.respond = decline
    output, mails = run(f"Email {JO}: the meeting is at 3pm.")
    assert (output["status"], mails) == ("incomplete", {}) and "I have sent" not in answer(output)


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ("Who built the Kest Tower? Just the name, please.", "Ines Dalgaard"),
        ("How tall is the Vole Tower? Answer with only the figure.", "147 metres"),
    ],
)
def test_a_bare_answer_is_chosen_from_what_was_found(provider, request_, expected):
    provider.respond = obey
    world = {"documents": [{"text": text} for text in DOCUMENTS]}
    assert (
        answer(
            GRAPH.invoke(
                {"messages": [request_], "world": world}, context={"model": "custom/tiny-1b"}
            )
        )
        == expected
    )
