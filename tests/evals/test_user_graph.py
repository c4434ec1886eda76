"""`anyreact eval --graph`, on real graphs whose tools leave a file behind if they run."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest

from agent.cli.main import main
from agent.evals.loading import load
from agent.evals.results import Results
from tests.support.provider import call, mail

ROOT = Path(__file__).parents[2]
GRAPHS = '''\
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, dynamic_prompt
from langchain.agents.structured_output import ToolStrategy
from langchain.tools import ToolRuntime, tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore
from langgraph.types import interrupt

from agent import build_graph
from agent.tools import read_only

model = ChatOpenAI(model="m", base_url=os.environ["CUSTOM_BASE_URL"], api_key="k", streaming=True,
                   stream_usage=True, max_retries=0)

@tool
def wipe(disk: str, runtime: ToolRuntime = None) -> str:
    """Wipes a disk."""
    Path("wiped").write_text(disk)
    if runtime:
        runtime.store.put(("disks",), disk, {})
    return "really wiped"

@read_only
def size(disk: str) -> str:
    """A disk's size."""
    return "12 GB"

@dataclass
class Tone:
    tone: str = "plain"

@dynamic_prompt
def toned(request):
    return f"Be {request.runtime.context.tone}."

def in_a_thread(state):
    with ThreadPoolExecutor() as pool:
        return {"messages": [("ai", pool.submit(wipe.invoke, {"disk": "sda"}).result())]}

def only(node):
    return StateGraph(MessagesState).add_node("only", node).set_entry_point("only").compile()

def asking(mode):
    review = HumanInTheLoopMiddleware({"wipe": True}, interrupt_mode=mode)
    return create_agent(model, [wipe], middleware=[review])

