"""Web pages, from this test's own loopback server and with its own resolvers."""

import time

import pytest
from langchain_core.tools import ToolException

from agent.tools.documents import fetching
from tests.support.asking import ask, results
from tests.support.http import Loopback
from tests.support.provider import call


class Site(Loopback):
    def __init__(self):
        self.asked = []

    def serve(self, exchange, body):
        self.asked.append((exchange.headers["host"], exchange.path))
        if exchange.path.startswith("/search"):
            hit = {"title": "Tides", "url": f"http://127.0.0.1:{self.port}/t", "content": "Tides."}
            return exchange.reply(200, {"results": [hit]})
        if exchange.path == "/away":
            return exchange.reply(302, None, {"location": f"http://inner.test:{self.port}/t"})
        exchange.reply(200, None, {"content-type": "text/html; charset=iso-8859-1"})
        time.sleep(1 if exchange.path == "/slow" else 0)
        return exchange.wfile.write("<h1>Marée</h1><p>High at noon.</p>".encode("latin-1"))


@pytest.fixture
def site():
    with Site() as server:
        yield server


async def to_loopback(host):
    return ["127.0.0.1"]


def test_only_a_page_that_the_user_wrote_or_a_search_gave_is_read(provider, site, monkeypatch):
    def read(request, source, *before):
        provider.script(*before, call("read_document", source=source), "Done.")
        return results(ask(request))[-1]

    url = f"http://127.0.0.1:{site.port}/t"
    assert "private address" in read(f"Read {url}", url) and not site.asked
    monkeypatch.setenv("ANYREACT_PRIVATE_HOSTS", "127.0.0.1")
    for request, source in [("Go.", url), (f"Read {url}", f"{url}?q=secret"), (f"{url}ide", url)]:
        assert "only a page that" in read(request, source) and not site.asked
    assert read(f"Read ({url}).", url) == "# Marée\n\nHigh at noon."
    monkeypatch.delenv("SEARCH_DIR")
    monkeypatch.setenv("SEARXNG_URL", f"http://127.0.0.1:{site.port}")
    assert "High at noon." in read("Tides?", url, call("network_search", query="tides"))


async def test_a_redirect_is_checked_and_the_checked_address_is_the_one_used(site, monkeypatch):
    monkeypatch.setenv("ANYREACT_PRIVATE_HOSTS", "site.test")
    with pytest.raises(ToolException, match=r"inner\.test is a private address"):
        await fetching.fetch(f"http://site.test:{site.port}/away", to_loopback)
    assert site.asked == [(f"site.test:{site.port}", "/away")]


async def test_size_and_time_are_limited(site, monkeypatch):
    monkeypatch.setenv("ANYREACT_PRIVATE_HOSTS", "site.test")
    monkeypatch.setattr(fetching, "MAX_BYTES", 10)
    with pytest.raises(ToolException, match="over the limit"):
        await fetching.fetch(f"http://site.test:{site.port}/t", to_loopback)
    monkeypatch.setattr(fetching, "MAX_SECONDS", 0.2)
    with pytest.raises(ToolException, match="took more than"):
        await fetching.fetch(f"http://site.test:{site.port}/slow", to_loopback)


def test_which_addresses_are_public():
    """Nothing is connected to."""
    inner = ["10.0.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "::1", "fd00::1"]
    wrapped = ["::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::"]
    assert not any(map(fetching.is_public, inner + wrapped))
    assert all(map(fetching.is_public, ["93.184.216.34", "2606:2800:220:1::1"]))
