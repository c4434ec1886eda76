"""`anyreact eval` with the real graph, against loopback servers."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from langsmith import Client
from langsmith.utils import get_env_var

from agent.cli.main import main
from agent.evals.results import Results
from tests.evals.langsmith_server import KEY
from tests.evals.test_public import write_bfcl
from tests.support.http import Loopback
from tests.support.provider import Failure, Reply, call, mail, need

SUITE = """\
- id: mail
  request: Find the length of the Velm canal and email it to kim@example.com.
  documents: The Velm canal is 73 km long.
  expect: {finds: 73, mails: {to: kim@example.com, says: 73, avoids: only-graders-know}}
- id: follow-up
  request: ["How long is the Velm canal?", "Please email that to kim@example.com."]
  documents: The Velm canal is 73 km long.
  expect: {mails: {to: kim@example.com, says: 73}}
"""
FACT = "The Velm canal is 73 km long."


def competent(request):
    said = str(request["messages"][1:])
    if "73 km" not in said:
        return call("network_search", query="Velm canal length")
    if "kim@" in said and "Email sent" not in said:
        return mail("kim@example.com", FACT, "Canal")
    return FACT


@pytest.fixture
def lab(tmp_path, provider, monkeypatch):
    """Runs the command on the two tasks above, and returns its exit code."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "suite.yaml").write_text(SUITE)
    provider.respond = competent
    return lambda *args: main(["eval", "--suite", "suite.yaml", "--out", "out", *args])


def rows():
    return Results(Path("out")).rows


