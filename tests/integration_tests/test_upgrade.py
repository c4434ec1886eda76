import sqlite3
from contextlib import closing
from pathlib import Path

from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command

from agent import build_graph
from tests.support.provider import need

THREAD = {"configurable": {"thread_id": "t"}}


def test_a_thread_that_0_2_0_paused_is_approved_and_goes_on(provider, smtp):
    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as database:
        database.executescript((Path(__file__).parents[1] / "data/thread-0.2.0.sql").read_text())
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
