import json

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import BaseModel, field_validator

from agent import build_graph
from agent.context import parse_settings
from tests.support.asking import answer, ask, results
from tests.support.provider import Reply, action, call

SCHEMA = {"type": "object", "properties": {"total": {"type": "integer"}}, "required": ["total"]}
STEPS = {
    "native": call,
    "text": lambda tool, **args: f"<think>Hm.</think>{action(tool, **args)}",
    "json": lambda tool, **args: json.dumps({"action": tool, "action_input": args}),
}


class Total(BaseModel):
    total: int

    @field_validator("total")
    @classmethod
    def _is_even(cls, total):
        if total % 2:
            raise ValueError("it must be even")
        return total


@pytest.mark.parametrize("mode", STEPS)
def test_a_schema_is_met_in_every_mode(provider, mode):
    step = STEPS[mode]
    wrong, right = step("final_response", total="many"), step("final_response", total=42)
    provider.script(step("calculator", query="6*7"), wrong, right)
    output = ask(
        "6*7?", tool_calling=mode, **parse_settings([f"response_format={json.dumps(SCHEMA)}"])
    )
    assert (output["status"], output["structured_response"]) == ("done", {"total": 42})
    assert (results(output), json.loads(answer(output))) == (["6*7 = 42"], {"total": 42})


@pytest.mark.parametrize(
    "script",
    [
        ['```json\n{"total": 42}\n```'],
        ["It is forty-two.", '{"total": 42}'],
        [call("Total", total=41), call("Total", total=42)],
        [Reply(calls=[("Total", {"total": 2}), ("calculator", {"query": "6*7"})]), '{"total": 42}'],
    ],
)
def test_a_class_is_met_however_the_answer_first_comes(provider, script):
    provider.script(*script)
    output = build_graph(response_format=Total).invoke({"messages": ["6*7?"]})
    assert (output["status"], output["structured_response"]) == ("done", Total(total=42))
    assert len(provider.requests) == len(script) and not provider.refusals


def test_an_answer_that_never_fits_is_incomplete_and_leaves_no_older_one(provider):
    graph, thread = build_graph(None, InMemorySaver()), {"configurable": {"thread_id": "t"}}
    provider.script(call("final_response", value=[1, 2]), "I will not.")
    listed = {"response_format": {"type": "array", "items": {"type": "integer"}}}
    assert graph.invoke({"messages": ["A"]}, thread, context=listed)["structured_response"] == [
        1,
        2,
    ]
    output = graph.invoke({"messages": ["B"]}, thread, context=listed)
    assert (output["status"], output["structured_response"]) == ("incomplete", None)


def test_a_bad_schema_is_refused_before_any_call(provider):
    with pytest.raises(ValueError, match="response_format"):
        ask("Hi", response_format={"type": "thing"})
    assert not provider.requests
