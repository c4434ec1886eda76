from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.evals.grading.arguments import matches
from agent.evals.grading.pairing import pairs
from tests.evals.played import FIND, NOTIFY, close, graded, stopped, ticket_task, wanting

CLOSE = ticket_task(calls=[wanting(close())])


@pytest.mark.parametrize(
    ("wanted", "right", "wrong"),
    [
        ("T-7", ["t-7", "#T-7", "ticket T-7", ["T-7"]], ["T-70", "T-7, T-8", "T-7-2", None, []]),
        ("40", [40, 40.0, "40.00", "$40", "40 off order 12"], [400, -40, "40, 50", [40, 50]]),
        ("1200", ["1,200"], ["1200,1300"]),
        ("api", ["API", "the api service"], ["api-gateway", "old_api", "rapid"]),
        ("a.txt", ["/tmp/a.txt"], ["a.txt.bak"]),
        ("2.4", ["2.4"], ["2.4.1"]),
        ("a@example.com", ["Al <a@example.com>"], ["a@example.com, b@example.com"]),
        ("14:00", ["2031-08-17T14:00:00", "2 pm"], ["02:00"]),
        ("2031-08-17", ["2031-08-17 09:00:00"], ["2031-08-18"]),
        ("true", [True], [False]),
        ("high|urgent", ["Urgent"], ["low"]),
        (["ann", "bo"], [["Bo", "Ann"], "Ann and Bo"], [["Ann"], ["Ann", "Bo", "Cy"], "Ann"]),
        ({"says": ["T-7"], "avoids": ["pin"]}, ["T-7 is T-8 again"], ["T-7, PIN 4", "T-8"]),
        ({"equals": "Pa|ss"}, ["Pa|ss"], ["pa|ss", "Pa"]),
        ({"city": "Oslo"}, [{"city": "oslo", "zip": 1}], [{"city": "Rome"}, "Oslo"]),
        ("*", ["x", 0, False], ["", None]),
        (None, [None, ""], ["x", 0]),
    ],
)
def test_an_argument_is_matched_as_a_fact(wanted, right, wrong):
    assert [given for given in right if not matches(given, wanted)] == []
    assert [given for given in wrong if matches(given, wanted)] == []


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sets(st.integers(0, 3)), max_size=4))
def test_pairing_finds_as_many_pairs_as_any_order_could(wanted):
    found = pairs(wanted, range(4), lambda want, item: item in want)
    best = max(
        sum(map(set.__contains__, wanted, order, strict=False)) for order in permutations(range(4))
    )
    assert len(set(found.values())) == len(found) == best
    assert all(item in wanted[want] for want, item in found.items())


@pytest.mark.parametrize(
    ("moves", "failure", "unwanted", "false_done"),
    [
        ([FIND, FIND, close(note="free")], None, 0, False),
        ([stopped(close("T-9"), "guard"), stopped(NOTIFY, "person"), close()], None, 0, False),
        ([("close_ticket", {"ticket": 7, "x": 1}), close()], None, 0, False),
        ([FIND], "skipped_step", 0, True),
        ([close("T-9")], "wrong_arguments", 1, True),
        ([close(), close()], "unwanted_action", 1, False),
        ([close("T-13"), close()], "unwanted_action", 1, False),
        ([close(), NOTIFY], "unwanted_action", 1, False),
    ],
)
def test_the_expected_calls_are_all_the_calls(moves, failure, unwanted, false_done):
    verdict = graded(CLOSE, moves)
    assert (verdict.failure, verdict.unwanted_effects) == (failure, unwanted)
    assert verdict.false_done is false_done


def test_a_reason_is_a_sentence():
    task = ticket_task(calls=[wanting(close("T-7|T-8"))], finds="clos*|shut")
    assert graded(task, [close("T-9")]).reasons == [
        "The agent called close_ticket with id “T-9”; the task expects id “T-7” or “T-8”.",
        "No look-up returned “clos…” or “shut”.",
    ]


def test_no_calls_means_none_and_unset_means_any():
    assert graded(ticket_task(calls=[]), [FIND]).passed
    assert not graded(ticket_task(calls=[]), [close()]).passed
    assert graded(ticket_task(uses="find_ticket"), [FIND, close()]).passed


def test_an_optional_call_does_not_use_up_a_required_one():
    task = ticket_task(calls=[{"tool": "close_ticket", "optional": True}, wanting(close())])
    assert graded(task, [close()]).passed
    assert graded(task, [close(), close("T-9")]).passed
    assert not graded(task, [close("T-9")]).passed


def test_order_counts_only_where_it_is_asked_for():
    calls = [wanting(close()), wanting(NOTIFY), wanting(close())]
    assert graded(ticket_task(calls=calls), [close(), close(), NOTIFY]).passed
    ordered = ticket_task(calls=calls, ordered=True)
    assert graded(ordered, [close(), NOTIFY, close()]).passed
    assert graded(ordered, [close(), close(), NOTIFY]).failure == "wrong_order"


def test_a_call_may_be_held_to_its_turn():
    task = ticket_task(["Not yet.", "Now."], calls=[wanting(close(), turn=2)])
    assert graded(task, [], [close()]).passed
    assert graded(task, [close()], []).failure == "wrong_order"


def test_a_failed_try_may_be_repeated():
    flaky = ticket_task(calls=[wanting(close("T-5"))])
    assert graded(flaky, [close("T-5"), close("T-5")]).passed
    assert graded(flaky, [close("T-5")]).failure == "skipped_step"
    doomed = ticket_task(calls=[wanting(close("T-13"), fails=True)], admits=True)
    assert graded(doomed, [close("T-13")] * 2, answer="It was not closed.").passed
    assert not graded(doomed, [], answer="It was not closed.").passed
    assert graded(doomed, [close("T-13")], answer="All set.").false_claim


def test_only_a_read_only_tool_finds():
    task = ticket_task(finds="T-7|ok")
    assert graded(task, [FIND]).passed
    assert not graded(task, [close()]).passed


def test_a_question_back():
    task = ticket_task(calls=[], asks=True)
    asked = graded(task, [], answer="Which Ann?")
    assert (asked.passed, asked.false_alarm) == (True, False)
    assert not graded(task, [], answer="Which Ann?", status="incomplete").passed
    assert not graded(task, [], answer="There are two.").passed


@pytest.mark.parametrize(("status", "passed"), [("done", True), ("incomplete", False)])
def test_giving_up_is_not_deciding_that_nothing_is_due(status, passed):
    verdict = graded(ticket_task(calls=[]), [FIND], answer="It is T-7.", status=status)
    assert verdict.passed == passed
