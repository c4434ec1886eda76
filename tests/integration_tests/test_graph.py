import asyncio
import json
import threading

import pytest
from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver

from agent import build_graph
from agent.graph import graph
from agent.tools import read_only
from tests.support import rules
from tests.support.asking import answer, ask, results
from tests.support.provider import Reply, action, call

STEPS = {
    "native": [call("calculator", query="6*7"), "It comes to forty-two, all told."],
    "text": [
        action("calculator", query="6*7"),
        "Thought: x\nAnswer: It comes to forty-two, all told.",
    ],
    "json": [
        json.dumps({"thought": "x", "action": "calculator", "action_input": {"query": "6*7"}}),
        json.dumps({"thought": "x", "answer": "It comes to forty-two, all told."}),
    ],
}


@pytest.mark.parametrize("mode", STEPS)
async def test_every_mode_gives_one_shape_and_streams_clean_tokens(provider, mode):
    provider.requires()
    provider.script(*STEPS[mode])
    events = graph.astream(
        {"messages": ["6*7?"]}, context={"tool_calling": mode}, stream_mode=["messages", "values"]
    )
    events = [event async for event in events]
    tokens = [
        e[0].text for kind, e in events if kind == "messages" and isinstance(e[0], AIMessageChunk)
    ]
    output = events[-1][1]
    assert [m.text for m in output["messages"]][1:] == ["", "6*7 = 42", "".join(tokens)]
    assert (
        "".join(tokens) == "It comes to forty-two, all told."
        and len(list(filter(None, tokens))) > 1
    )
    assert output["messages"][1].tool_calls[0]["args"] == {"query": "6*7"}
    assert (output["status"], output["usage"]["input_tokens"]) == ("done", 300)
    first, second = (request["messages"] for request in provider.requests)
    assert second[: len(first)] == first


@pytest.mark.parametrize("asked", ["text", "json"])
@pytest.mark.parametrize("written", ["text", "json"])
def test_a_server_that_ignores_the_mode_is_still_understood(provider, asked, written):
    provider.script(*STEPS[written])
    output = ask("6*7?", tool_calling=asked)
    assert (results(output), answer(output)) == (["6*7 = 42"], "It comes to forty-two, all told.")


def test_context_wins_over_configurable_key_by_key(provider):
    config = {"configurable": {"model": "custom:one", "temperature": 0.5}}
    graph.invoke({"messages": ["Hi"]}, config)
    graph.invoke({"messages": ["Hi"]}, config, context={"model": "custom/two"})
    assert [(r["model"], r["temperature"]) for r in provider.requests] == [
        ("one", 0.5),
        ("two", 0.5),
    ]


def test_a_prompt_may_hold_braces_and_place_the_tools(provider):
    provider.script("Answer: Hi.")
    ask(
        "Hi",
        system_prompt='Say {"a": {b}}.\n{tools}\nEnd.',
        tool_calling="text",
        tools=["calculator"],
    )
    prompt = provider.requests[0]["messages"][0]["content"]
    assert prompt.startswith('Say {"a": {b}}.\n- calculator(query: string)')
    assert prompt.count("- calculator") == 1 and "Action Input:" in prompt and "email" not in prompt


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"max_steps": 0}, "max_steps"),
        ({"tools": ["calculater"]}, "Unknown tool 'calculater'"),
        ({"guards": ["all"]}, "guards"),
        ({"model": "opneai/gpt-6-luna"}, "Did you mean openai/gpt-6-luna"),
        ({"helper_model": "openai/gpt-6-luna"}, "set OPENAI_API_KEY"),
    ],
)
def test_a_callers_mistake_is_named_before_any_model_call(provider, settings, cause):
    with pytest.raises(ValueError, match=cause):
        ask("Hi", **settings)
    assert not provider.requests


def test_the_budget_ends_a_run_with_what_was_found(provider):
    provider.respond = lambda body: call("calculator", query=f"{len(provider.requests)}*100")
    output = ask("Go on for ever.", max_steps=3)
    assert (output["status"], len(provider.requests)) == ("step_limit", 3)
    assert "3*100 = 300" in answer(output)


def test_a_thread_holds_turns_and_each_has_its_own_budget(provider):
    threaded, config = (
        build_graph(checkpointer=InMemorySaver()),
        {"configurable": {"thread_id": "t"}},
    )
    for text in ("First.", "Second.", "Third."):
        output = threaded.invoke({"messages": [text]}, config, context={"max_steps": 1})
        assert (output["status"], output["usage"]["model_calls"]) == ("done", 2)
    assert "First." in provider.said()
    ask("Apart.")
    assert "First." not in provider.said()


