"""OpenAI-compatible servers as they really behave. A comment names the public report."""

import json

import pytest

from agent import build_graph
from agent.models.catalog import resolve
from agent.tools import calculator, read_only
from tests.support import rules
from tests.support.asking import answer, ask, results
from tests.support.provider import Failure, Provider, Reply, action, call, delta

SUM = {"query": "6*7"}
IMAGE = {"type": "image", "base64": "iVBORw0KGgo=", "mime_type": "image/png"}


def raw_call(arguments, index=0, **fields):
    function = {"name": "calculator", "arguments": arguments}
    return delta(tool_calls=[{"index": index, "function": function, **fields}])


@pytest.mark.parametrize(
    "rule",
    [
        rules.without("stream_options"),
        rules.without("temperature"),
        rules.kimi,
        rules.gemini,
        rules.mistral,  # mistralai/client-js#69
        rules.lm_studio,  # lmstudio-ai/lmstudio-bug-tracker#261
        rules.gemma,
        rules.no_streaming,
    ],
)
def test_a_quirk_is_learnt_from_one_refusal_and_native_calls_go_on(provider, rule):
    provider.rule = rule
    for _ in range(2):
        provider.script(Reply(calls=[("calculator", SUM)], reasoning="A sum."), "42")
        output = ask("6*7?", guards=[])
        assert (output["status"], results(output)) == ("done", ["6*7 = 42"])
        assert "tools" in provider.requests[-1]
    assert len(provider.refusals) == 1


def test_a_reminder_after_a_result_reaches_mistral(provider):
    provider.rule = rules.mistral
    provider.script(call("network_search", query="Orsa"), "Done.", call("calculator", **SUM), "42")
    assert ask("6*7?", required_tools=["calculator"])["status"] == "done"
    assert "tools" in provider.requests[-1] and "held back" in provider.said()


def test_signatures_go_back_as_they_came(provider):
    signature = {"google": {"thought_signature": "c2ln"}}
    details = [{"type": "reasoning.text", "text": "A "}, {"type": "reasoning.text", "text": "sum."}]
    details[1]["signature"] = "abc"
    pieces = [delta(reasoning_details=[one]) for one in details]
    provider.script([*pieces, raw_call(json.dumps(SUM), id="a", extra_content=signature)], "42")
    ask("6*7?")
    sent = provider.requests[1]["messages"][2]
    assert sent["tool_calls"][0]["extra_content"] == signature
    assert sent["reasoning_details"] == [details[1] | {"text": "A sum."}]


@pytest.mark.parametrize(
    "events",
    [
        [raw_call('{"query": "6*7"}', 0, id="same"), raw_call('{"query": "1+1"}', 1, id="same")],
        [raw_call('{"query": "6*7"}', 0, id="same"), raw_call('{"query": "1+1"}', 0, id="same")],
        [raw_call(SUM, 0, id="a"), raw_call({"query": "1+1"}, 1, id="b")],
        [raw_call(SUM, 0), raw_call({"query": "1+1"}, 1, id="")],  # iOfficeAI/aionrs#99
    ],
)
def test_each_call_is_shown_its_own_result(provider, events):
    provider.script(events, "Done.")
    ask("Two sums.")
    sent = provider.requests[1]["messages"]
    ids = [one["id"] for one in sent[2]["tool_calls"]]
    assert all(ids) and len(set(ids)) == 2
    shown = {m["tool_call_id"]: m["content"] for m in sent[3:]}
    assert [shown[one] for one in ids] == ["6*7 = 42", "1+1 = 2"]


def test_a_call_without_a_name_is_corrected_and_never_stored(provider):
    # earendil-works/pi#4854
    nameless = delta(tool_calls=[{"index": 0, "id": "", "function": {"arguments": "{}"}}])
    provider.script([nameless], call("calculator", **SUM), "42")
    assert results(ask("6*7?")) == ["6*7 = 42"] and not provider.refusals


def test_an_empty_turn_in_the_history_is_not_sent(provider):
    # router-for-me/CLIProxyAPI#4304
    build_graph().invoke({"messages": [("user", "Hi"), ("assistant", ""), ("user", "Well?")]})
    assert [m["role"] for m in provider.requests[0]["messages"]] == ["system", "user"]


def test_content_in_parts_and_a_reply_that_is_not_streamed(provider):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    provider.script([delta(content=[thought]), delta(content=[{"type": "text", "text": "Hi."}])])
    last = ask("Hi")["messages"][-1]
    assert (last.text, last.additional_kwargs["reasoning_content"]) == ("Hi.", "Hm.")
    provider.script({"choices": [{"message": {"content": "Whole."}, "finish_reason": "stop"}]})
    assert answer(ask("Hi")) == "Whole."


@pytest.mark.parametrize(
    "overflow",
    [
        [{"error": {"message": "This model's maximum context length is 2048 tokens"}}],
        Failure(400, "<400> InternalError.Algo.InvalidParameter: Range of input length should be"),
        Failure(400, "The input token count (9000) exceeds the maximum number of tokens allowed"),
    ],
)
def test_an_overflow_in_any_words_shrinks_the_thread(provider, overflow):
    provider.respond = lambda body: overflow if len(str(body["messages"])) > 30_000 else "Fits."
    earlier = [("user", "word " * 1000), ("assistant", "Yes.")] * 7
    output = build_graph().invoke({"messages": [*earlier, "Hi"]})
    assert (answer(output), len(provider.requests)) == ("Fits.", 2)


