"""What a thread takes on disk, and what is left of it once it is deleted."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver

from agent import build_graph
from agent.cli.main import main
from agent.tools import auto_approved, record
from tests.support.provider import call, mail

THREAD = {"configurable": {"thread_id": "t"}}
ANN = "ann@example.com"


@auto_approved
def note(text: str) -> str:
    """Keeps a note."""
    return "Kept."


def bytes_after(work):
    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as database:
        work(build_graph([note], SqliteSaver(database)))
        return len(database.serialize())


def test_storage_grows_with_the_turns(provider):
    provider.script("An answer of some length. " * 4)

    def turns(count):
        def work(graph):
            for number in range(count):
                graph.invoke({"messages": [f"Question {number}. " * 8]}, THREAD)
            assert len(graph.get_state(THREAD).values["messages"]) == 2 * count

        return bytes_after(work)

    assert turns(100) <= 12 * turns(10)


def test_storage_grows_with_the_steps(provider):
    def steps(count):
        def work(graph):
            provider.script(
                *(call("note", text=f"Note {n}. " * 9) for n in range(count - 1)), "Done."
            )
            graph.invoke({"messages": ["Go."]}, THREAD, context={"max_steps": 200})
            assert len(graph.get_state(THREAD).values["receipts"]) == count - 1

        return bytes_after(work)

    assert steps(200) <= 12 * steps(20)


@pytest.mark.parametrize("kind", [InMemorySaver, type("ShallowSaver", (InMemorySaver,), {})])
def test_history_forks_and_edits_work(provider, kind):
    def texts(config):
        return [message.text for message in graph.get_state(config).values["messages"]]

    graph = build_graph([note], kind())
    provider.script(call("note", text="a"), "One.", "Two.", "Other.", "Last.")
    graph.invoke({"messages": ["A"]}, THREAD)
    first = graph.get_state(THREAD)
    assert graph.invoke({"messages": [("user", "B")]}, THREAD)["receipts"] == []
    second = graph.get_state(THREAD).config
    graph.invoke({"messages": [{"role": "user", "content": "C"}]}, first.config)
    assert texts(second) == ["A", "", "Kept.", "One.", "B", "Two."]
    assert texts(THREAD) == ["A", "", "Kept.", "One.", "C", "Other."]
    assert graph.get_state(first.config).values == first.values and first.values["receipts"]
    assert graph.get_state(THREAD).values == graph.get_state(THREAD).values
    *_, asked, answered = graph.get_state(THREAD).values["messages"]
    edit = {"messages": [RemoveMessage(asked.id), AIMessage("Edited.", id=answered.id)]}
    graph.update_state(THREAD, edit)
    graph.invoke({"messages": ["D"]}, THREAD)
    assert texts(THREAD) == ["A", "", "Kept.", "One.", "Edited.", "D", "Last."]


def cli(*arguments):
    command = [sys.executable, "-m", "agent.cli", *arguments, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    return json.loads(done.stdout) if done.stdout else done.stderr


def on_disk(data_dir):
    return b"".join(path.read_bytes() for path in data_dir.glob("*.sqlite*"))


def test_a_script_decides_on_an_approval_and_deleting_leaves_no_text(provider, smtp, data_dir):
    provider.script(mail(ANN, "The heron has landed."), mail("bo@example.com"), "Sent.")
    assert cli("run", "Mail Ann about the heron.", "--thread", "t")["status"] == "needs_approval"
    (waiting,) = cli("approvals")
    assert waiting["calls"][0]["args"]["recipient"] == ANN
    assert cli("approvals", "--approve", waiting["id"])["status"] == "needs_approval"
    assert "not waiting any more" in cli("approvals", "--approve", waiting["id"])
    assert smtp.envelopes == [[ANN]] and b"heron" in on_disk(data_dir)
    assert main(["delete", "--thread", "t"]) == 0
    assert b"heron" not in on_disk(data_dir) and ANN.encode() not in on_disk(data_dir)


def test_an_old_thread_is_deleted(provider, data_dir, monkeypatch):
    assert main(["run", "About the heron.", "--thread", "old"]) == 0
    monkeypatch.setenv("ANYREACT_RETENTION_DAYS", "1")
    assert main(["approvals"]) == 0 and b"heron" in on_disk(data_dir)
    monkeypatch.setenv("ANYREACT_RETENTION_DAYS", "1e-9")
    assert main(["approvals"]) == 0 and b"heron" not in on_disk(data_dir)


async def test_a_forgotten_entry_still_stops_a_repeat():
    store = await record.local_store()
    await (await record.claim_in(store, "ann", "t", "request", ANN, 0)).settle({"text": "Sent."})
    await record.forget(store, "ann", "t")
    entry = await record.claim_in(store, "ann", "t", "request", ANN, 0)
    assert (entry.is_ours, entry.result) == (False, {"forgotten": True})


@pytest.mark.parametrize(
    "given", ["Hi", ("user", "Hi"), {"role": "user", "content": "Hi"}, HumanMessage]
)
@pytest.mark.parametrize("durability", ["sync", "async", "exit"])
def test_a_message_keeps_its_id_however_it_was_given(provider, given, durability):
    graph = build_graph([], InMemorySaver())
    for turn in (1, 2):
        output = graph.invoke(
            {"messages": [given("Hi") if callable(given) else given]}, THREAD, durability=durability
        )
        assert graph.get_state(THREAD).values["messages"] == output["messages"]
        assert len(output["messages"]) == 2 * turn