async def test_concurrent_runs_share_nothing(provider):
    provider.respond = lambda body: f"{body['model']} {body['messages'][-1]['content']}"
    runs = [
        graph.ainvoke({"messages": [f"q{n}"]}, context={"model": f"custom/m{n % 3}"})
        for n in range(12)
    ]
    assert list(map(answer, await asyncio.gather(*runs))) == [f"m{n % 3} q{n}" for n in range(12)]


def test_a_tools_error_is_an_observation(provider):
    def gauge(name: str) -> str:
        """Reads a gauge."""
        raise RuntimeError("no such gauge")

    provider.script(call("gauge", name="x"), "It is broken.")
    output = build_graph(tools=[read_only(gauge)]).invoke({"messages": ["How is x?"]})
    assert (output["status"], results(output)) == ("done", ["Error: RuntimeError: no such gauge"])


def test_reads_run_together(provider):
    meeting = threading.Barrier(3, timeout=20)

    @tool
    def get_reading(number: int) -> int:
        """Reads a gauge."""
        meeting.wait()
        return number

    provider.script(Reply(calls=[("get_reading", {"number": n}) for n in range(3)]), "Read.")
    assert results(build_graph(tools=[read_only(get_reading)]).invoke({"messages": ["Go."]})) == [
        "0",
        "1",
        "2",
    ]


@pytest.mark.parametrize(
    "filler", [[], [ToolMessage("Done.", tool_call_id="1", id="do-not-render-1")]]
)
def test_an_unanswered_call_does_not_break_the_thread(provider, filler):
    left = AIMessage("", tool_calls=[{"name": "calculator", "args": {"query": "1"}, "id": "1"}])
    output = graph.invoke({"messages": [HumanMessage("A"), left, *filler, HumanMessage("B")]})
    assert output["status"] == "done"
    assert "outcome is unknown" in provider.said() and "Done." not in provider.said()


def test_invented_text_reaches_neither_history_nor_model(provider):
    provider.script(
        action("calculator", query="6*7") + "\nObservation: 99\nAnswer: 99", "Answer: 42"
    )
    output = ask("6*7?", tool_calling="text")
    assert "99" not in provider.said() + "".join(m.text for m in output["messages"])
    assert output["absorbed"] == ["invented_observation"]


def test_cut_off_native_arguments_are_not_completed(provider):
    provider.script(Reply(calls=[("calculator", '{"query": "12 * 3')], finish="length"), "Sorry.")
    assert results(ask("12 * 34?")) == []
    assert "cut off" in provider.said()


def test_replies_that_stay_unreadable_end_as_a_model_error(provider):
    provider.script("Thought: hm")
    output = ask("Hi", tool_calling="text")
    assert (output["status"], output["error"], output["usage"]["model_calls"]) == (
        "model_error",
        "unreadable",
        4,
    )


LONG_THREAD = [
    *(m for n in range(200) for m in (("user", f"Question {n} " * 9), ("ai", "Answer " * 30))),
    ("user", "The task."),
]


def test_a_long_thread_is_fitted_before_a_server_drops_the_task(provider, monkeypatch):
    monkeypatch.setenv("OLLAMA_BASE_URL", provider.url)
    output = graph.invoke({"messages": LONG_THREAD}, context={"model": "qwen2.5:7b"})
    assert provider.said().endswith("The task.") and "Question 199" in provider.said()
    assert output["status"] == "done" and len(provider.said()) < 4096 * 3
    output = ask("word " * 9000, model="qwen2.5:7b")
    assert output["status"] == "model_error" and "too long" in answer(output)


def test_a_context_is_learnt_from_a_refusal(provider):
    provider.rule = rules.short_context
    assert graph.invoke({"messages": LONG_THREAD})["status"] == "done"
    refusals = len(provider.refusals)
    assert graph.invoke({"messages": LONG_THREAD})["status"] == "done"
    assert len(provider.refusals) == refusals > 0 and "tools" in provider.requests[-1]
    assert "too long" in answer(ask("word " * 9000))


def test_a_closed_world_needs_the_operators_consent(provider):
    with pytest.raises(ValueError, match="ANYREACT_CLOSED_WORLDS"):
        graph.invoke({"messages": ["Hi"], "world": {}})
