"""Models that run through LangChain's own clients, by name or as objects."""

import json

import pytest
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler
from langchain_openai import ChatOpenAI

from agent import ReActModel, build_graph
from agent.graph import graph
from agent.models import catalog
from agent.tools import calculator
from tests.support import hosted, rules
from tests.support.asking import answer, ask, results
from tests.support.chat import saying
from tests.support.provider import Failure, Provider, action, call, need

NAMED = {
    "anthropic/claude-sonnet-5": (hosted.Anthropic, "ANTHROPIC_API_KEY"),
    "google/gemini-3.5-flash": (hosted.Google, "GOOGLE_API_KEY"),
    "bedrock/us.anthropic.claude-sonnet-5": (hosted.Bedrock, "AWS_ACCESS_KEY_ID"),
}


@pytest.fixture(params=NAMED)
def api(request, monkeypatch):
    kind, key_variable = NAMED[request.param]
    with kind() as server:
        server.key_variable = key_variable
        name = request.param.partition("/")[0].upper()
        monkeypatch.setenv(f"{name}_BASE_URL", f"http://127.0.0.1:{server.port}")
        monkeypatch.setenv(key_variable, hosted.KEY)
        monkeypatch.setenv("ANYREACT_MODEL", request.param)
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "unchecked")
        monkeypatch.setenv("AWS_REGION", "us-east-1")
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        yield server


@pytest.mark.parametrize("streams", ["values", ["values", "messages"]])
def test_a_provider_finishes_a_task_by_its_own_rules(api, streams):
    settings = {"reasoning": "low", "max_tokens": 3333}
    *_, last = graph.stream({"messages": ["6*7?"]}, context=settings, stream_mode=streams)
    output = last if streams == "values" else last[1]
    assert (output["status"], results(output)) == ("done", ["6*7 = 42"]), answer(output)
    assert (answer(output), api.refusals, output["usage"]["input_tokens"]) == ("It is 42.", [], 300)
    assert (
        "3333" in json.dumps(api.requests[-1]) and '"low"' in json.dumps(api.requests[-1]).lower()
    )


def test_a_providers_failures_are_classed(api, monkeypatch):
    api.failures = [(429, "slow down"), (503, "overloaded")]
    assert ask("6*7?", guards=[])["status"] == "done"
    api.failures = [(400, "prompt is too long")] * 9
    assert "too long" in answer(ask("6*7?", guards=[]))
    api.failures = []
    monkeypatch.setenv(api.key_variable, "a-wrong-key-here")
    output = ask("6*7?", guards=[])
    assert output["error"] == "auth" and api.key_variable in answer(output)


def test_azure_takes_a_pasted_deployment_url(monkeypatch):
    with Provider(rules.openai) as server:
        route = "/openai/deployments/prod/chat/completions?api-version=2024-10-21"
        monkeypatch.setenv("AZURE_OPENAI_ENDPOINT", f"http://127.0.0.1:{server.port}{route}")
        monkeypatch.setenv("AZURE_OPENAI_API_KEY", "key")
        server.script(call("calculator", query="6*7"), "42")
        assert results(ask("6*7?", model="azure/prod")) == ["6*7 = 42"]
    assert set(server.paths) == {route}


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setattr(catalog, "_is_installed", lambda module: False)
    with pytest.raises(ValueError, match=r"langchain-anthropic.*\[anthropic\]"):
        ask("Hi", model="anthropic/claude-sonnet-5")


def chat(server):
    return ChatOpenAI(
        model="mine", base_url=server.url, api_key="k", max_retries=0, temperature=0.4
    )


def test_an_object_is_retried_stepped_down_and_keeps_its_settings(provider):
    provider.rule = rules.text_only
    provider.script(Failure(503), action("calculator", query="6*7"), "Answer: 42")
    output = build_graph([calculator], model=chat(provider)).invoke({"messages": ["6*7?"]})
    assert (results(output), output["model"]) == (["6*7 = 42"], "openai/mine")
    assert provider.requests[-1]["temperature"] == 0.4


def test_an_object_has_a_fallback_and_gives_way_to_the_setting(provider):
    provider.respond = lambda body: Failure(500) if body["model"] == "mine" else "Here."
    own = build_graph([], model=chat(provider))
    output = own.invoke({"messages": ["Hi"]}, context={"fallback_model": "custom/spare"})
    assert (answer(output), output["fallback_from"]) == ("Here.", "openai/mine")
    assert own.invoke({"messages": ["Hi"]}, context={"model": "custom/b"})["model"] == "custom/b"


def test_an_object_is_guarded(provider):
    provider.requires(need("email", "ann@example.com"))
    provider.script("I have sent it.")
    output = build_graph(model=chat(provider)).invoke({"messages": ["Mail ann@example.com."]})
    assert output["status"] == "incomplete"


def test_an_object_without_function_calling_calls_in_text():
    model = saying(action("calculator", query="6*7"), "Answer: 42")
    output = build_graph([calculator], model=model).invoke({"messages": ["6*7?"]})
    assert (results(output), answer(output)) == (["6*7 = 42"], "42")


def test_a_providers_own_tool_is_passed_on(provider):
    build_graph([{"type": "web_search"}]).invoke({"messages": ["Hi"]})
    assert provider.requests[0]["tools"] == [{"type": "web_search"}]


def traced(runnable, given, **options):
    def flat(run):
        return [run, *(one for child in run.child_runs for one in flat(child))]

    collector = RunCollectorCallbackHandler()
    list(runnable.stream(given, {"callbacks": [collector]}, **options))
    return [one for run in collector.traced_runs for one in flat(run)]


@pytest.mark.parametrize("stream_mode", ["values", "messages"])
def test_a_trace_has_one_llm_run_a_request_and_each_guards_decision(provider, stream_mode):
    provider.requires(need("email", "ann@example.com"))
    provider.script("Thought: hm", "Answer: I have sent it.")
    given = {"messages": ["Mail ann@example.com."]}
    runs = traced(graph, given, context={"tool_calling": "text"}, stream_mode=stream_mode)
    calls = [run for run in runs if run.run_type == "llm"]
    assert len(calls) == len(provider.requests) + len(provider.questions) > 4
    assert {run.extra["metadata"]["ls_provider"] for run in calls} == {"custom"}
    held = [run for run in runs if run.name == "guard audit: held_answer"]
    assert held and held[0].outputs["fault"] == "skipped_step"


def test_react_model_adds_no_llm_run_of_its_own():
    runs = traced(ReActModel(model=saying("Answer: Hi.")), "Hi")
    assert [run.name for run in runs] == ["Pieces"]
