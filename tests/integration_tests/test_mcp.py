"""MCP as its specification has it, against the official SDK's servers."""

import json
import socket
import sys
from contextlib import contextmanager, suppress

import pytest

from tests.support.asking import ask, results
from tests.support.http import free_port
from tests.support.provider import Reply, call
from tests.support.servers import ROOT, Process

SERVER = [sys.executable, str(ROOT / "tests/data/mcp_kinds.py")]
STDIO = {"command": SERVER[0], "args": SERVER[1:]}

pytestmark = pytest.mark.timeout(90)  # A call that waited out its own limit would take 300 s.


@pytest.fixture
def mcp(tmp_path, monkeypatch):
    def use(**servers):
        (tmp_path / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
        monkeypatch.setenv("ANYREACT_MCP_CONFIG", str(tmp_path / "mcp.json"))

    return use


@contextmanager
def serving(port, folder):
    def listens():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with Process([*SERVER, str(port)], folder) as server:
        server.wait_until(listens)
        yield


def use(provider, tool, **args):
    provider.script(call(tool, **args), "Done.")
    return results(ask("Go."))[0]


def offered(provider):
    return {tool["function"]["name"] for tool in provider.requests[-1]["tools"]}


def test_every_kind_of_result_arrives(provider, mcp):
    # Also openai/openai-agents-python#454 (no `properties`), xorbitsai/xagent#1378 (data beside a
    # summary) and rekog-labs/MCP-Nest#79 (a result that departs from its schema).
    mcp(kinds=STDIO)
    texts = {
        "chinese": '{"city": "上海"}',
        "link": "Q4: file:///q4",
        "text resource": "file:///a\nInside.",
        "blob": "file:///a: 3 bytes of application/zip, which cannot be shown.",
        "data alone": '{"total": 7}',
        "data and summary": 'Found.\n{"total": 7}',
        "nothing": "The tool ran, and returned nothing.",
        "error": "Error: No such row.",
    }
    kinds = [*texts, "image", "audio"]
    provider.script(Reply(calls=[("give", {"kind": kind}) for kind in kinds]), "Done.")
    assert ask("Go.")["status"] == "done"
    *_, media = sent = provider.requests[-1]["messages"]
    assert [m["content"] for m in sent if m["role"] == "tool"][:-2] == list(texts.values())
    assert {part["type"] for part in media["content"]} == {"text", "image_url", "input_audio"}


def test_names_that_clash_and_servers_that_are_dead_or_off(provider, mcp, monkeypatch):
    monkeypatch.setenv("DESK", "north")
    mcp(
        a={**STDIO, "args": [*SERVER[1:], "${DESK}"]},
        b=STDIO,
        dead={"command": "no-such-program"},
        keyless={**STDIO, "env": {"KEY": "${NOT_SET_ANYWHERE}"}},
        off={**STDIO, "enabled": False},
    )
    assert use(provider, "a_echo", config="x") == "north {'config': 'x'}"
    assert use(provider, "b_wiki_page") == "wiki.page"
    assert {"a_search", "b_search", "calculator"} <= offered(provider)
    assert not any(name.startswith(("off_", "keyless_")) for name in offered(provider))
    assert "server dead is out of reach" in provider.said()


def test_a_changed_list_is_offered_at_the_next_step(provider, mcp):
    mcp(kinds=STDIO)
    provider.script(call("grow"), call("grown"), "Done.")
    assert results(ask("Go.")) == ["grow", "grown"]


def test_the_operators_list_wins_over_a_servers_hint(provider, mcp):
    mcp(kinds={**STDIO, "readOnly": []})
    provider.script(call("search"), "Done.")
    assert "__interrupt__" in ask("Go.")


def test_an_http_server_restarts_dies_and_ails(provider, mcp, tmp_path, monkeypatch):
    port = free_port()
    monkeypatch.setenv("WIKI_KEY", "k-1")
    url = f"http://127.0.0.1:{port}/mcp"
    mcp(wiki={"url": url, "headers": {"x-key": "${WIKI_KEY}"}, "autoApprove": ["die"]})
    with serving(port, tmp_path):
        assert use(provider, "echo") == "k-1 {}"
        assert use(provider, "give", kind="long").startswith("long long")  # Past the SDK's 1 MB.
    with serving(port, tmp_path):
        assert use(provider, "search") == "search"
        assert "unknown whether" in use(provider, "die")
    assert "unavailable (ConnectError)" in use(provider, "search")
    with serving(port, tmp_path):
        assert use(provider, "ail") == "ail"
        assert "unavailable (HTTP 503)" in use(provider, "die")
