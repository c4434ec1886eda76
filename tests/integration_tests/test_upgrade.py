import sqlite3
from contextlib import closing
from pathlib import Path

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command

from agent import build_graph
from agent.cli.main import main
from tests.support.provider import need

DATA = Path(__file__).parents[1] / "data"
THREAD = {"configurable": {"thread_id": "t"}}


def test_a_thread_that_0_2_0_paused_is_approved_and_goes_on(provider, smtp):
    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as database:
        database.executescript((DATA / "thread-0.2.0.sql").read_text())
        graph = build_graph(checkpointer=SqliteSaver(database))
        stored = graph.get_state(THREAD)
        assert len(stored.values["messages"]) == 6 and stored.interrupts
        provider.requires(need("email", "ann@example.com", "recipient"))
        provider.script("Sent.")
        output = graph.invoke(Command(resume={"decisions": [{"type": "approve"}]}), THREAD)
        assert (output["status"], smtp.envelopes) == ("done", [["ann@example.com"]])
        assert [receipt["outcome"] for receipt in output["receipts"]] == ["sent"]
        provider.requires()
        assert graph.invoke({"messages": ["Thanks"]}, THREAD)["status"] == "done"
        assert "6*7 = 42" in provider.said()


def test_a_record_from_0_2_0_stops_a_resend_and_is_forgotten_with_its_thread(
    provider, smtp, data_dir, monkeypatch
):
    def recorded():
        return b"".join(path.read_bytes() for path in data_dir.glob("record.sqlite*"))

    monkeypatch.setenv("EMAIL_AUTO_APPROVE", "*")
    data_dir.mkdir()
    for name, dump in (("record", "record"), ("threads", "mailed")):
        with closing(sqlite3.connect(data_dir / f"{name}.sqlite")) as database:
            database.executescript((DATA / f"{dump}-0.2.0.sql").read_text())
    with SqliteSaver.from_conn_string(str(data_dir / "threads.sqlite")) as saver:
        graph = build_graph(checkpointer=saver)
        (before,) = (state for state in graph.get_state_history(THREAD) if state.next == ("tools",))
        provider.script("Sent.")
        output = graph.invoke(None, before.config)
    assert (output["status"], smtp.mails) == ("done", []) and "heron" in output["messages"][2].text
    assert b"heron" in recorded()
    assert main(["delete", "--thread", "t"]) == 0
    assert b"heron" not in recorded()
