import pytest
from langchain_core.tools import ToolException

from agent import build_graph
from agent.events import EVENT_KEY
from agent.tools.simulated import SimulatedTool, Simulation
from tests.support.asking import results
from tests.support.provider import action, call

JOB = {
    "name": "status",
    "parameters": {"job": "string", "detail?": "boolean"},
    "read_only": True,
    "error": "No job {job}.",
    "cases": [
        {"when": {"job": "J-1|nightly"}, "after": "cancel", "returns": "cancelled"},
        {"when": {"job": "J-1|nightly"}, "times": 2, "returns": {"state": "running"}},
        {"when": {"job": "J-1|nightly"}, "returns": "finished"},
    ],
}
CANCEL = {"name": "cancel", "parameters": {"job": "string"}, "returns": "Cancelled {job}."}


def simulation():
    return Simulation(map(SimulatedTool.model_validate, [JOB, CANCEL]))


def test_a_result_follows_the_arguments_and_the_calls_so_far():
    tools = simulation()
    polled = [tools.call("status", {"job": job}) for job in ["J-1", "the Nightly job", "j-1"]]
    assert polled == ['{"state": "running"}', '{"state": "running"}', "finished"]
    assert tools.call("cancel", {"job": "J-1"}) == "Cancelled J-1."
    assert tools.call("status", {"job": "J-1"}) == "cancelled"


@pytest.mark.parametrize(("args", "error"), [({"job": "J-10"}, "No job J-10"), ({}, "required")])
def test_a_near_miss_and_a_missing_argument_fail(args, error):
    with pytest.raises(ToolException, match=error):
        simulation().call("status", args)


def run(graph, world, mode="values", **settings):
    given = {"messages": [("user", "Go")], "world": world}
    return list(graph.stream(given, context={"guards": [], **settings}, stream_mode=mode))


def test_a_worlds_tools_replace_the_graphs_and_remember_across_steps(provider):
    provider.script(*[call("status", job="J-1")] * 3, call("cancel", job="J-1"), "Done.")
    world = {"tools": [JOB, CANCEL], "context": "It is noon."}
    output = run(build_graph(closed_worlds=True), world)[-1]
    assert results(output)[1:] == ['{"state": "running"}', "finished", "Cancelled J-1."]
    assert [t["function"]["name"] for t in provider.requests[0]["tools"]] == ["status", "cancel"]
    assert "It is noon." in provider.said()


@pytest.mark.parametrize(("real", "wiped"), [([], []), (["wipe"], ["sda"])])
def test_a_graphs_own_tool_runs_only_when_named(provider, real, wiped):
    disks = []

    def wipe(disk: str) -> str:
        """Wipes a disk."""
        disks.append(disk)
        return "ok"

    provider.script(call("wipe", disk="sda"), "Done.")
    output = run(build_graph([wipe], closed_worlds=True), {"real": real})[-1]
    assert (output["status"], disks) == ("done", wiped)


def test_raw_replies_are_streamed_to_an_evaluation_and_to_nobody_else(provider):
    first = action("calculator", query="6*7") + "\nObservation: 41"
    graph = build_graph(closed_worlds=True)
    provider.script(first, "Answer: 42")
    reply = run(graph, {}, "custom", tool_calling="text")[0][EVENT_KEY]
    assert reply["text"][reply["dropped_from"] :].startswith("Observation")
    provider.script(first, "Answer: 42")
    assert run(graph, None, "custom", tool_calling="text") == []
