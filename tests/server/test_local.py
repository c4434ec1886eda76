"""`langgraph dev` on a developer's machine, with no token."""

import httpx
import pytest
from langgraph_sdk import get_sync_client

from agent.connection import connection
from tests.support import servers
from tests.support.errands import errand, run_errand
from tests.support.provider import Provider
from tests.support.smtp import mail_server

STUDIO = {"origin": "https://smith.langchain.com", "x-auth-scheme": "langsmith"}
APPROVE = {"resume": {"decisions": [{"type": "approve"}]}}


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    with Provider() as model, mail_server() as inbox:
        model.respond = run_errand
        folder = servers.project(
            tmp_path_factory.mktemp("local"),
            ANYREACT_MODEL="custom/default",
            CUSTOM_BASE_URL=model.url,
            SMTP_URL=f"smtp://127.0.0.1:{inbox.port}",
            EMAIL_FROM="agent@example.com",
            EMAIL_AUTO_APPROVE="@example.org",
        )
        with servers.dev(folder) as server:
            yield server.ready(), inbox


def test_studio_works_and_no_other_page_does(local):
    server, inbox = local
    asks = {
        "access-control-request-method": "POST",
        "access-control-request-headers": "x-auth-scheme",
    }
    assert httpx.options(f"{server.url}/threads", headers=STUDIO | asks).is_success
    studio = get_sync_client(url=server.url, api_key=None, headers=STUDIO)
    thread = studio.threads.create()["thread_id"]
    paused = studio.runs.wait(
        thread, "agent", input=errand("ann@example.com"), context={"model": "custom/any"}
    )
    assert paused["__interrupt__"]
    for headers in (
        {"origin": "https://example.net", "content-type": "text/plain"},
        {"origin": "https://example.net", "x-auth-scheme": "langsmith"},
        {"origin": "https://smith.langchain.com.example.net"},
        {"origin": "http://localhost:3000"},
        {"origin": "null"},
        {"host": "example.net"},
    ):
        for path, body in (
            (f"/threads/{thread}/runs/wait", {"command": APPROVE}),
            ("/runs/wait", {"input": errand("al@example.org")}),
        ):
            body["assistant_id"] = "agent"
            assert httpx.post(server.url + path, json=body, headers=headers).status_code == 403
    assert not inbox.mails
    assert studio.runs.wait(thread, "agent", command=APPROVE)["status"] == "done"
    assert inbox.envelopes == [["ann@example.com"]]


def test_a_langsmith_key_goes_to_no_other_host(monkeypatch):
    monkeypatch.setenv("LANGSMITH_API_KEY", "lsv2-key")
    for url, expected in {
        "https://a.us.langgraph.app": "lsv2-key",
        "https://example.com": None,
    }.items():
        assert get_sync_client(**connection(url)).http.client.headers.get("x-api-key") == expected


def test_store_entries_stay_where_they_were_put(local):
    store = get_sync_client(url=local[0].url, api_key=None).store
    store.put_item(["notes"], "plan", {"text": "Sail."})
    assert store.get_item(["notes"], "plan")["namespace"] == ["notes"]


def test_no_client_starts_a_download(local):
    client = get_sync_client(url=local[0].url, api_key=None)
    with pytest.raises(Exception, match="ANYREACT_MODELS"):
        client.runs.wait(
            None, "agent", input={"messages": ["Hi"]}, context={"model": "smollm2-135m"}
        )


def test_the_mail_record_outlasts_a_crash_that_loses_the_thread(local):
    server, inbox = local
    client = get_sync_client(url=server.url, api_key=None)
    thread, inbox.pause = client.threads.create()["thread_id"], 5
    inbox.envelopes.clear()
    client.runs.create(thread, "agent", input=errand("al@example.org"))
    server.wait_until(lambda: inbox.envelopes)
    server.kill()
    for state in (server.folder / ".langgraph_api").iterdir():
        state.unlink()
    server.start().ready()
    output = client.runs.wait(
        thread, "agent", input=errand("al@example.org"), if_not_exists="create"
    )
    assert output["status"] == "incomplete" and "unknown" in output["messages"][-1]["content"]
    assert len(inbox.envelopes) == 1
