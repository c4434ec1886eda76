from datetime import date

import pytest

from agent.models import catalog
from tests.support import rules
from tests.support.asking import answer, ask, results
from tests.support.http import free_port
from tests.support.provider import Failure, Provider, Reply, action, call

SUM = {"query": "6*7"}


@pytest.mark.parametrize(
    ("model", "name", "rule", "field", "native"),
    [
        ("deepseek-flash", "DEEPSEEK", rules.deepseek, "reasoning_content", True),
        ("deepseek-flash-fast", "DEEPSEEK", rules.deepseek, None, True),
        ("gpt-6-luna", "OPENAI", rules.openai, None, True),
        ("openai/gpt-6.2-sol", "OPENAI", rules.openai, None, True),
        ("doubao-seed-2-1-lite", "ARK", None, "reasoning_content", True),
        ("deepseek-v3", "OPENROUTER", None, None, True),
        ("deepseek-r1", "OPENROUTER", rules.no_tools, "reasoning", False),
        ("dashscope/qwen-plus", "DASHSCOPE", None, "reasoning_content", True),
        ("qwen2.5:7b", "OLLAMA", rules.ollama, None, True),
        ("ollama:deepseek-r1:7b", "OLLAMA", rules.ollama, "reasoning", False),
        ("custom/any", "CUSTOM", None, "reasoning", True),
    ],
)
def test_each_provider_finishes_a_task_by_its_own_rules(
    monkeypatch, model, name, rule, field, native
):
    monkeypatch.setenv("OPENAI_API_KEY", "openais-own")
    key = None if name in {"OLLAMA", "CUSTOM"} else f"key-for-{name}"
    reasoning = "Observation: I could write\nAction: email" if field else ""
    with Provider(rule, key, field) as server:
        monkeypatch.setenv(f"{name}_BASE_URL", server.url)
        monkeypatch.setenv(f"{name}_API_KEY", key or "")
        first = (
            Reply("Let me see.", [("calculator", SUM)])
            if native
            else Reply(action("calculator", **SUM))
        )
        first.reasoning = reasoning
        server.script(first, "Answer: 42")
        output = ask("6*7?", model=model, temperature=0.3)
    assert (output["status"], results(output), answer(output)) == ("done", ["6*7 = 42"], "42")
    assert not server.refusals and set(server.keys) == {key or "none"}
    assert output["messages"][1].additional_kwargs.get("reasoning_content", "") == reasoning
    assert all("stop" not in request for request in server.requests)
    assert ("I could write" in str(server.requests[1])) == (model == "deepseek-flash")


@pytest.mark.parametrize(("rule", "refusals"), [(rules.no_tools, 1), (rules.text_only, 2)])
def test_auto_steps_down_once_and_remembers(provider, rule, refusals):
    provider.rule = rule
    for _ in range(2):
        provider.script(action("calculator", **SUM), "Answer: 42")
        assert results(ask("6*7?")) == ["6*7 = 42"]
    assert len(provider.refusals) == refusals
    assert ("response_format" in provider.requests[-1]) == (refusals == 1)


def test_a_chosen_mode_is_not_swapped(provider):
    provider.rule = rules.no_tools
    output = ask("Hi", tool_calling="native")
    assert output["status"] == "model_error" and "does not support tools" in answer(output)


@pytest.mark.parametrize(
    "trouble",
    [
        Failure(429, headers={"retry-after": "0"}),
        Failure(503),
        Reply("Half of an ans", finish=None),
        Reply("", finish=None),
        Reply("Half of an ans", finish="insufficient_system_resource"),
    ],
)
def test_an_outage_is_retried(provider, trouble):
    provider.script(trouble, "Whole.")
    output = ask("Hi")
    assert (output["status"], answer(output), len(provider.requests)) == ("done", "Whole.", 2)


