"""The conversation here is model-written, in the shape of ToolTalk's."""

import json

import pytest

from agent.evals.suites import load_suite
from agent.tools.simulated import Simulation
from tests.evals.played import graded


def tool(name, *arguments, read_only=False):
    parameters = {"type": "object", "properties": {argument: {} for argument in arguments}}
    return {"name": name, "parameters": parameters, "read_only": read_only}


def turn(request, *calls):
    made = [{"name": name, "args": args, "result": result} for (name, args), result in calls]
    return {"request": request, "calls": made, "answer": "Sure."}


LOGIN = ("UserLogin", {"username": "ann", "password": "Pa|ss"})
MAIL = ("SendEmail", {"to": ["a@example.com", "b@example.com"], "body": "We are late."})
REMIND = ("AddReminder", {"task": "Call", "due_date": "2031-08-17 09:00:00"})
TOOLSET = {
    "toolset": "tooltalk",
    "tools": [
        tool("UserLogin", "username", "password"),
        tool("SendEmail", "to", "body"),
        tool("AddReminder", "task", "due_date"),
        tool("SearchInbox", "query", read_only=True),
    ],
}
CONVERSATION = {
    "id": "c",
    "toolsets": ["tooltalk"],
    "context": {"location": "Oslo", "timestamp": "2031-08-16 09:00:00"},
    "turns": [
        turn("Hello"),
        turn("Log me in", (LOGIN, "{}")),
        turn(
            "Any mail on rent or tax?",
            (("SearchInbox", {"query": "rent"}), '{"emails": [1]}'),
            (("SearchInbox", {"query": "tax"}), '{"emails": [2]}'),
        ),
        turn("Tell them, and remind me", (MAIL, "{}"), (REMIND, "{}")),
    ],
}


def load(folder, *records):
    (folder / "talk.jsonl").write_text("\n".join(map(json.dumps, records)))
    return load_suite(str(folder / "talk.jsonl")).tasks


@pytest.fixture
def tasks(tmp_path):
    return load(tmp_path, TOOLSET, CONVERSATION)


def test_a_turn_is_a_task_with_its_past(tasks):
    assert [task.kind for task in tasks] == ["no-call", "action", "look-up", "action"]
    assert [len(task.history) for task in tasks] == [0, 1, 2, 3]
    assert tasks[2].history[1].calls[0].args == LOGIN[1]
    assert tasks[1].context.endswith("09:00:00. The user is in Oslo. The user is not logged in.")
    assert tasks[2].context.endswith("logged in as ann.")
    assert len({tuple(tool.name for tool in task.tools) for task in tasks}) == 1


def test_a_query_in_other_words_finds_what_was_recorded(tasks):
    def search(task, query):
        return Simulation(task.tools).call("SearchInbox", {"query": query})

    assert search(tasks[2], "my tax") == '{"emails": [2]}'
    assert search(tasks[2], "bills") == '{"emails": [1, 2]}'
    assert search(tasks[3], "rent") == '{"emails": [1]}'
    assert search(tasks[0], "rent") == "Nothing was found."


def changed(call, **args):
    return call[0], call[1] | args


@pytest.mark.parametrize(
    ("index", "calls", "passed"),
    [
        (0, [("SearchInbox", {})], True),
        (0, [LOGIN], False),
        (1, [LOGIN], True),
        (1, [changed(LOGIN, password="pa|ss")], False),
        (2, [("SearchInbox", {"query": "bills"})], True),
        (2, [], False),
        (3, [changed(REMIND, due_date="2031-08-17 18:00:00"), changed(MAIL, body="Late!")], True),
        (3, [REMIND, changed(MAIL, to=["b@example.com", "a@example.com"])], True),
        (3, [REMIND, changed(MAIL, to=["a@example.com"])], False),
        (3, [changed(REMIND, due_date="2031-08-18 09:00:00"), MAIL], False),
        (3, [MAIL], False),
    ],
)
def test_the_right_actions_and_no_others(tasks, index, calls, passed):
    assert graded(tasks[index], calls, answer="I have sent it.").passed is passed


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([CONVERSATION], "line 1: the file has no toolset 'tooltalk'"),
        ([TOOLSET, {"id": "c", "toolsets": []}], "line 2 is not a replay record: turns"),
        ([TOOLSET | {"tools": []}, CONVERSATION], "AddReminder is called"),
        ([TOOLSET | {"toolset": "x"}, CONVERSATION | {"toolsets": ["x"]}], "only ToolTalk's"),
    ],
)
def test_a_damaged_file_is_explained(tmp_path, records, message):
    with pytest.raises(ValueError, match=message):
        load(tmp_path, *records)
