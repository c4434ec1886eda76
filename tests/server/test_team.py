"""A team on Aegra, served from a project that `anyreact init` wrote."""

import asyncio
import json
import signal
import subprocess
import sys
import threading
from contextlib import ExitStack
from types import SimpleNamespace

import httpx
import pytest
from langgraph_sdk import get_client

from agent.cli.main import main
from tests.support import servers
from tests.support.provider import Failure, Provider, call

USERS = ["ann", "bo", "cy", "di", "ed"]
HELLO = {"messages": ["Hello"]}
CLOSE = call("close_ticket", ticket_id="T-7")


def token(user):
    return f"{user}-token-0123456789"


def initialised(folder, model, **env):
    assert main(["init", str(folder)]) == 0
    env |= {"ANYREACT_MODEL": "custom/m", "CUSTOM_BASE_URL": model.url, "CUSTOM_PRICES": "1,1,1"}
    env |= {"ANYREACT_TOKENS": ",".join(f"{user}:{token(user)}" for user in USERS)}
    (folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in env.items()))
    return folder


@pytest.fixture(scope="module")
def deployed(tmp_path_factory):
    with ExitStack() as held:
        model, processes = held.enter_context(Provider()), []
        env = held.enter_context(servers.databases(processes))
        folder = initialised(
            tmp_path_factory.mktemp("team"),
            model,
            ANYREACT_USER_RUNS=3,
            ANYREACT_USER_TOKENS=100_000,
            ANYREACT_MAX_STEPS=30,
            ANYREACT_RETENTION_DAYS=30,
        )
        server = servers.aegra(folder, **env, CRON_POLL_INTERVAL_SECONDS="1")
        held.enter_context(server).ready()
        yield SimpleNamespace(server=server, model=model, env=env, processes=processes)


@pytest.fixture
def team(deployed):
    def request(user, method, path, body=None):
        headers = {"Authorization": f"Bearer {token(user)}"}
        url = deployed.server.url + path
        return httpx.request(method, url, json=body, headers=headers, timeout=60)

    def run(user, thread=None, given=HELLO, route="runs/stream", **more):
        path = f"/threads/{thread}/{route}" if thread else f"/{route}"
        start = {"input": given} if given else {}
        return request(user, "POST", path, {"assistant_id": "agent", **start, **more})

    def sql(statement):
        command = ["psql", deployed.env["DATABASE_URL"], "-Atc", statement]
        return subprocess.check_output(command, text=True).strip()

    deployed.model.respond = None
    deployed.model.script()
    deployed.model.requests.clear()
    deployed.model.count_prompt = lambda body: 100
    deployed.request, deployed.run, deployed.sql = request, run, sql
    deployed.thread = lambda user, **b: request(user, "POST", "/threads", b).json()["thread_id"]
    return deployed


def test_a_user_at_the_limit_of_runs_waits_and_another_does_not(team):
    release = threading.Event()
    team.model.respond = lambda body: ("Slow" not in str(body) or release.wait(60)) and "Hi."
    slow = {"messages": ["Slow"]}
    try:
        started = [team.run("ann", given=slow, route="runs").status_code for _ in range(5)]
        assert started == [200, 200, 200, 429, 429]
        for route in ("runs/wait", "runs/stream"):
            refused = team.run("ann", team.thread("ann"), route=route)
            assert (refused.status_code, refused.headers["retry-after"]) == (429, "5")
        cron = team.run("ann", given=slow, route="runs/crons", schedule="* * * * *")
        assert cron.status_code == 429
        assert '"done"' in team.run("bo").text.replace(" ", "")
        assert sum("Slow" in str(request) for request in team.model.requests) <= 3
    finally:
        release.set()


def test_a_days_tokens_and_the_ceiling_on_steps(team):
    assert team.run("cy", context={"max_steps": 31}).status_code == 403
    cron = team.run("cy", route="runs/crons", schedule="0 0 1 1 *")
    assert cron.status_code == 200
    team.model.count_prompt = lambda body: 30_000
    team.model.script(*(call("calculator", query=f"{n}+1") for n in range(9)))
    assert "used today's 100,000 tokens" in team.run("cy", team.thread("cy")).text
    refused, asked = team.run("cy"), len(team.model.requests)
    assert refused.status_code == 429 and 0 < int(refused.headers["retry-after"]) <= 86_400
    team.sql("UPDATE crons SET next_run_date = now() WHERE user_id = 'cy'")
    team.server.wait_until(lambda: "Cron run creation failed" in team.server.log.read_text())
    team.sql("DELETE FROM crons")
    assert len(team.model.requests) == asked <= 5


@pytest.mark.parametrize("key", ["modle", "reasoning_effort", "systemPrompt"])
def test_a_misspelt_setting_is_refused(team, key):
    assert team.run("bo", context={key: "x"}).status_code == 422
    assert team.run("bo", config={"configurable": {key: "x"}}).status_code == 422


def test_metrics_and_the_log_tell_the_agents_status_and_no_text(team):
    team.model.script(Failure(401))
    team.run("bo", given={"messages": ["A secret heron."]})
    metrics = team.request("bo", "GET", "/metrics").text
    assert 'anyreact_runs_total{error="auth",model="custom/m",status="model_error"} 1.0' in metrics
    (line,) = (one for one in team.server.log.read_text().splitlines() if '"auth"' in one)
    assert '"status": "model_error"' in line and '"user": "bo"' in line
    assert "heron" not in metrics + line
    assert httpx.get(f"{team.server.url}/metrics").status_code == 401


