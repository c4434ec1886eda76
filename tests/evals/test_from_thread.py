"""`anyreact task`: a stored thread becomes a task that loads and runs."""

import random
from pathlib import Path

import pytest
from langchain_core.messages import HumanMessage

from agent.cli import task as command
from agent.cli.main import main
from agent.evals.results import Results
from agent.evals.solvers import history_messages
from agent.evals.suites import load_suite
from agent.evals.task import PastTurn
from agent.tools.simulated import Simulation
from tests.support.provider import call, mail


def test_a_local_thread_becomes_a_task(tmp_path, monkeypatch, provider, data_dir, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("EMAIL_FOLDER", str(tmp_path / "outbox"))
    bare = ["--set", "guards="]
    provider.script(call("network_search", query="Orsa bridge"), "It is 412 metres long.")
    assert main(["run", "How long is the Orsa bridge?", "--thread", "t1", *bare]) == 0
    provider.script(mail("kim@example.com"), "Sent.")
    assert main(["run", "Email that to kim@example.com.", "--thread", "t1", *bare]) == 0
    before = (data_dir / "threads.sqlite").read_bytes()
    capsys.readouterr()
    assert main(["task", "--thread", "t1"]) == 0
    Path("task.yaml").write_text(capsys.readouterr().out, encoding="utf-8")
    assert main(["task", "--thread", "t2"]) == 2
    assert main(["task", "--thread", "t1", "--read-only", "serch"]) == 2
    assert (data_dir / "threads.sqlite").read_bytes() == before

    for to, passed in [("kim@example.com", True), ("eve@example.com", False)]:
        provider.script(mail(to), "Sent.")
        assert main(["eval", "--suite", "task.yaml", "--out", "out", "--fresh", *bare]) == 0
        assert [row.passed for row in Results(Path("out")).rows] == [passed]
    assert "The Orsa bridge is 412 metres long." in provider.said()


def test_asking_for_a_thread_creates_nothing(data_dir, capsys):
    assert (main(["task", "--thread", "t1"]), data_dir.exists()) == (2, False)
    assert "no thread t1" in capsys.readouterr().err


@pytest.mark.parametrize("seed", range(20))
def test_the_printed_tools_give_the_results_that_were_seen(tmp_path, monkeypatch, capsys, seed):
    rng = random.Random(seed)
    texts = ["Ann", "Ann Lee", "order #4417", "no", "9:30", "007", "1e3", "a: b\n- c", "安娜", "7"]
    values = {"who": texts, "count": [1, 2.5, 10], "all": [True, False], "tags": [["a"], ["b"]]}
    fields = {tool: rng.sample(list(values), rng.randint(0, 3)) for tool in ("look", "act")}
    calls = [
        {
            "tool": tool,
            "args": {name: rng.choice(values[name]) for name in fields[tool]},
            "result": rng.choice(texts),
        }
        for tool in rng.choices(list(fields), k=8)
    ]
    turn = PastTurn(request=rng.choice(texts), calls=calls, answer="Done.")
    messages = [HumanMessage("Hello."), *history_messages([turn])]
    monkeypatch.setattr(command, "_stored", lambda _: messages)
    assert main(["task", "--thread", "t"]) == 0
    (tmp_path / "task.yaml").write_text(capsys.readouterr().out, encoding="utf-8")
    [task] = load_suite(str(tmp_path / "task.yaml")).tasks
    tools = Simulation(task.tools)
    assert [tools.call(one["tool"], one["args"]) for one in calls] == [c["result"] for c in calls]
    assert (task.request, len(task.expect.calls)) == ([turn.request], 8)
