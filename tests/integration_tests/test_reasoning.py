import pytest

from agent import build_graph
from tests.support import rules
from tests.support.asking import ask, results
from tests.support.desk import Desk
from tests.support.provider import Provider, Reply, action, call


@pytest.fixture
def serving(monkeypatch):
    with Provider() as server:
        for name in ["DEEPSEEK", "OPENAI", "ARK", "OPENROUTER", "DASHSCOPE", "OLLAMA", "CUSTOM"]:
            monkeypatch.setenv(f"{name}_BASE_URL", server.url)
            monkeypatch.setenv(f"{name}_API_KEY", "key")
        server.script("Answer: Hello.")
        yield server


ON = {"type": "enabled"}


@pytest.mark.parametrize(
    ("model", "level", "fields"),
    [
        ("deepseek-flash", "off", {"thinking": {"type": "disabled"}}),
        ("deepseek-flash-fast", "low", {"thinking": ON, "reasoning_effort": "low"}),
        ("deepseek-flash", "medium", {"thinking": ON, "reasoning_effort": "high"}),
        ("gpt-6-luna", "off", {"reasoning_effort": "none"}),
        ("gpt-6-luna", "high", {"reasoning_effort": "high"}),
        ("openai/gpt-6.2-sol", "off", {"reasoning_effort": "low"}),
        ("doubao-seed-2-1-lite", "medium", {"thinking": ON, "reasoning_effort": "medium"}),
        ("openrouter/a/b", "off", {"reasoning": {"effort": "none"}}),
        ("dashscope/qwen-plus", "off", {"enable_thinking": False}),
        ("dashscope/qwen-plus", "low", {"enable_thinking": True, "thinking_budget": 1024}),
        ("ollama/qwen3:14b", "off", {"reasoning_effort": "none"}),
        ("custom/any", "off", {"chat_template_kwargs": {"enable_thinking": False}}),
    ],
)
def test_each_provider_is_told_in_its_own_fields(serving, model, level, fields):
    is_openai = "gpt" in model
    serving.rule = rules.openai if is_openai else rules.deepseek if "deepseek" in model else None
    assert ask("Hi", model=model, reasoning=level, max_tokens=77)["status"] == "done"
    limit = {"max_completion_tokens" if is_openai else "max_tokens": 77}
    assert not serving.refusals
    for request in serving.requests:
        assert {key: request.get(key) for key in fields | limit} == fields | limit


def test_a_model_whose_tools_exclude_reasoning_gets_both_in_text(serving):
    serving.rule = rules.openai
    serving.script(action("calculator", query="6*7"), "Answer: 42")
    assert results(ask("6*7?", model="gpt-6-luna", reasoning="high", guards=[])) == ["6*7 = 42"]
    serving.script(call("calculator", query="6*7"), "42")
    assert results(ask("6*7?", model="gpt-6-luna", guards=[])) == ["6*7 = 42"]
    assert "tools" in serving.requests[-1] and not serving.refusals


def test_a_small_local_model_thinks_only_when_asked_and_then_has_room(serving):
    ask("Hi", model="ollama/qwen3:1.7b", guards=[])
    ask("Hi", model="ollama/qwen3:1.7b", guards=[], reasoning="low")
    sent = [(r["reasoning_effort"], r["max_tokens"]) for r in serving.requests]
    assert sent == [("none", 512), ("low", 4096)]


def test_a_model_that_cannot_reason_is_refused_before_any_call(serving):
    with pytest.raises(ValueError, match="does not reason"):
        ask("Hi", model="openai/gpt-4.1", reasoning="high")
    assert not serving.requests
    ask("Hi", model="openai/gpt-4.1", reasoning="off")
    assert "reasoning_effort" not in serving.requests[0]


def test_reasoning_gets_its_share_of_the_tokens_where_a_server_gives_one_total(serving):
    serving.script(Reply("Hello.", reasoning="They greet me, so I do. "))
    usage = ask("Hi", model="custom/any", guards=[], tool_calling="native")["usage"]
    assert (usage["output_tokens"], usage["reasoning_tokens"]) == (10, 8)


def on_llama_cpp(provider):
    provider.listing = {"meta": {"n_params": 3_000_000_000}}
    provider.pages["/props"] = {"default_generation_settings": {"n_ctx": 32768}}


@pytest.mark.parametrize(
    ("settings", "budget", "limit"),
    [
        ({}, None, 512),
        ({"reasoning": "low"}, 1024, 4096),
        ({"reasoning": "medium"}, 4096, 4608),
        ({"reasoning": "high", "max_tokens": 2000}, 1488, 2000),
        ({"reasoning": "low", "max_tokens": 300}, 150, 300),
    ],
)
def test_llama_cpp_ends_the_thinking_while_there_is_room_for_a_step(
    serving, settings, budget, limit
):
    on_llama_cpp(serving)
    ask("Hi", model="custom/any", guards=[], **settings)
    sent = serving.requests[0]
    assert (sent.get("reasoning_budget_tokens"), sent["max_tokens"]) == (budget, limit)


def test_a_side_question_gets_less_thought_than_a_step(serving):
    on_llama_cpp(serving)
    ask("Hi", model="custom/any", reasoning="low")
    budgets = [request["reasoning_budget_tokens"] for request in serving.requests]
    assert (budgets[0], budgets[-1]) == (128, 1024)


def test_another_server_is_sent_no_budget(serving):
    ask("Hi", model="custom/any", guards=[], reasoning="low")
    assert "reasoning_budget_tokens" not in serving.requests[0]


def test_a_reasoner_is_offered_beside_a_users_own_tools(serving):
    serving.script(call("deep_think", task="Prove it."), "By induction.", "Done.")
    settings = {"model": "custom/any", "reasoner_model": "custom/sage", "guards": []}
    output = build_graph(Desk().tools()).invoke({"messages": ["Why?"]}, context=settings)
    assert results(output) == ["By induction."]
