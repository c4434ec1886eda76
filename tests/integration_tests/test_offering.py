"""What a model is shown: its instructions and its tools."""

import re
from datetime import date

import pytest
from langchain_core.tools import StructuredTool

from agent import build_graph
from agent.prompts.protocol import RESULTS_ARE_DATA
from agent.tools import read_only
from tests.support import rules
from tests.support.asking import ask, results
from tests.support.provider import call


def system(request):
    return request["messages"][0]["content"]


def offered(request):
    return [tool["function"]["name"] for tool in request["tools"]]


def test_a_users_prompt_keeps_the_warning_and_gets_the_date(provider):
    provider.script(call("calculator", query="1+1"), "2")
    ask("1+1?", system_prompt="Be brief.")
    ask("Hi", system_prompt="Be brief.")
    (prompt,) = set(map(system, provider.requests))
    assert prompt.startswith("Be brief.") and RESULTS_ARE_DATA in prompt
    assert str(date.today()) in prompt


def test_system_time_is_placed_and_holds_for_the_request(provider):
    provider.script(call("calculator", query="1+1"), "2")
    build_graph(system_prompt="Time: {system_time} {braces}").invoke({"messages": ["1+1?"]})
    (prompt,) = set(map(system, provider.requests))
    assert re.match(r"Time: \d{4}-\d\d-\d\dT[\d:]{8}\+00:00 \{braces\}", prompt)


def test_a_graphs_own_defaults_are_in_its_form():
    graph = build_graph(system_prompt="Be brief.", settings={"max_steps": 40})
    fields = graph.get_context_jsonschema()["properties"]
    assert (fields["system_prompt"]["default"], fields["max_steps"]["default"]) == ("Be brief.", 40)
    assert fields["system_prompt"]["langgraph_type"] == "prompt"


def test_tools_are_picked_by_pattern(provider):
    ask("Hi", tools=["calc*", "*_search"])
    assert offered(provider.requests[0]) == ["network_search", "calculator"]
    with pytest.raises(ValueError, match="get_"):
        ask("Hi", tools=["get_*"])


def many_tools():
    topics = {"get_tide": "the tide at a harbour", "get_moon": "the phase of the moon"}
    topics |= {f"get_metric_{n}": f"business metric number {n}" for n in range(298)}
    return [
        read_only(
            StructuredTool.from_function(lambda: "Low.", name=name, description=f"Shows {it}.")
        )
        for name, it in topics.items()
    ]


@pytest.mark.parametrize("limit", ["context", "count"])
def test_of_too_many_tools_the_relevant_are_offered_and_the_rest_found(
    provider, monkeypatch, limit
):
    if limit == "context":
        monkeypatch.setenv("ANYREACT_CONTEXT_TOKENS", "4096")
    else:
        provider.rule = rules.openai
        monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
        monkeypatch.setenv("OPENAI_API_KEY", "key")
        monkeypatch.setenv("ANYREACT_MODEL", "gpt-6-luna")
    provider.script(call("get_tide"), call("find_tools", query="moon"), call("get_moon"), "Low.")
    output = build_graph(many_tools()).invoke({"messages": ["How is the tide?"]})
    assert (output["status"], results(output)[::2]) == ("done", ["Low.", "Low."])
    assert offered(provider.requests[0]) == ["find_tools", "get_tide"]
    assert offered(provider.requests[2]) == ["find_tools", "get_tide", "get_moon"]


def test_a_model_with_room_is_offered_every_tool(provider, monkeypatch):
    monkeypatch.setenv("ANYREACT_CONTEXT_TOKENS", "200000")
    build_graph(many_tools()).invoke({"messages": ["Hi"]})
    assert len(offered(provider.requests[0])) == 300
