"""Times `anyreact eval` at scale, against a loopback model that takes a fixed time a call.

Each trial runs the real graph: a search, a mail and an answer, so three calls.
"""

import argparse
import asyncio
import json
import os
import re
import shutil
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

from playwright.async_api import async_playwright

from agent.evals.results import Results

TASKS = 60


def task(number: int) -> dict[str, Any]:
    return {
        "request": f"Find the price of lamp L{number} and email it to shop@example.com.",
        "documents": [f"The price of lamp L{number} is {1000 + number} euros."],
        "expect": {"mails": {"to": "shop@example.com", "says": 1000 + number}},
    }


def reply(messages: list[dict[str, Any]]) -> dict[str, Any]:
    results = [message["content"] for message in messages if message["role"] == "tool"]
    if len(results) > 1:
        return {"role": "assistant", "content": "I have emailed the price to shop@example.com."}
    name, args = "network_search", {"query": "price of the lamp"}
    if results:
        body = results[0].partition(" (source")[0]
        name, args = "email", {"recipient": "shop@example.com", "subject": "Price", "body": body}
    function = {"name": name, "arguments": json.dumps(args)}
    call = {"index": 0, "id": f"call_{len(results)}", "type": "function", "function": function}
    return {"role": "assistant", "tool_calls": [call]}


async def serve(delay: float, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    try:
        while head := await reader.readuntil(b"\r\n\r\n"):
            size = int(re.findall(rb"(?i)content-length: (\d+)", head)[0])
            request = json.loads(await reader.readexactly(size))
            await asyncio.sleep(delay)
            chunk = {
                "choices": [
                    {"index": 0, "delta": reply(request["messages"]), "finish_reason": "stop"}
                ],
                "usage": {"prompt_tokens": size // 4, "completion_tokens": 20, "total_tokens": 0},
            }
            body = f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode()
            writer.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n")
            writer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    except (asyncio.IncompleteReadError, ConnectionError):
        writer.close()


async def sweep(folder: Path, trials: int, concurrency: int, port: int) -> float:
    suite = folder.with_suffix(".jsonl")
    suite.write_text("".join(json.dumps(task(number)) + "\n" for number in range(TASKS)))
    start = time.monotonic()
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "agent.cli"),
        *("eval", "--offline", "--models", "custom/stand-in", "--suite", suite, "--out", folder),
        *("--repeats", str(trials // TASKS), "--concurrency", str(concurrency)),
        env=os.environ | {"CUSTOM_BASE_URL": f"http://127.0.0.1:{port}/v1"},
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output, _ = await process.communicate()
    if process.returncode:
        sys.exit(output.decode()[-2000:])
    return time.monotonic() - start


async def open_report(page_path: Path) -> tuple[float, float]:
    """Seconds until the page has loaded, and from the first click until transcripts show."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page()
        start = time.monotonic()
        await page.goto(page_path.as_uri())
        loaded = time.monotonic()
        await page.locator("#matrix button").first.click()
        await page.locator("dialog[open]").wait_for()
        return loaded - start, time.monotonic() - loaded


async def main(args: argparse.Namespace) -> None:
    server = await asyncio.start_server(partial(serve, args.delay), "127.0.0.1", 0, backlog=1024)
    print("| Trials | Passed | Seconds | Ideal | Ratio | Report | Opens in | First click |")
    print("| --- " * 8 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for trials in args.trials:
            folder = Path(scratch, str(trials))
            port = server.sockets[0].getsockname()[1]
            seconds = await sweep(folder, trials, args.concurrency, port)
            rows, page = Results(folder).rows, folder / "report.html"
            calls = sum(row.transcript.usage.model_calls for row in rows)
            ideal = calls * args.delay / args.concurrency
            opening, click = await open_report(page)
            print(
                f"| {len(rows)} | {sum(row.passed for row in rows)} | {seconds:.1f} | {ideal:.1f} "
                f"| {seconds / ideal:.2f} | {page.stat().st_size / 1e6:.1f} MB "
                f"| {opening:.2f} s | {click:.2f} s |",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, nargs="+", default=[600, 6000])
    parser.add_argument("--concurrency", type=int, default=50)
    parser.add_argument("--delay", type=float, default=1, help="seconds a model call")
    asyncio.run(main(parser.parse_args()))
