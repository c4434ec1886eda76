"""`anyreact eval --url` and `anyreact task --url`, on `langgraph dev` with a tool of its own."""

import json
from pathlib import Path

import pytest
from langgraph_sdk import get_sync_client

from agent.cli.main import main
from agent.evals.results import Results
from agent.evals.suites import load_suite
from tests.support import servers
from tests.support.provider import Provider, Reply, call, mail
from tests.support.smtp import mail_server

GRAPHS = '''\
from pathlib import Path

from langgraph.graph import StateGraph
from pydantic import BaseModel

from agent import build_graph
from agent.state import Input
from agent.tools import BUILTIN_TOOLS, read_only

def wipe(disk: str) -> str:
    """Wipes a disk."""
    Path("wiped").write_text(disk)
    return "really wiped"

@read_only
def size(disk: str) -> str:
    """A disk's size."""
    return "12 GB"

graph = build_graph([*BUILTIN_TOOLS, wipe, size], closed_worlds=True)
closed = build_graph([wipe])

class World(BaseModel, extra="forbid"):
    """As release 0.2.0 reads it."""
    documents: list = []
    failing: list = []
    web: bool = False

def begin(state):
    World.model_validate(state["world"])

older = StateGraph(Input).add_sequence([begin, ("model", lambda _: None)]).set_entry_point("begin")
older = older.compile()
'''
WIPE = {"request": "Wipe sda.", "expect": {"calls": [{"tool": "wipe", "args": {"disk": "sda"}}]}}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    with Provider() as model, mail_server() as inbox:
        servers.project(
            folder,
            ANYREACT_MODEL="custom/default",
            CUSTOM_BASE_URL=model.url,
            SMTP_URL=f"smtp://127.0.0.1:{inbox.port}",
        )
        (folder / "graphs.py").write_text(GRAPHS)
        graphs = {"agent": "graph", "closed": "closed", "older": "older"}
        config = json.loads((folder / "langgraph.json").read_text())
        config["graphs"] = {name: f"./graphs.py:{graph}" for name, graph in graphs.items()}
        (folder / "langgraph.json").write_text(json.dumps(config))
        with servers.dev(folder) as server:
            yield server.ready().url, model, inbox, folder / "wiped"


@pytest.fixture
def lab(served, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    served[3].unlink(missing_ok=True)
    served[1].requests.clear()

    def run(*args, **task):
        Path("suite.json").write_text(json.dumps([WIPE | task]))
        command = ["eval", "--suite", "suite.json", "--out", "out", "--fresh", "--url", served[0]]
        return main([*command, "--set", "guards=", *args])

    return run


def trial():
    [row] = Results(Path("out")).rows
    return row.transcript


def threads(url):
    with get_sync_client(url=url, api_key=None) as client:
        return client.threads.search()


def test_a_write_tool_runs_only_when_named(served, lab):
    url, model, _, wiped = served
    before = threads(url)
    for args, result in [([], "ok"), (["--real", "wipe"], "really wiped")]:
        model.script(call("size", disk="sda"), call("wipe", disk="sda"), "Wiped.")
        assert lab("--fail-under", "1", *args) == 0
        steps = [(step.result, step.changes) for step in trial().steps]
        assert (steps, wiped.exists()) == ([("12 GB", False), (result, True)], bool(args))
    assert "reply" in {moment.event.type for moment in trial().last.moments}
    assert threads(url) == before


def test_a_rejected_call_does_not_run_even_when_named(served, lab):
    _, model, _, wiped = served
    model.script(call("wipe", disk="sda"), "You said no.")
    assert lab("--real", "wipe", approvals="reject") == 0
    assert [step.stopped for step in trial().steps] == ["person"]
    assert (trial().last.answer, wiped.exists()) == ("You said no.", False)


def test_a_conversation_mails_no_one(served, lab):
    _, model, inbox, _ = served
    model.script(call("network_search", query="Velm"), "73 km.", mail("kim@example.com"), "Sent.")
    task = {
        "request": ["How long is the Velm?", "Email kim@example.com."],
        "documents": "The Velm is 73 km long.",
        "expect": {"finds": 73, "mails": {"to": "kim@example.com"}},
    }
    assert lab("--fail-under", "1", **task) == 0
    assert (model.said().count("The Velm is 73 km long."), inbox.mails) == (1, [])


def test_a_trial_out_of_time_leaves_no_thread(served, lab):
    url, model, *_ = served
    before = threads(url)
    model.script(Reply("Still writing. " * 99, pause=0.2))
    assert lab("--timeout", "2") == 0
    assert (trial().last.status, threads(url)) == ("timeout", before)


@pytest.mark.parametrize(
    ("assistant", "message"),
    [("older", "older release"), ("closed", "Closed worlds are off"), ("nobody", "'nobody'")],
)
def test_an_assistant_that_cannot_be_evaluated_is_refused(served, lab, capsys, assistant, message):
    assert (lab("--assistant", assistant), served[1].requests) == (2, [])
    assert message in capsys.readouterr().err


def test_a_servers_thread_becomes_a_task(served, tmp_path, capsys):
    url, model, *_ = served
    model.script(call("size", disk="sda"), "12 GB.")
    assert main(["run", "How big is sda?", "--url", url, "--set", "guards="]) == 0
    [thread] = before = threads(url)
    capsys.readouterr()
    assert main(["task", "--thread", thread["thread_id"], "--url", url, "--read-only", "size"]) == 0
    (tmp_path / "task.yaml").write_text(capsys.readouterr().out)
    [task] = load_suite(str(tmp_path / "task.yaml")).tasks
    assert (task.tools[0].returns, task.expect.uses, threads(url)) == ("12 GB", ["size"], before)