def test_a_script_approves_and_deleting_the_thread_leaves_no_text(team, monkeypatch):
    def cli(*arguments):
        command = [sys.executable, "-m", "agent.cli", *arguments, "--url", team.server.url]
        return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)

    def everything():
        dump = subprocess.check_output(["pg_dump", team.env["DATABASE_URL"]], text=True)
        return dump + "Closed T-7" * (b"Closed T-7".hex() in dump)

    monkeypatch.setenv("ANYREACT_API_TOKEN", token("di"))
    team.model.script(CLOSE, call("close_ticket", ticket_id="T-8"), "Closed.")
    cli("run", "Close them.", "--set", "temperature=0.7")
    (waiting,) = json.loads(cli("approvals", "--json").stdout)
    shown = cli("approvals", "--approve", waiting["id"]).stdout
    assert "ok: close_ticket" in shown and "Nothing was done" not in shown
    assert team.model.requests[-1]["temperature"] == 0.7
    metrics = team.request("di", "GET", "/metrics").text
    assert 'anyreact_side_effects_total{outcome="ok",tool="close_ticket"} 1.0' in metrics
    assert "Closed T-7" in everything()
    assert cli("delete", "--thread", waiting["thread"]).returncode == 0
    assert "Closed T-7" not in everything() and "Close them" not in everything()
    assert "forgotten" in team.sql("SELECT value FROM store")


async def test_storage_grows_with_the_turns_and_history_stays(team):
    tables = ("checkpoints", "checkpoint_blobs", "checkpoint_writes", "runs")
    headers = {"Authorization": f"Bearer {token('ed')}"}
    team.model.script("An answer of some length. " * 4)

    async def size_after(turns):
        thread = team.thread("ed", ttl={"strategy": "keep_latest", "default_ttl": 0.001})
        for number in range(turns):
            given = {"messages": [f"Question {number}. " * 8]}
            async for _ in client.runs.stream(thread, "agent", input=given, stream_mode="updates"):
                pass
        assert team.request("ed", "POST", "/threads/prune", {}).is_success
        assert len((await client.threads.get_state(thread))["values"]["messages"]) == 2 * turns
        history = await client.threads.get_history(thread, limit=6)
        assert len(history[-1]["values"]["messages"]) == 2 * turns - 2
        sizes = (
            f"SELECT sum(pg_column_size(t)) FROM {t} t WHERE thread_id = '{thread}'" for t in tables
        )
        return sum(map(int, await asyncio.to_thread(list, map(team.sql, sizes))))

    async with get_client(url=team.server.url, api_key=None, headers=headers) as client:
        assert await size_after(100) <= 12 * await size_after(10)


def test_while_a_database_is_down_it_is_not_ready_and_a_refused_run_never_runs(team):
    def ready():
        return httpx.get(f"{team.server.url}/ready", timeout=30).status_code

    postgres, redis = team.processes
    thread = team.thread("bo")
    redis.kill()
    try:
        assert (ready(), team.run("bo", thread, route="runs").status_code) == (503, 503)
        assert team.sql(f"SELECT count(*) FROM runs WHERE thread_id = '{thread}'") == "0"
    finally:
        redis.start()
    team.server.wait_until(lambda: ready() == 200)
    postgres.process.send_signal(signal.SIGINT)
    postgres.process.wait()
    try:
        assert ready() == 503
    finally:
        postgres.start()
    team.server.wait_until(lambda: ready() == 200)


def test_a_thread_past_the_retention_time_is_deleted(team):
    old, new = team.thread("bo"), team.thread("bo")
    team.sql(f"UPDATE thread SET updated_at = now() - interval '31 days' WHERE thread_id = '{old}'")
    team.server.kill()
    team.server.start().ready()
    team.server.wait_until(lambda: team.request("bo", "GET", f"/threads/{old}").status_code == 404)
    assert team.request("bo", "GET", f"/threads/{new}").status_code == 200


@pytest.mark.parametrize("kind", ["dev", "aegra"])
def test_with_tokens_set_a_configuration_without_auth_serves_no_run(tmp_path, deployed, kind):
    with Provider() as model, ExitStack() as held:
        folder = initialised(tmp_path, model)
        bare = {"dependencies": ["."], "graphs": {"agent": "./graph.py:graph"}, "env": ".env"}
        (folder / "langgraph.json").write_text(json.dumps(bare))
        env = {} if kind == "dev" else held.enter_context(servers.databases())
        server = servers.dev(folder) if kind == "dev" else servers.aegra(folder, **env)
        posing = {"configurable": {"langgraph_auth_user": {"identity": "ann"}}}
        with server:
            for more in ({}, {"config": posing}):
                body = {"assistant_id": "agent", "input": HELLO, **more}
                reply = httpx.post(f"{server.ready().url}/runs/stream", json=body, timeout=60)
                assert "Forbidden" in reply.text
        assert not model.requests


def test_init_overwrites_nothing_and_its_suite_runs(tmp_path, provider, monkeypatch, capsys):
    assert main(["init", str(tmp_path)]) == 0
    assert main(["init", str(tmp_path)]) == 2 and "Nothing was written" in capsys.readouterr().err
    monkeypatch.chdir(tmp_path)
    provider.script(call("find_tickets", customer="Ann"), CLOSE, "It is closed.")
    arguments = ["--graph", "graph.py:graph", "--suite", "tasks.yaml", "--tasks", "close"]
    assert main(["eval", "--offline", *arguments, "--fail-under", "100%"]) == 0