def test_dashscopes_limit_for_a_minute_is_waited_out(provider, monkeypatch):
    monkeypatch.setenv("DASHSCOPE_BASE_URL", provider.url)
    monkeypatch.setenv("DASHSCOPE_API_KEY", "key")
    provider.script(Failure(429, "insufficient_quota: You exceeded your current quota"), "Hi.")
    assert answer(ask("Hi", model="dashscope/qwen-plus")) == "Hi."


def test_one_unrelated_refusal_leaves_native_calls_on(provider):
    provider.script(Failure(400, "The prompt was flagged."), "Answer: Hi.")
    assert [answer(ask("Hi")) for _ in range(2)] == ["Hi.", "Hi."]
    assert ["tools" in request for request in provider.requests] == [True, False, True]


@pytest.mark.parametrize("is_blind", [True, False])
def test_a_server_that_drops_the_tools_is_noticed(provider, is_blind):
    def count(body):
        return len(json.dumps([body["messages"], not is_blind and body.get("tools")])) // 4

    def respond(body):
        if "tools" in body:
            return "I cannot work that out."
        return "Answer: 42" if "6*7 = 42" in str(body) else action("calculator", **SUM)

    provider.count_prompt, provider.respond = count, respond
    assert answer(ask("6*7?")) == ("42" if is_blind else "I cannot work that out.")
    assert len(provider.requests) == (3 if is_blind else 1)


def test_llama_cpp_is_asked_for_its_context_size_and_template(provider):
    provider.listing = {"meta": {"n_params": 8_000_000_000}}
    provider.pages["/props"] = {
        "default_generation_settings": {"n_ctx": 6144},
        "chat_template_caps": {"supports_tools": False},
    }
    provider.script("Answer: Hi.")
    ask("Hi", model="custom/tiny-1b")
    spec = resolve("custom/tiny-1b")
    assert (spec.context, spec.small, "tools" in provider.requests[0]) == (6144, False, False)


def test_ollama_is_asked_and_loads_the_model_to_know_its_context(provider, monkeypatch):
    monkeypatch.setenv("OLLAMA_BASE_URL", provider.url)
    provider.listing = {"model_info": {"general.parameter_count": 3_212_749_888}}
    loaded = [{"name": "llama3.2:latest", "context_length": 32768}]
    provider.pages["/api/generate"] = {"done": True}
    provider.pages["/api/ps"] = lambda: {"models": loaded * ("/api/generate" in provider.paths)}
    ask("Hi", model="ollama/llama3.2", guards=[])
    assert (resolve("ollama/llama3.2").context, resolve("ollama/llama3.2").small) == (32768, True)


@pytest.mark.parametrize(
    ("name", "is_small"),
    [("qwen-turbo-1m", False), ("claude-sonnet-4-5[1m]", False), ("gemma3n:e2b", True)],
)
def test_a_context_in_a_name_is_no_size(name, is_small):
    assert resolve(f"custom/{name}").small == is_small


@pytest.mark.parametrize("route", ["", "/chat/completions"])
def test_an_azure_deployments_url_is_used_whole(provider, monkeypatch, route):
    base = f"http://127.0.0.1:{provider.port}/openai/deployments/prod"
    monkeypatch.setenv("CUSTOM_BASE_URL", f"{base}{route}?api-version=2024-10-21")
    assert ask("Hi")["status"] == "done"
    assert provider.paths[-1] == "/openai/deployments/prod/chat/completions?api-version=2024-10-21"


def test_each_named_server_has_its_own_key_context_prices_and_fields(provider, monkeypatch):
    with Provider(key="key-of-work") as work, Provider(key="none") as lab:
        for name, value in {
            "ANYREACT_SERVERS": "work, lab",
            "WORK_BASE_URL": work.url,
            "WORK_API_KEY": "key-of-work",
            "WORK_CONTEXT_TOKENS": "9000",
            "WORK_PRICES": "1, 0.1, 2",
            "WORK_EXTRA_BODY": '{"top_k": 7}',
            "LAB_BASE_URL": lab.url,
        }.items():
            monkeypatch.setenv(name, value)
        assert {ask("Hi", model=name)["status"] for name in ("work/big", "lab/big")} == {"done"}
    assert (work.requests[0]["top_k"], "top_k" in lab.requests[0]) == (7, False)
    assert (resolve("work/big").context, resolve("work/big").price) == (9000, (1, 0.1, 2))
    assert (resolve("lab/big").context, resolve("lab/big").price) == (32_000, None)


@pytest.mark.parametrize("mode", ["native", "text"])
@pytest.mark.parametrize("rule", [None, rules.no_images])
def test_an_image_reaches_the_model_as_an_image_or_is_named(provider, mode, rule):
    @read_only
    def photo() -> list:
        """Takes a photo."""
        return [{"type": "text", "text": "The yard."}, IMAGE]

    provider.rule = rule
    provider.script(call("photo") if mode == "native" else action("photo"), "Answer: A yard.")
    graph = build_graph([photo, calculator])
    assert (
        answer(graph.invoke({"messages": ["Look."]}, context={"tool_calling": mode})) == "A yard."
    )
    last = provider.requests[-1]["messages"][-1]["content"]
    assert "left out" in last if rule else last[-1]["image_url"]["url"].startswith("data:image/png")
