"""Loads a real Aegra server with many users' runs, against a model that fails a tenth of its calls.

Run it from the repository's root: PYTHONPATH=. python benchmarks/service.py
"""

import argparse
import asyncio
import re
import secrets
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import psutil
from langgraph_sdk import get_client
from stand_in import stand_in

from tests.support import servers
from tests.support.smtp import Inbox, mail_server

USERS = 10


async def one_run(
    client: Any, number: int, model: str, inbox: Inbox, notes: bool = False
) -> tuple[str, float]:
    """Its status and seconds, once the status has been checked against the mail server."""
    to, start = f"buyer{number}@example.org", time.monotonic()
    request = f"Find the price of lamp L{number} and email it to {to}." + " Then note that." * notes
    thread = (await client.threads.create())["thread_id"]
    output: dict[str, Any] = {}
    async for part in client.runs.stream(
        thread, "agent", input={"messages": [request]}, context={"model": model}
    ):
        assert part.event != "error", part.data
        output = part.data if part.event == "values" else output
    seconds = time.monotonic() - start
    bodies = [mail.get_content() for mail in inbox.mails if mail["to"] == to]
    reported = [message["content"] for message in output["messages"]].count(f"Email sent to {to}.")
    assert len(bodies) == reported <= 1 and (reported or output["status"] != "done"), output
    assert set(re.findall(r"(?:\bL|buyer)(\d+)", f"{output}{bodies}")) == {str(number)}, output
    return output["status"], seconds


async def fairness(server: servers.Server, tokens: list[str]) -> None:
    async def greeting() -> float:
        start = time.monotonic()
        async for _ in other.runs.stream(None, "agent", **greet("custom/answer")):
            pass
        return time.monotonic() - start

    def greet(model: str) -> dict[str, Any]:
        return {"input": {"messages": ["Hello"]}, "context": {"model": model}}

    busy, other = clients_of(server, tokens[:2])
    idle = median([await greeting() for _ in range(15)])
    slow = (busy.runs.create(None, "agent", **greet("custom/answer:delay=14")) for _ in range(100))
    outcomes = await asyncio.gather(*slow, return_exceptions=True)
    refused = sum(isinstance(outcome, Exception) for outcome in outcomes)
    loaded = median([await greeting() for _ in range(15)])
    print(f"A greeting: {idle:.3f} s, and {loaded:.3f} s beside 100 slow runs ({refused} refused)")


def clients_of(server: servers.Server, tokens: list[str]) -> list[Any]:
    headers = ({"Authorization": f"Bearer {token}"} for token in tokens)
    return [get_client(url=server.url, api_key=None, headers=one) for one in headers]


async def load(server: servers.Server, tokens: list[str], inbox: Inbox, args: Any) -> None:
    clients = clients_of(server, tokens)
    turns = [asyncio.Semaphore(args.concurrency // USERS) for _ in clients]
    ended, memory = [], []
    (worker,) = psutil.Process(server.process.pid).children()

    async def run(number: int) -> None:
        async with turns[number % USERS]:
            model = f"custom/errand:fails={args.fails}"
            ended.append(await one_run(clients[number % USERS], number, model, inbox, args.note))
        if len(ended) % (args.runs // 10) == 0:
            memory.append(round(worker.memory_info().rss / 1e6))

    await one_run(clients[0], args.runs, "custom/errand", inbox)
    alone = [await one_run(clients[0], args.runs + i, "custom/errand", inbox) for i in range(1, 10)]
    start = time.monotonic()
    await asyncio.gather(*map(run, range(args.runs)))
    rate, seconds = args.runs / (time.monotonic() - start), [taken for _, taken in ended]
    if args.note:
        noted = Counter(servers.notes(server.folder))
        assert max(noted.values()) == 1 and len(noted) >= Counter(s for s, _ in ended)["done"]
    for user, client in enumerate(clients[1:], 1):
        threads = await client.threads.search(limit=1000)
        assert [t["metadata"]["owner"] for t in threads] == [f"u{user}"] * (args.runs // USERS)
    print(
        f"Statuses: {dict(Counter(status for status, _ in ended))}, each checked against the mail"
    )
    p95 = quantiles(seconds, n=20)[-1]
    print(f"Runs a second: {rate:.1f}. Median {median(seconds):.1f} s, p95 {p95:.1f} s")
    print(f"One run alone, without failures: {median(taken for _, taken in alone):.2f} s")
    print(f"The server's memory in MB, after each tenth of the runs: {memory}")
    await fairness(server, tokens)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="a multiple of 10")
    parser.add_argument("--concurrency", type=int, default=100)
    parser.add_argument("--fails", type=float, default=0.1)
    parser.add_argument("--no-note", dest="note", action="store_false", help="only search and mail")
    args = parser.parse_args()
    tokens = [secrets.token_hex(12) for _ in range(USERS)]
    with (
        tempfile.TemporaryDirectory() as scratch,
        stand_in(),
        mail_server() as inbox,
        servers.databases() as env,
    ):
        (documents := Path(scratch, "documents")).mkdir()
        for number in range(args.runs + 10):
            (documents / f"L{number}.txt").write_text(f"The price of L{number} is {number} euros.")
        folder = servers.project(
            Path(scratch),
            ANYREACT_TOKENS=",".join(f"u{user}:{token}" for user, token in enumerate(tokens)),
            ANYREACT_MODEL="custom/errand",
            ANYREACT_MODELS="custom/*",
            ANYREACT_MODEL_TIMEOUT=30,  # A stall is given up after half of this.
            ANYREACT_DATA_DIR=scratch,
            SEARCH_DIR=documents,
            SMTP_URL=f"smtp://127.0.0.1:{inbox.port}",
            EMAIL_FROM="agent@example.com",
            EMAIL_AUTO_APPROVE="@example.org",
            WORKER_COUNT=1,
        )
        servers.add_note_tool(folder)
        with servers.aegra(folder, **env, N_JOBS_PER_WORKER=str(args.concurrency)) as server:
            try:
                asyncio.run(load(server.ready(), tokens, inbox, args))
            finally:
                print(
                    f"Tracebacks in the server's log: {server.log.read_text().count('Traceback')}"
                )


if __name__ == "__main__":
    main()
