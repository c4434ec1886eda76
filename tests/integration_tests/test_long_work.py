"""Long threads, oversized input, outages and interruptions."""

import io
import json
import sys

import pytest
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler
from langgraph.checkpoint.memory import InMemorySaver

from agent import build_graph
from agent.cli.main import main
from tests.support.asking import answer, ask
from tests.support.errands import run_errand
from tests.support.provider import Failure, call

ANN = "ann@example.com"
THREAD = {"configurable": {"thread_id": "t"}}


def test_200_turns_in_a_4k_context_keep_the_task_and_its_findings(provider, documents, monkeypatch):
    monkeypatch.setenv("ANYREACT_CONTEXT_TOKENS", "4096")
    for number in range(3):
        (documents / f"{number}.txt").write_text("The Orsa bridge is 412 metres long. " * 18)
    provider.rule = lambda body: len(json.dumps(body)) > 4 * 4096 and "context length exceeded"

    def respond(body):
        *_, task = (m["content"] for m in body["messages"] if m["role"] == "user")
        if body["messages"][-1]["role"] == "user":
            return call("network_search", query="Orsa bridge")
        return f"{task.split()[-1]} {'412' in body['messages'][-1]['content']}"

    provider.respond, graph, messages = respond, build_graph(), []
    for turn in range(200):
        output = graph.invoke({"messages": [*messages, f"Search for the Orsa bridge, turn {turn}"]})
        assert (output["status"], answer(output)) == ("done", f"{turn} True")
        messages = output["messages"]
    assert len(messages) == 800 and not provider.refusals and "turn 198" in provider.said()


def test_an_oversized_request_is_refused_and_the_thread_goes_on(provider):
    graph = build_graph(checkpointer=InMemorySaver())
    output = graph.invoke({"messages": ["word " * 200_001]}, THREAD)
    assert output["status"] == "model_error" and "1,000,000 characters" in answer(output)
    assert not provider.requests
    assert graph.invoke({"messages": ["Hi"]}, THREAD)["status"] == "done"


def test_a_cancelled_request_is_no_part_of_the_next(provider):
    graph = build_graph(checkpointer=InMemorySaver())
    graph.invoke({"messages": [f"Email {ANN} a greeting."]}, THREAD, interrupt_before=["model"])
    provider.requires()
    output = graph.invoke({"messages": ["Hello"]}, THREAD)
    assert (output["status"], output["checklist"]) == ("done", [])
    assert [message.type for message in output["messages"]] == ["human", "ai", "human", "ai"]


@pytest.mark.parametrize(("failure", "status"), [(503, "done"), (401, "model_error")])
def test_a_fallback_takes_over_on_an_outage_only(provider, monkeypatch, failure, status):
    monkeypatch.setenv("ANYREACT_FALLBACK_MODEL", "custom/spare")
    steps = iter([call("calculator", query="6*7"), "42"])
    provider.respond = lambda body: next(steps) if body["model"] == "spare" else Failure(failure)
    output = ask("6*7?", model="custom/main")
    assert output["status"] == status
    assert (output["model"], output["fallback_from"]) == (
        ("custom/spare", "custom/main") if status == "done" else ("custom/main", None)
    )


def test_when_the_fallback_is_down_too_the_run_ends(provider):
    provider.script(Failure(503, headers={"retry-after": "9999"}))
    output = ask("Hi", fallback_model="custom/spare")
    assert (output["status"], output["error"], len(provider.requests)) == (
        "model_error",
        "outage",
        2,
    )


def test_no_key_reaches_a_trace(provider, monkeypatch):
    monkeypatch.setenv("CUSTOM_API_KEY", key := "sk-0123456789abcdef")
    provider.key, traces = "another", RunCollectorCallbackHandler()
    assert build_graph().invoke({"messages": ["Hi"]}, {"callbacks": [traces]})["error"] == "auth"

    def written(run):
        parts = [run.inputs, run.outputs, run.error, run.extra, run.serialized, run.events]
        return str(parts) + "".join(map(written, run.child_runs))

    trace = written(traces.traced_runs[0])
    assert "rejected the key" in trace and key not in trace


def test_chat_resumes_a_thread_and_its_pending_approval(provider, smtp, monkeypatch, capsys):
    def chat(typed, *flags):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        return main(["chat", *flags]), capsys.readouterr().out

    assert chat("", "--resume")[0] == 2
    provider.respond = run_errand
    assert "needs_approval" in chat(f"Tell {ANN} that it is ready.\n")[1] and not smtp.mails
    assert "I have emailed" in chat("", "--resume", "--yes")[1] and len(smtp.mails) == 1
    provider.respond = None
    chat("Hello\n", "--resume")
    assert "it is ready" in provider.said()
    chat("Hello\n", "--thread", "other")
    assert "it is ready" not in provider.said()
