import io
import shutil

import pytest
from playwright.async_api import async_playwright
from rich.console import Console

from agent.evals.report.page import write_page
from agent.evals.report.terminal import print_results
from agent.evals.results import Results
from agent.evals.transcript import Step
from tests.evals.actors import row

MARKUP = "</script><img src=x onerror=\"document.title='run'\"> [bold]\x1b[2J"


@pytest.fixture
def results(tmp_path):
    results = Results(tmp_path)
    step = Step(tool="network_search", args={"query": MARKUP}, result=MARKUP, ok=True)
    results.rows = [
        row("good", "easy", "passed"),
        row("good", "easy", "passed", 1),
        row("good", "hard", "passed", absorbed=["format", "something_new"]),
        row("good", "hard", "failed", 1, answer=MARKUP, steps=[step]),
        row(f"custom/{MARKUP[9:]}", "easy", "failed"),
        row(f"custom/{MARKUP[9:]}", "hard", "grader_error"),
    ]
    return results


def test_the_terminal_table(results):
    console = Console(file=io.StringIO(), width=200)
    print_results(results, console)
    text = console.file.getvalue()
    assert "easy yes 2/2 no 0/1 hard no* 1/2 -" in " ".join(text.split())
    for expected in ["Pass rate 75%", "pass^2 50%", "something new 1", "1 crashed the grader"]:
        assert expected in text
    assert "[bold]" in text
    assert "\x1b" not in text


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
async def test_the_page_in_a_browser(results):
    url = write_page(results, MARKUP).as_uri()
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport={"width": 390, "height": 800})
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        await page.goto(url)

        cells = page.locator("#matrix button")
        assert await cells.all_inner_texts() == ["yes 2/2", "no 0/1", "no* 1/2", "not scored"]
        assert "1 trial crashed the grader" in await page.get_by_role("alert").inner_text()
        assert "75%" in await page.locator("#rates").inner_text()
        assert await page.evaluate("document.documentElement.scrollWidth") == 390

        await cells.nth(2).click()
        assert await page.locator("#heading").inner_text() == "hard · good"
        assert MARKUP in await page.locator("#trials details[open]").inner_text()
        await page.keyboard.press("Escape")
        assert not await page.locator("dialog").is_visible()
        assert (await page.locator("img").count(), requests, errors) == (0, [url], [])


def test_a_page_without_a_scored_trial(results):
    results.rows = [row("down", "easy", "outage")]
    assert "No trial could be scored" in write_page(results, "t").read_text(encoding="utf-8")