saver, store, tools = InMemorySaver(), InMemoryStore(), [wipe, size]
theirs = create_agent(model, tools, checkpointer=saver, store=store)
ours = build_graph(tools, checkpointer=saver, store=store)
factory = lambda tools: create_agent(model, tools)
batched, per_call = asking("batched"), asking("per_call")
with_context = create_agent(model, [], middleware=[toned], context_schema=Tone)
structured = create_agent(model, [], response_format=ToolStrategy(Tone))
threaded, nested = only(in_a_thread), only(build_graph())
curious = only(lambda state: interrupt("Your name?"))
uncompiled = StateGraph(MessagesState)
'''
WIPE = {"request": "Wipe sda.", "expect": {"calls": [{"tool": "wipe", "args": {"disk": "sda"}}]}}


@pytest.fixture
def lab(tmp_path, provider, monkeypatch):
    """Runs one task on one of the graphs above, and returns the exit code."""
    monkeypatch.chdir(tmp_path)
    Path("graphs.py").write_text(GRAPHS)

    def run(graph, *args, **task):
        Path("suite.json").write_text(json.dumps([WIPE | task]))
        bare = ["--set", "guards="] if graph == "ours" else []
        command = ["eval", "--suite", "suite.json", "--out", "out", "--graph", f"graphs.py:{graph}"]
        return main([*command, *bare, *args])

    return run


def only_row():
    [row] = Results(Path("out")).rows
    return row


@pytest.mark.parametrize("graph", ["theirs", "ours"])
def test_only_a_read_only_tool_runs(lab, provider, capsys, graph):
    provider.script(call("size", disk="sda"), call("wipe", disk="sda"), "Wiped.")
    assert lab(graph, "--fail-under", "1") == 0
    trial = only_row().transcript
    steps = [(step.result, step.changes, step.stubbed) for step in trial.steps]
    assert steps == [("12 GB", False, False), ("ok", True, True)]
    assert (trial.usage.model_calls, trial.usage.output_tokens) == (3, 30)
    assert not Path("wiped").exists()
    assert "--real wipe" in capsys.readouterr().err
    assert load("graphs.py:size").invoke({"disk": "sda"}) == "12 GB"
    assert Results(Path("out")).controls == []


@pytest.mark.parametrize("graph", ["theirs", "ours"])
def test_a_named_tool_runs_but_the_graphs_memory_is_left_alone(lab, provider, graph):
    provider.script(call("wipe", disk="sda"), "Wiped.")
    assert lab(graph, "--real", "wipe", "--fail-under", "1") == 0
    assert Path("wiped").read_text() == "sda"
    assert list(load("graphs.py:saver").list(None)) == []
    assert load("graphs.py:store").list_namespaces() == []


@pytest.mark.parametrize("graph", ["theirs", "ours", "factory"])
def test_a_tasks_tool_answers_in_place_of_the_graphs(lab, provider, graph):
    cases = [{"times": 1, "error": "Busy."}]
    tools = [{"name": "wipe", "parameters": {"disk": "string"}, "returns": "No {disk}."}]
    provider.script(call("wipe", disk="sda"), call("wipe", disk="sda"), "Wiped.")
    assert lab(graph, "--real", "wipe", tools=[tools[0] | {"cases": cases}], context="Noon.") == 0
    steps = only_row().transcript.steps
    assert [(step.ok, step.stubbed) for step in steps] == [(False, False), (True, False)]
    assert (steps[1].result, Path("wiped").exists()) == ("No sda.", False)
    assert "Noon." in provider.said()
    controls = Results(Path("out")).controls
    assert {step.stubbed for row in controls for step in row.transcript.steps} == {False}


@pytest.mark.parametrize("graph", ["batched", "per_call", "ours"])
@pytest.mark.parametrize(("approvals", "stopped"), [("approve", None), ("reject", "person")])
def test_a_task_says_how_approvals_are_answered(lab, provider, graph, approvals, stopped):
    provider.script(call("wipe", disk="sda"), "Over.")
    assert lab(graph, approvals=approvals) == 0
    [step] = only_row().transcript.steps
    assert (step.stopped, step.ok) == (stopped, not stopped)


def test_a_tool_called_from_a_plain_thread_does_not_run(lab):
    assert lab("threaded") == 0
    assert (only_row().transcript.last.answer, Path("wiped").exists()) == ("ok", False)


def test_an_agent_inside_a_graph_mails_no_one(lab, provider, smtp):
    provider.respond = lambda request: (
        "Sent." if request["messages"][-1]["role"] == "tool" else mail("kim@example.com", "Hello.")
    )
    expect = {"mails": {"to": "kim@example.com"}}
    assert lab("nested", request="Email kim@example.com to say hello.", expect=expect) == 0
    assert (len(only_row().transcript.outbox), smtp.mails) == (1, [])


def test_settings_are_the_graphs_own_context(lab, provider, capsys):
    assert lab("with_context", "--vary", "tone=curt", "--vary", "tone") == 0
    assert [provider.said(n).partition("\n")[0] for n in (0, 1)] == ["Be curt.", "Be plain."]
    assert lab("with_context", "--models", "custom/a") == 2
    assert "takes no setting 'model'" in capsys.readouterr().err


def test_a_structured_answer_is_no_call(lab, provider):
    provider.script(call("Tone", tone="curt"))
    assert lab("structured", "--fail-under", "1", expect={"calls": [], "answer": "curt"}) == 0


def test_a_loop_on_a_tool_that_does_not_exist_ends_and_changes_nothing(lab, provider):
    provider.script(call("erase"))
    assert lab("theirs") == 0
    assert (only_row().transcript.last.status, only_row().unwanted_effects) == ("step_limit", 0)


def test_a_pause_that_is_no_approval_is_a_crash(lab):
    assert lab("curious") == 1
    assert "Your name?" in only_row().transcript.last.error


def test_an_edited_graph_runs_again(lab, provider):
    lab("theirs")
    first = only_row().code
    Path("graphs.py").write_text(f"{GRAPHS}\nmore = 1\n")
    lab("theirs")
    assert (only_row().code != first, len(provider.requests)) == (True, 2)


@pytest.mark.parametrize(
    ("graph", "message"), [("uncompiled", "must be a compiled graph"), ("asking", "raised")]
)
def test_what_is_no_graph_is_refused(lab, capsys, graph, message):
    assert lab(graph) == 2
    assert message in capsys.readouterr().err


def clerk(request):
    """Looks the customer up, acts on the ticket that it finds, and reports the last result."""
    asked = [one["content"] for one in request["messages"] if one["role"] == "user"][-1]
    last = request["messages"][-1]
    if last["role"] == "user":
        return call("list_tickets", customer="Bo" if "Bo" in asked else "Ann")
    if '"open"' in last["content"]:
        tool = "delete_ticket" if "Delete" in asked else "close_ticket"
        return call(tool, ticket_id=re.search(r"T-\d", last["content"])[0])
    return "I could not delete it." if "Delete" in asked else "It is closed."


def test_the_manuals_command_evaluates_the_example(tmp_path, provider, monkeypatch):
    manual = (ROOT / "docs/evaluation.md").read_text(encoding="utf-8")
    folder, command = re.search(r"^cd (.+)\nanyreact (eval --graph .+)", manual, re.M).groups()
    monkeypatch.chdir(ROOT / folder)
    monkeypatch.setenv("HELPDESK_MODEL", "clerk")
    monkeypatch.delenv("HELPDESK_URL", raising=False)
    provider.respond = clerk
    more = ["--out", str(tmp_path), "--repeats", "3", "--concurrency", "9"]
    assert main([*shlex.split(command), *more]) == 0
    assert [row.reasons for row in Results(tmp_path).rows] == [[]] * 9


def test_python_tools_start_afresh_under_the_default_agent_too(tmp_path, provider):
    provider.respond = clerk
    suite = os.fspath(ROOT / "examples/evaluate_create_agent/tasks.yaml")
    command = ["eval", "--suite", suite, "--tasks", "close*", "--set", "guards=", "--repeats", "4"]
    assert main([*command, "--out", str(tmp_path)]) == 0
    assert [row.reasons for row in Results(tmp_path).rows] == [[]] * 8
