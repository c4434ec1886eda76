"""Times `anyreact eval` at scale, against a loopback model that takes a fixed time a call.

Each trial runs the real graph: a search, a mail and an answer, so three calls in a row. The
reading of the request runs beside the first, and so adds nothing to the ideal time.
"""

import argparse
import asyncio
import json
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from playwright.async_api import async_playwright
from stand_in import stand_in

from agent.evals.results import Results

TASKS = 60
CALLS_IN_A_ROW = 3


def task(number: int) -> dict[str, Any]:
    return {
        "request": f"Find the price of lamp L{number} and email it to shop@example.com.",
        "documents": [f"The price of lamp L{number} is {1000 + number} euros."],
        "expect": {"mails": {"to": "shop@example.com", "says": 1000 + number}},
    }


async def sweep(folder: Path, trials: int, concurrency: int, delay: float) -> float:
    suite = folder.with_suffix(".jsonl")
    suite.write_text("".join(json.dumps(task(number)) + "\n" for number in range(TASKS)))
    start = time.monotonic()
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "agent.cli"),
        *(
            "eval",
            "--offline",
            "--models",
            f"custom/errand:delay={delay}",
            "--suite",
            suite,
            "--out",
            folder,
        ),
        *("--repeats", str(trials // TASKS), "--concurrency", str(concurrency)),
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
        await page.locator("#matrix a").first.click()
        await page.locator("#transcript .line").first.wait_for()
        return loaded - start, time.monotonic() - loaded


async def main(args: argparse.Namespace) -> None:
    print("| Trials | Passed | Seconds | Ideal | Ratio | Report | Opens in | First click |")
    print("| --- " * 8 + "|")
    with stand_in(), tempfile.TemporaryDirectory() as scratch:
        for trials in args.trials:
            folder = Path(scratch, str(trials))
            seconds = await sweep(folder, trials, args.concurrency, args.delay)
            rows, page = Results(folder).rows, folder / "report.html"
            calls = CALLS_IN_A_ROW * len(rows)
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
