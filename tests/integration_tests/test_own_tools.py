"""A user's Python tools and MCP servers."""

import json
import socket
import sys
from contextlib import suppress

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from agent import build_graph
from agent.tools import read_only
from tests.support.asking import ask, results
from tests.support.examples import example
from tests.support.http import free_port
from tests.support.provider import action, call
from tests.support.servers import ROOT, Process

SERVER = [sys.executable, str(ROOT / "tests/data/mcp_server.py")]
STDIO = {"command": SERVER[0], "args": SERVER[1:]}
THREAD = {"configurable": {"thread_id": "t"}}
STEPS = {
    "native": call,
    "text": action,
    "json": lambda tool, **args: json.dumps({"action": tool, "action_input": args}),
}


@pytest.fixture
def mcp(tmp_path, monkeypatch):
    def use(entry):
        (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": {"desk": entry}}), "utf-8-sig")
        monkeypatch.setenv("ANYREACT_MCP_CONFIG", str(tmp_path / "mcp.json"))

    return use


def python_tools():
    tickets = []

    def create_ticket(title: str) -> str:
        """Creates a support ticket."""
        tickets.append(title)
        return f"Created ticket {len(tickets)}."

    def list_tickets() -> str:
        """Lists the tickets."""
        return ", ".join(tickets) or "None."

    return [create_ticket, read_only(list_tickets)]


@pytest.mark.parametrize("mode", STEPS)
@pytest.mark.parametrize("source", ["python", "mcp"])
def test_a_tool_needs_approval_unless_it_only_reads(provider, mcp, mode, source):
    mcp(STDIO) if source == "mcp" else None
    graph = build_graph(python_tools() if source == "python" else None, InMemorySaver())
    step, settings = STEPS[mode], {"tool_calling": mode}
    listing = step("list_tickets")
    provider.script(listing, step("create_ticket", title="Printer"), listing, "Answer: Created.")
    paused = graph.invoke(
        {"messages": ["Open a ticket for the printer."]}, THREAD, context=settings
    )
    assert results(paused) == ["None."]
    assert paused["__interrupt__"][0].value["action_requests"][0]["name"] == "create_ticket"
    approval = Command(resume={"decisions": [{"type": "approve"}]})
    output = graph.invoke(approval, THREAD, context=settings)
    assert (output["status"], results(output)) == (
        "done",
        ["None.", "Created ticket 1.", "Printer"],
    )


def test_a_server_that_dies_mid_call_leaves_an_unknown_outcome_and_is_started_again(provider, mcp):
    mcp(STDIO | {"autoApprove": ["create_ticket"]})
    crash = call("create_ticket", title="crash")
    provider.script(crash, crash, call("list_tickets"), "I created it.")
    output = ask("Open a ticket for the printer.")
    unknown, refused, listed = results(output)
    assert "unknown whether" in unknown and refused.startswith("Not run")
    assert (listed, output["status"]) == ("None.", "incomplete")


def test_a_server_over_http(provider, mcp, tmp_path):
    port = free_port()

    def listens():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with Process([*SERVER, str(port)], tmp_path) as server:
        server.wait_until(listens)
        mcp({"url": f"http://127.0.0.1:{port}/mcp"})
        provider.script(call("list_tickets"), "There are none.")
        assert results(ask("Any tickets?")) == ["None."]


def test_a_mistake_in_the_file_is_named(provider, mcp):
    mcp({"args": []})
    with pytest.raises(ValueError, match=r"desk.*a command or a url"):
        ask("Hi")


def test_a_closed_world_has_no_mcp_tools(provider, mcp):
    mcp(STDIO)
    build_graph(closed_worlds=True).invoke({"messages": ["Hi"], "world": {}})
    assert "ticket" not in json.dumps(provider.requests)


def test_the_custom_tool_example(provider):
    provider.script(call("create_ticket", title="Printer"), "It is open.")
    assert example("custom_tool.py", typed="y\n").endswith(
        "done: It is open.\nTickets: ['Printer']\n"
    )


def test_the_create_agent_example(provider):
    provider.script(action("calculator", query="15% of 1200"), "Answer: 180.")
    assert example("with_create_agent.py", provider.url, "plain") == "180.\n"
    assert "= 180" in provider.said()