@pytest.mark.parametrize("trouble", [Failure(503), Reply("Very slow " * 50, pause=0.3)])
def test_retries_end_at_the_deadline(provider, monkeypatch, trouble):
    monkeypatch.setenv("ANYREACT_MODEL_TIMEOUT", "1")
    provider.script(trouble)
    output = ask("Hi")
    assert (output["status"], output["error"]) == ("model_error", "outage")


@pytest.mark.parametrize(
    ("failure", "said"),
    [
        (Failure(401, "bad key sk-secret"), "Check CUSTOM_API_KEY"),
        (Failure(402, "Insufficient Balance"), "no balance"),
        (Failure(429, "insufficient_quota"), "no balance"),
        (Failure(404, "no model for sk-secret"), "Check the model's name"),
    ],
)
def test_what_waiting_cannot_mend_is_said_at_once(provider, monkeypatch, failure, said):
    monkeypatch.setenv("CUSTOM_API_KEY", "sk-secret")
    provider.script(failure)
    output = ask("Hi")
    assert (output["status"], len(provider.requests)) == ("model_error", 1)
    assert said in answer(output) and "sk-secret" not in str(output)


def test_ollama_and_ark_failures_name_the_fix(provider, monkeypatch):
    provider.script(Failure(404, "not found"))
    monkeypatch.setenv("OLLAMA_BASE_URL", provider.url)
    assert "ollama pull qwen2.5:7b" in answer(ask("Hi", model="qwen2.5:7b"))
    monkeypatch.setenv("ARK_BASE_URL", provider.url)
    monkeypatch.setenv("ARK_API_KEY", "k")
    assert "doubao-seed-2-1-lite" in answer(ask("Hi", model="doubao-1.5-32k"))
    monkeypatch.setenv("OLLAMA_BASE_URL", f"http://127.0.0.1:{free_port()}/v1")
    assert "ollama serve" in answer(ask("Hi", model="qwen2.5:7b"))


def test_a_retired_model_names_its_replacement(monkeypatch):
    class Today(date):
        day_of_month = 14

        @classmethod
        def today(cls):
            return date(2027, 1, cls.day_of_month)

    monkeypatch.setattr(catalog, "date", Today)
    assert catalog.resolve("gpt-4o-mini").id == "openai/gpt-4o-mini"
    Today.day_of_month = 15
    for name, replacement in [
        ("gpt-4o-mini", "gpt-6-luna"),
        ("deepseek:deepseek-reasoner", "deepseek-flash"),
    ]:
        with pytest.raises(ValueError, match=f"retired.*{replacement}"):
            catalog.resolve(name)


def test_the_default_follows_the_keys(monkeypatch):
    monkeypatch.setenv("DEEPSEEK_API_KEY", " ")
    assert catalog.default_model().startswith("embedded/")
    monkeypatch.setenv("ARK_API_KEY", "k")
    assert catalog.resolve(catalog.default_model()).provider.name == "ark"


def test_the_connection_is_closed_on_a_reply_that_runs_on(provider):
    run_on = Reply(action("calculator", **SUM) + "\nObservation: 1" * 500, pause=0.005)
    provider.script(run_on, "Answer: 42")
    assert ask("6*7?", tool_calling="text")["usage"]["estimated"]
    assert provider.hung_up.wait(20)


def test_deep_think_asks_the_reasoner(provider):
    provider.script(
        call("deep_think", task="Prove it."), "<think>Hm.</think>By induction.", "Done."
    )
    assert results(ask("Why?", reasoner_model="custom/sage")) == ["By induction."]
    assert [request["model"] for request in provider.requests][1] == "sage"
    ask("Why?")
    assert "deep_think" not in str(provider.requests[-1])


def test_a_failing_helper_does_not_fail_the_run(provider):
    replies = iter(["Thought: hm", "Answer: Hello."])
    provider.respond = lambda body: Failure(500) if body["model"] == "aide" else next(replies)
    assert answer(ask("Hi", tool_calling="text", helper_model="custom/aide")) == "Hello."
    assert provider.requests[1]["model"] == "aide"
