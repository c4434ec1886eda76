from urllib.parse import parse_qs, urlsplit

import ddgs
import pytest
from ddgs.exceptions import DDGSException

from tests.support.asking import ask, results
from tests.support.http import Loopback
from tests.support.provider import call

ROW = {"title": "Tides", "url": "https://example.com/t", "content": "High at\nnoon."}
SHOWN = "Tides: High at noon. (source: https://example.com/t)"


class Engines(Loopback):
    json_enabled = True

    def serve(self, exchange, body):
        url = urlsplit(exchange.path)
        if exchange.command == "POST" and exchange.headers["authorization"] != "Bearer tvly-good":
            return exchange.reply(401, {"detail": {"error": "Unauthorized"}})
        query = body or {name: values[0] for name, values in parse_qs(url.query).items()}
        if exchange.command == "GET" and not (self.json_enabled and query["format"] == "json"):
            return exchange.reply(403, {})
        if query.get("query") == "x":
            return exchange.reply(400, {"detail": {"error": "Query is too short."}})
        if query.get("q") == "x":
            return exchange.reply(200, {"results": [], "unresponsive_engines": [["a", "CAPTCHA"]]})
        found = url.path == "/search" and query.get("query", query.get("q")) == "tides & moon"
        return exchange.reply(200, {"results": [ROW] * found})


@pytest.fixture
def search(provider):
    def run(query="tides & moon"):
        provider.script(call("network_search", query=query), "Done.")
        return results(ask("Go."))[0]

    return run


def test_tavily_and_searxng(search, monkeypatch):
    monkeypatch.delenv("SEARCH_DIR")
    with Engines() as engines:
        monkeypatch.setenv("SEARXNG_URL", f"http://127.0.0.1:{engines.port}/")
        assert search() == SHOWN
        assert "no engine answered (a: CAPTCHA)" in search("x")
        engines.json_enabled = False
        assert "search failed" in search() and "search.formats" in search()
        monkeypatch.setenv("TAVILY_BASE_URL", f"http://127.0.0.1:{engines.port}")
        monkeypatch.setenv("TAVILY_API_KEY", "tvly-good")
        assert (search(), search("else")) == (SHOWN, "No results.")
        assert "Query is too short." in search("x")
        monkeypatch.setenv("TAVILY_API_KEY", "tvly-bad")
        assert "check TAVILY_API_KEY" in search()
    assert "Tavily is unreachable" in search()


def test_keyless_search(search, monkeypatch):
    class Client:
        def __init__(self, timeout):
            pass

        def text(self, query, max_results):
            if query == "blocked":
                raise DDGSException("Ratelimit")
            return [{"title": ROW["title"], "href": ROW["url"], "body": ROW["content"]}]

    monkeypatch.delenv("SEARCH_DIR")
    monkeypatch.setattr(ddgs, "DDGS", Client)
    assert (search(), search("blocked")) == (SHOWN, "Error: the web search failed: Ratelimit")


def test_a_folder_is_searched_in_english_and_chinese_and_follows_changes(search, documents):
    assert (
        search("Orsa bridges")
        == "Orsa bridge: The Orsa bridge is 412 metres long. (source: bridge.md)"
    )
    assert search("鱼市几点开") == "No results."
    (documents / "市场.TXT").write_text("海湾鱼市早上七点开市。", encoding="utf-8-sig")
    (documents / "long.md").write_text("Filler text here. " * 900 + "The vault code is 8841.")
    assert search("鱼市几点开") == "市场: 海湾鱼市早上七点开市。 (source: 市场.TXT)"
    assert "8841" in search("vault code") and len(search("vault code")) < 800


def test_a_missing_folder_is_a_failed_search(search, documents, monkeypatch):
    monkeypatch.setenv("SEARCH_DIR", str(documents / "missing"))
    assert "SEARCH_DIR is not a folder" in search()
