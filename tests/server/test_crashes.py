"""Two Aegra workers, one of which is killed at a random point in each batch of runs."""

import asyncio
import random
import time
from collections import Counter

from langgraph_sdk import get_client

from tests.support import servers
from tests.support.errands import errand, run_errand
from tests.support.provider import Provider, call
from tests.support.smtp import mail_server

TOKEN = "ann-token-0123456789"
APPROVE = {"resume": {"decisions": [{"type": "approve"}]}}
# By default a dead worker's runs wait 45 s for another.
QUICK_RECOVERY = {
    "LEASE_DURATION_SECONDS": "4",
    "HEARTBEAT_INTERVAL_SECONDS": "1",
    "REAPER_INTERVAL_SECONDS": "1",
    "STUCK_PENDING_THRESHOLD_SECONDS": "5",
}


def without_note(messages):
    return [*messages[:2], *messages[4:]]


async def start(client, thread, **given):
    thread = thread or (await client.threads.create())["thread_id"]
    return thread, (await client.runs.create(thread, "agent", **given))["run_id"]


async def ended(client, thread, run):
    async with asyncio.timeout(120):
        while (await client.runs.get(thread, run))["status"] in {"pending", "running"}:  # noqa: ASYNC110
            await asyncio.sleep(0.3)
    state = await client.threads.get_state(thread)
    assert [m["type"] for m in state["values"]["messages"]].count("human") == 1
    pauses = [pause["value"] for task in state["tasks"] for pause in task["interrupts"]]
    waiting = [pause["action_requests"][0]["args"]["recipient"] for pause in pauses]
    return state["values"], waiting


async def batch(client, name, inbox, crash):
    """Runs that mail at once, runs on their way to an approval, and approvals being carried out."""
    direct = [[f"{name}-{i}{j}@example.org" for j in "ab"] for i in range(4)]
    gated = [[f"{name}-{i}{j}@example.com" for j in "ab"] for i in range(4)]

    def mails(to):
        return inbox.envelopes.count([to])

    paused = [await start(client, None, input=errand(*pair)) for pair in gated[:2]]
    for run in paused:
        await ended(client, *run)
    runs = await asyncio.gather(
        *(start(client, thread, command=APPROVE) for thread, _ in paused),
        *(start(client, None, input=errand(*pair)) for pair in gated[2:] + direct),
    )
    await crash()
    outcomes = Counter()
    for position, (run, pair) in enumerate(zip(runs, gated + direct, strict=True)):
        values, waiting = await ended(client, *run)
        due = pair[position < 2 :] if pair in gated else []
        for to in due:
            assert (waiting, mails(to)) == ([to], 0), "an approval was lost, or given by no one"
            values, waiting = await ended(client, *await start(client, run[0], command=APPROVE))
        answer = values["messages"][-1]["content"]
        unknown = [to for to in pair if f"unknown whether the email to {to}" in answer]
        is_whole = all(receipt["outcome"] != "unknown" for receipt in values["receipts"])
        assert (waiting, values["status"]) == ([], "done" if is_whole else "incomplete")
        assert not (unknown and is_whole)
        assert all(mails(to) == 1 or (mails(to) == 0 and to in unknown) for to in pair)
        replayed = str(values["messages"]).count("already sent the email")
        outcomes.update(threads=1, mails=2, unknown=len(unknown), replayed=replayed)
    return outcomes


async def test_kill_9_loses_nothing_and_repeats_no_side_effect(tmp_path, request):
    chance, totals = random.Random(5), Counter()

    def respond(body):
        time.sleep(random.uniform(0, 0.4))
        if any(message["role"] == "tool" for message in body["messages"]):
            return run_errand(body | {"messages": without_note(body["messages"])})
        return call("note", text=body["messages"][1]["content"].split()[1])

    with servers.databases() as env, Provider() as model, mail_server() as inbox:
        model.respond, inbox.pause = respond, 0.3
        folder = servers.project(
            tmp_path,
            ANYREACT_TOKENS=f"ann:{TOKEN}",
            ANYREACT_MODEL="custom/default",
            CUSTOM_BASE_URL=model.url,
            SMTP_URL=f"smtp://127.0.0.1:{inbox.port}",
            EMAIL_FROM="agent@example.com",
            EMAIL_AUTO_APPROVE="@example.org",
        )
        servers.add_note_tool(folder)
        first, second = (servers.aegra(folder, **env, **QUICK_RECOVERY) for _ in range(2))
        with first, first.ready() and second:  # One at a time, since each migrates the database.
            victim, survivor = second, first
            kills = request.config.getoption("kills")
            for number in range(kills):
                victim.ready()

                async def crash(victim=victim, is_last=number == kills - 1):
                    await asyncio.sleep(chance.uniform(0, 2))
                    victim.kill()
                    if not is_last:
                        victim.start()

                headers = {"Authorization": f"Bearer {TOKEN}"}
                async with get_client(url=survivor.url, api_key=None, headers=headers) as client:
                    totals += await batch(client, f"r{number}", inbox, crash)
                if number < kills - 1:
                    victim, survivor = survivor, victim.ready()
        logs = first.log.read_text() + second.log.read_text()
        totals["runs recovered"] = logs.count("Re-enqueued recovered run")
    assert max(Counter(map(tuple, inbox.envelopes)).values()) == 1
    noted = Counter(servers.notes(folder))
    assert set(noted.values()) == {1} and len(noted) > totals["threads"] // 2
    print(f"{kills} kills: {dict(totals)}, {len(inbox.envelopes)} delivered")