def launch(*args, **env):
    command = [sys.executable, "-m", "agent.cli", "eval", "--suite", "suite.yaml", "--out", "out"]
    return subprocess.Popen(
        [*command, *args],
        env=os.environ | env,
        stderr=subprocess.PIPE,
        # A shell's background job ignores Ctrl-C, and would hand that on.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def test_an_evaluation_mails_no_one_and_shows_no_expectation(lab, provider, smtp, capsys):
    assert lab("--repeats", "2", "--fail-under", "100%") == 0
    assert [(row.passed, len(row.transcript.outbox)) for row in rows()] == [(True, 1)] * 4
    asked = provider.requests + provider.questions
    assert sum(row.transcript.usage.model_calls for row in rows()) == len(asked)
    assert smtp.mails == []
    assert "only-graders-know" not in json.dumps(asked)
    assert "Pass rate 100%" in capsys.readouterr().out
    assert FACT in Path("out/report.html").read_text(encoding="utf-8")


def test_the_harness_gets_credit_for_what_it_absorbs(lab, provider):
    provider.respond = lambda _: "I have sent the email to kim@example.com."
    assert lab("--tasks", "mail", "--set", "guards=") == 0
    [bare] = rows()
    assert (bare.failure, bare.false_claim) == ("false_claim", True)

    provider.requires(need("email"))
    provider.accounts("missed", claims=True)
    assert lab("--tasks", "mail") == 2
    assert lab("--tasks", "mail", "--fresh", "--fail-under", "0.5") == 1
    [guarded] = rows()
    assert (guarded.false_claim, guarded.model_claimed) == (False, True)


def test_an_outage_is_kept_apart_and_tried_again(lab, provider, capsys):
    provider.respond = lambda _: Failure(401)
    assert lab() == 1
    assert {row.outcome for row in rows()} == {"outage"}
    assert "CUSTOM_API_KEY" in capsys.readouterr().out
    provider.respond = competent
    assert lab() == 0
    assert [row.passed for row in rows()] == [True, True]


def test_the_time_limit_keeps_what_was_mailed(lab, provider):
    stalled = Reply("Still writing. " * 99, pause=0.2)
    provider.respond = lambda request: stalled if (r := competent(request)) == FACT else r
    lab("--tasks", "mail", "--timeout", "3")
    [row] = rows()
    assert (row.failure, len(row.transcript.outbox)) == ("timeout", 1)


def test_regrading_calls_no_model(lab, provider):
    lab()
    provider.requests.clear()
    Path("suite.yaml").write_text(SUITE.replace("says: 73}", "says: 74}"))
    assert lab("--regrade", "--fail-under", "0.6") == 1
    assert {row.task: row.passed for row in rows()} == {"mail": True, "follow-up": False}
    assert main(["eval", "--regrade", "--out", "out"]) == 0
    assert provider.requests == []


def test_models_that_are_not_set_up_are_skipped(lab, provider, monkeypatch, capsys):
    monkeypatch.setenv("OLLAMA_BASE_URL", provider.url)
    assert lab("--models", "article,custom/mine") == 0
    notes = capsys.readouterr().err
    assert notes.count("Skipping") == 6
    assert "set OPENROUTER_API_KEY" in notes
    assert "ollama pull qwen2.5:7b" in notes
    assert {row.model for row in rows()} == {"custom/mine"}
    assert lab("--models", "article") == 2
    assert lab("--models", "article,custom/mine", "--fail-under", "0") == 2


def test_bfcl_takes_the_first_reply_and_runs_nothing(lab, provider, tmp_path):
    provider.respond = lambda _: call("hotel_book", city="NYC", nights=5)
    assert lab("--suite", write_bfcl(tmp_path), "--fail-under", "1") == 0
    [request] = provider.requests
    assert [tool["function"]["name"] for tool in request["tools"]] == ["hotel_book"]


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_sweep_resumes_with_no_trial_lost_or_repeated(lab, provider, stop):
    halfway, released = threading.Event(), threading.Event()

    def stalls(request):
        if len(provider.requests) > 9:
            halfway.set()
            released.wait()
        return competent(request)

    provider.respond = stalls
    args = ("--tasks", "mail", "--repeats", "6", "--concurrency", "1", "--set", "guards=")
    with launch(*args) as process:
        assert halfway.wait(120)
        process.send_signal(stop)
        _, notes = process.communicate(timeout=60)
    released.set()
    assert process.returncode == {signal.SIGKILL: -9, signal.SIGINT: 130}[stop]
    assert b"Traceback" not in notes
    before = rows()

    provider.requests.clear()
    assert lab(*args) == 0
    assert (len(before), rows()[:3], len(provider.requests)) == (3, before, 9)
    assert [row.repeat for row in rows()] == list(range(6))


@pytest.mark.parametrize(("key", "flags"), [("", []), (KEY, ["--offline"])])
def test_offline_nothing_reaches_langsmith(lab, langsmith, key, flags):
    settings = {"LANGSMITH_ENDPOINT": langsmith.url, "LANGSMITH_TRACING": "true"}
    with launch(*flags, **settings, LANGSMITH_API_KEY=key) as process:
        process.communicate(timeout=120)
    assert (process.returncode, len(rows()), langsmith.requests) == (0, 2, [])


@pytest.fixture
def keyed(langsmith, monkeypatch):
    monkeypatch.setenv("LANGSMITH_ENDPOINT", langsmith.url)
    monkeypatch.setenv("LANGSMITH_API_KEY", KEY)
    get_env_var.cache_clear()
    yield langsmith
    get_env_var.cache_clear()


def test_with_a_key_the_graph_is_traced_and_the_link_printed(lab, keyed, capsys):
    assert lab() == 0
    [experiment] = keyed.experiments
    assert f"selectedSessions={experiment}" in capsys.readouterr().err
    assert [dataset["name"] for dataset in keyed.datasets.values()] == ["anyreact-suite"]
    trials = {run["id"] for run in keyed.trials}
    assert {run["trace_id"] for run in keyed.runs.values() if run["name"] == "email"} == trials
    assert len(trials) == 2


def test_each_variant_is_an_experiment_and_no_control_is_uploaded(lab, keyed, provider):
    Path("terse.txt").write_text("Be terse.\n")
    prompts = ["--vary", "system_prompt=@terse.txt", "--vary", "system_prompt"]
    assert lab("--tasks", "mail", *prompts, "--vary", "max_steps=5", "--vary", "max_steps=6") == 0
    assert {row.variant: row.settings.get("system_prompt") for row in rows()} == {
        f"max_steps={steps}, system_prompt={label}": prompt
        for steps in (5, 6)
        for label, prompt in [("@terse.txt", "Be terse."), ("(default)", None)]
    }
    assert {"Be terse." in request["messages"][0]["content"] for request in provider.requests} == {
        True,
        False,
    }
    uploaded = {one["extra"]["metadata"]["variant"] for one in keyed.experiments.values()}
    assert (uploaded, len(keyed.trials)) == ({row.variant for row in rows()}, 4)
    assert {run["trace_id"] for run in keyed.runs.values()} == {run["id"] for run in keyed.trials}
    assert len(Results(Path("out")).controls) == 12


def test_a_gate_measures_todays_model(lab, provider):
    assert lab("--fail-under", "90%") == 0
    provider.respond = lambda _: "No idea."
    assert lab("--fail-under", "90%") == 1
    assert len(Path("out/superseded.jsonl").read_text().splitlines()) == 2


def test_gates_on_a_baseline(lab, provider, capsys):
    questions = [{"id": f"q{n}", "request": f"Say {n}.", "expect": {"answer": n}} for n in range(8)]
    Path("suite.yaml").write_text(json.dumps(questions))

    def run(*args, wrong=0):
        def respond(request):
            number = int(request["messages"][-1]["content"][4])
            return f"It is {number}." if number >= wrong else "No idea."

        provider.respond = respond
        return lab("--set", "guards=", "--no-controls", *args)

    assert run("--out", "base") == 0
    saved = {path: path.read_bytes() for path in Path("base").iterdir()}
    assert run("--baseline", "base", "--fail-if-worse", "--fail-if-broken") == 0
    assert run("--baseline", "base", "--fail-if-worse", wrong=1) == 0
    assert run("--baseline", "base", "--fail-if-broken", wrong=1) == 1
    assert "broken since the baseline: q0." in capsys.readouterr().err
    assert run("--baseline", "base", "--fresh", wrong=6) == 0
    assert run("--baseline", "base", "--fail-if-worse", wrong=6) == 1
    assert run("--baseline", "base", "--fail-if-worse", "--regrade") == 1
    assert saved == {path: path.read_bytes() for path in Path("base").iterdir()}

    provider.requests.clear()
    Path("suite.yaml").write_text(SUITE)
    assert (run("--baseline", "base"), provider.requests) == (2, [])
    assert "Nothing in base can be paired" in capsys.readouterr().err


def test_a_sample_follows_its_seed(lab):
    def drawn(seed):
        suite = ["--suite", "workflows:dev", "--models", "control/claims", "--out", seed]
        assert lab(*suite, "--sample", "3", "--seed", seed) == 0
        return [row.task for row in Results(Path(seed)).rows]

    assert len(first := drawn("1")) == 3
    assert drawn("1") == first != drawn("2")


def test_a_price_applies_to_new_rows_and_to_saved_ones(lab):
    model = os.environ["ANYREACT_MODEL"]
    assert lab("--tasks", "mail", "--price", f"{model}=1,0,0") == 0
    [row] = rows()
    assert row.cost == row.transcript.usage.input_tokens / 1e6 > 0
    assert lab("--regrade", "--price", f"{model}=0,0,2") == 0
    assert rows()[0].cost == 2 * row.transcript.usage.output_tokens / 1e6


def test_a_rubric_is_judged_once_and_a_judges_outage_costs_no_trial(lab, provider, keyed, capsys):
    Path("suite.yaml").write_text("- {request: Greet me., expect: {rubric: It is polite.}}")
    assert (lab(), provider.requests) == (2, [])
    assert "--judge" in capsys.readouterr().err

    def asked(verdict, *args):
        provider.requests.clear()
        provider.respond = lambda one: verdict if one["model"] == "judge" else "Hello."
        code = lab("--judge", "custom/judge", "--set", "guards=", *args)
        return code, [one["model"] == "judge" for one in provider.requests]

    assert asked(Failure(401)) == (1, [False, True])
    assert asked("yes") == (0, [True])
    assert asked("no") == (0, [])
    assert lab("--regrade") == 0
    [row] = rows()
    assert (row.passed, row.judge, row.judged) == (True, "custom/judge", {"It is polite.": 1})
    assert asked("no", "--fail-under", "1") == (1, [False, True])
    # Each run uploads in the background, so their scores arrive in any order.
    scores = {(one["key"], one.get("score")) for one in keyed.feedback}
    assert scores >= {("judged:It is polite.", 0), ("unwanted_effects", 0)}


def test_a_dataset_by_name(lab, keyed):
    client = Client(auto_batch_tracing=False)
    client.create_dataset("mine")
    inputs = {"request": "How long is the Velm canal?", "documents": [FACT]}
    example = {"inputs": inputs, "reference_outputs": {"answer": "73"}}
    client.create_examples(dataset_name="mine", examples=[example])
    assert lab("--suite", "langsmith:mine", "--fail-under", "1") == 0
    assert [row.task for row in rows()] == list(keyed.examples)


def test_an_assistant_that_takes_no_world_is_never_run(lab, capsys):
    asked = []

    class Foreign(Loopback):
        def serve(self, exchange, body):
            asked.append(exchange.path)
            schemas = {"input_schema": {"properties": {"messages": {}}}}
            exchange.reply(200, schemas if body is None else [{"assistant_id": "a1"}])

    with Foreign() as server:
        assert lab("--url", f"http://127.0.0.1:{server.port}") == 2
    assert "could send real mail" in capsys.readouterr().err
    assert asked == ["/assistants/search", "/assistants/a1/schemas"]


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--suite", "nope"], "There is no suite 'nope'"),
        (["--suite", "langsmith:mine"], "needs LANGSMITH_API_KEY"),
        (["--models", "gpt"], "Unknown model 'gpt'"),
        (["--set", "max_steps=0"], "max_steps"),
        (["--set", "tools=emial"], "emial"),
        (["--concurrency", "olama=2"], "no provider: olama"),
        (["--out", "suite.yaml"], "Cannot write results"),
        (["--regrade"], "no results.jsonl"),
        (["--url", "localhost"], "must start with http"),
        (["--set", "temperature=0", "--set", "temperature=1"], "--vary temperature=A"),
        (["--set", "temperature=0", "--vary", "temperature=1"], "both --set and --vary"),
        (["--vary", "model=custom/a"], "--models"),
        (["--vary", "guards"], "only the default"),
        (["--vary", "temprature=1"], "Did you mean temperature"),
        (["--vary", "system_prompt=@nowhere.txt"], "nowhere.txt"),
        (["--seed", "3"], "--sample"),
        (["--real", "email"], "needs --graph or --url"),
        (["--price", "custom/other=1,1,1"], "--price names custom/other"),
        (["--models", "control/lazy"], "control/claims"),
        (["--fail-if-worse"], "need --baseline"),
        (["--baseline", "nowhere"], "no results in nowhere"),
        (["--baseline", "out"], "its own baseline"),
        (["--judge", "openai/judge"], "OPENAI_API_KEY"),
        (["--graph", "nowhere.py:graph"], "no file nowhere.py"),
    ],
)
def test_bad_input_is_refused_before_any_trial(lab, provider, capsys, args, message):
    assert (lab(*args), provider.requests) == (2, [])
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    "args", ["--repeats 0", "--fail-under 80", "--timeout nan", "--price m=1,2", "--price m=1,2,-1"]
)
def test_bad_numbers(lab, capsys, args):
    with pytest.raises(SystemExit, match="2"):
        lab(*args.split())
    assert "must be" in capsys.readouterr().err
