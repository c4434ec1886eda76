"""`langgraph dev` in a folder where an earlier release stored its threads."""

import shutil
from pathlib import Path

import pytest
from langgraph_sdk import get_sync_client

from tests.server.conftest import TOKENS
from tests.support import servers
from tests.support.errands import run_errand

STORED = Path(__file__).parents[1] / "data/dev-server-0.5.0.zip"


@pytest.fixture
def folder(tmp_path, provider, smtp):
    provider.respond = run_errand
    shutil.unpack_archive(STORED, tmp_path)
    return servers.project(
        tmp_path,
        ANYREACT_TOKENS=",".join(f"{user}:{token}" for user, token in TOKENS.items()),
        ANYREACT_MODEL="custom/default",
    )


def client_of(server, user="ann"):
    headers = {"Authorization": f"Bearer {TOKENS[user]}"}
    return get_sync_client(url=server.ready().url, api_key=None, headers=headers)


def test_all_that_was_stored_opens_even_if_the_first_copy_was_cut_off(folder, smtp):
    with servers.dev(folder) as server:
        server.ready()
    for file in list((folder / ".langgraph_api/copied").iterdir()):
        file.move_into(folder / ".langgraph_api")
    with servers.dev(folder) as server:
        client = client_of(server)
        threads = {one["metadata"]["title"]: one for one in client.threads.search()}
        statuses = {title: one["status"] for title, one in threads.items()}
        assert statuses == {"mailed": "idle", "paused": "interrupted", "empty": "idle"}
        assert client_of(server, "anna").threads.search() == []

        history = client.threads.get_history(threads["mailed"]["thread_id"], limit=100)
        said = [message["content"] for message in history[0]["values"]["messages"]]
        assert (len(history), len(said)) == (14, 8)
        assert (said[3], said[7]) == tuple(f"I have emailed {n}@example.org." for n in ("al", "bo"))

        (own,) = client.assistants.search(metadata={"owner": "ann"})
        versions = client.assistants.get_versions(own["assistant_id"])
        assert (own["name"], own["context"], len(versions)) == ("brief", {"max_steps": 6}, 3)
        assert [(one["schedule"], one["user_id"]) for one in client.crons.search()] == [
            ("0 0 29 2 *", "ann")
        ]
        assert client.store.get_item(["notes"], "plan")["value"] == {"text": "Sail."}

        approval = {"resume": {"decisions": [{"type": "approve"}]}}
        output = client.runs.wait(threads["paused"]["thread_id"], "agent", command=approval)
        assert (output["status"], smtp.envelopes) == ("done", [["ann@example.com"]])
    assert not list((folder / ".langgraph_api").glob("*.pckl"))


def test_a_damaged_file_stops_the_start_and_is_left_as_it_was(folder):
    damaged = folder / ".langgraph_api/.langgraph_checkpoint.1.pckl"
    half = damaged.read_bytes()[:1000]
    damaged.write_bytes(half)
    with servers.dev(folder) as server:
        server.wait_until(lambda: "could not be copied" in server.log.read_text())
    assert damaged.read_bytes() == half
    assert not (folder / ".langgraph_api/copied").exists()
