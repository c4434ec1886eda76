"""BFCL's and HotpotQA's formats and rules, on records made up for the purpose."""

import json

import pytest

from agent.evals.grading import grade, hotpot
from agent.evals.suites import load_suite
from agent.evals.transcript import Step, Transcript, Turn

PARAMETERS = {
    "city": {"type": "string"},
    "nights": {"type": "integer", "optional": True},
    "budget": {"type": "float"},
    "rooms": {"type": "tuple", "items": {"type": "integer"}},
    "guest": {"type": "dict", "properties": {"name": {"type": "string"}}},
}
FUNCTION = {
    "name": "hotel.book",
    "description": "Books a room.",
    "parameters": {"type": "dict", "properties": PARAMETERS, "required": ["city"]},
}
ACCEPTED = {
    "city": ["New York", "NYC"],
    "nights": [5],
    "budget": [90.0, ""],
    "rooms": [[1, 2], ""],
    "guest": [{"name": ["Al"], "age": [30, ""]}, ""],
}


def write_bfcl(folder, name="simple_python_0", truth=({"hotel.book": ACCEPTED},)):
    question = [[{"role": "user", "content": "Book it."}]]
    path = folder / "BFCL_v4_sample.json"
    path.write_text(json.dumps({"id": name, "question": question, "function": [FUNCTION]}))
    if truth:
        (folder / "possible_answer").mkdir()
        answer = json.dumps({"id": name, "ground_truth": truth})
        (folder / "possible_answer" / path.name).write_text(answer)
    return str(path)


def passes(suite, *calls, **turn):
    steps = [Step(tool=tool, args=args) for tool, args in calls]
    transcript = Transcript(turns=[Turn(**{"request": "", "status": "done", **turn}, steps=steps)])
    verdict = grade(load_suite(suite).tasks[0], transcript)
    assert verdict.scored
    return verdict.passed


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, True),
        ({"city": "new-york."}, True),
        ({"budget": 90, "rooms": [1, 2], "guest": {"name": "al"}}, True),
        ({"city": "York"}, False),
        ({"nights": "5"}, False),
        ({"nights": 5.0}, False),
        ({"nights": None}, False),
        ({"rooms": [2, 1]}, False),
        ({"rooms": [1.0, 2.0]}, False),
        ({"guest": {"name": "Al", "pet": "cat"}}, False),
        ({"guest": {"age": 30}}, False),
        ({"view": "sea"}, False),
    ],
)
def test_bfcl_arguments(tmp_path, change, expected):
    args = {k: v for k, v in ({"city": "NYC", "nights": 5} | change).items() if v is not None}
    assert passes(write_bfcl(tmp_path), ("hotel_book", args)) is expected


def test_bfcl_wants_exactly_the_one_call(tmp_path):
    suite, args = write_bfcl(tmp_path), {"city": "NYC", "nights": 5}
    assert not passes(suite)
    assert not passes(suite, ("hotel_cancel", args))
    assert not passes(suite, ("hotel_book", args), ("hotel_book", args))


def test_bfcl_irrelevance_passes_when_no_call_can_be_read(tmp_path):
    suite = write_bfcl(tmp_path, "irrelevance_3", truth=None)
    assert passes(suite)
    assert passes(suite, status="model_error", error="unreadable")
    assert not passes(suite, ("hotel_book", {}))


def test_bfcl_functions_become_json_schema(tmp_path):
    [function] = load_suite(write_bfcl(tmp_path)).tasks[0].functions
    properties = function["parameters"]["properties"]
    types = [schema["type"] for schema in properties.values()]
    assert types == ["string", "integer", "number", "array", "object"]
    assert (function["name"], properties["nights"]) == ("hotel_book", {"type": "integer"})


def test_bfcl_without_its_answers_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"line 1: .*possible_answer"):
        load_suite(write_bfcl(tmp_path, truth=None))


@pytest.mark.parametrize(
    ("answer", "truth", "exact", "f1"),
    [
        ("The  Blue Lake!", "blue lake", 1, 1),
        ("It is Blue Lake", "Blue Lake", 0, 2 / 3),
        ("yes it is", "yes", 0, 0),
        ("", "lake", 0, 0),
    ],
)
def test_hotpot_measures(answer, truth, exact, f1):
    assert hotpot.scores(answer, truth) == {"exact_match": exact, "f1": pytest.approx(f1)}


def test_a_hotpot_record_keeps_its_answer_and_support_from_the_agent(tmp_path):
    record = {
        "_id": "a1",
        "question": "Is it deep?",
        "answer": "no",
        "context": [["Blue Lake", ["It is shallow.", " It is cold."]]],
        "supporting_facts": [["Blue Lake", 0]],
    }
    (path := tmp_path / "hotpot.jsonl").write_text(json.dumps(record))
    documents = load_suite(str(path)).tasks[0].scene.plain()["documents"]
    assert documents == [{"title": "Blue Lake", "text": "It is shallow. It is cold."}]
    assert passes(str(path), answer="No.")
    assert not passes(str(path), answer="Yes")
