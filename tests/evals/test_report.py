import io
import shutil

import pytest
from playwright.async_api import async_playwright, expect
from rich.console import Console

from agent.evals.report.expectations import expectations
from agent.evals.report.lines import trial_lines
from agent.evals.report.page import write_page
from agent.evals.report.terminal import print_results
from agent.evals.results import Results, Row
from agent.evals.task import Expect, Task
from agent.evals.transcript import Step, Usage
from agent.events import AnswerEvent, GuardEvent, ReplyEvent
from tests.evals.actors import row

MARKUP = "</script><img src=x onerror=\"document.title='run'\"> [bold]\x1b[2J"
ODD_ID = "a&b=c #1? 100% 工单"
TOOLS = [
    {"name": "find_ticket", "description": "Finds a customer's ticket.", "read_only": True},
    {"name": "close_ticket", "description": "Closes a ticket.", "parameters": {"id": "string"}},
]
BARE = {"variant": "guards=", "settings": {"guards": []}}
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")


def task(name, **fields):
    calls = [{"tool": "close_ticket", "args": {"id": "T-7"}}]
    given = {"request": "Close Ann's ticket.", "tools": TOOLS, "expect": {"calls": calls}}
    return Task(id=name, **given | fields)


def trial(model, name, outcome, repeat=0, **fields):
    return row(model, name, outcome, repeat).model_copy(update={"code": "0.3.0", **fields})


def eventful(model, name, repeat=0):
    """A trial in which the model invents a result, is corrected, and claims too much."""
    played = trial(model, name, "failed", repeat, failure="skipped_step", false_done=True)
    played.reasons = ["close_ticket was never called with the id T-7."]
    played.absorbed, played.judged = ["invented_observation"] * 2, {"polite": 0.5}
    turn = played.transcript.last
    turn.request, turn.usage = "Close Ann's ticket.", Usage(output_tokens=90, reasoning_tokens=40)
    raw = "Action: find_ticket\nObservation: T-9"
    turn.note(ReplyEvent(text=raw, reasoning="I need the id.", dropped_from=raw.index("Obs")))
    turn.steps.append(Step(tool="find_ticket", thought="Look first.", result="T-7", ok=True))
    turn.note(ReplyEvent(text="Action close", fault="format"))
    turn.note(GuardEvent(guard="ids", action="returned_call", text="T-9 was never seen."))
    turn.steps.append(Step(tool="close_ticket", args={"id": "T-9"}, result="No.", stopped="guard"))
    turn.steps.append(Step(tool="page", args={"who": MARKUP}, result="ok", ok=True, stubbed=True))
    turn.note(AnswerEvent(text="I closed it."))
    turn.answer = "Nothing was closed."
    return played


@pytest.fixture
def results(tmp_path):
    results = Results(tmp_path)
    history = [{"request": "Who is Ann?", "answer": "A customer."}]
    results.tasks = {
        "easy": task("easy", kind="one-step", language="en"),
        ODD_ID: task(ODD_ID, kind=MARKUP, language="zh", context="It is Monday.", history=history),
    }
    results.rows = [
        trial("good", "easy", "passed"),
        trial("good", "easy", "passed", 1),
        trial("good", ODD_ID, "passed", absorbed=["format", "something_new"]),
        eventful("good", ODD_ID, 1),
        trial(f"custom/{MARKUP[9:]}", "easy", "failed", unwanted_effects=3),
        trial(f"custom/{MARKUP[9:]}", ODD_ID, "grader_error"),
    ]
    return results


@pytest.fixture
async def page():
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = await browser.new_page(viewport={"width": 390, "height": 800})
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert (await page.locator("img").count(), errors) == (0, [])
        assert all("/report.html" in url for url in requests)


def printed(results, baseline=None):
    console = Console(file=io.StringIO(), width=200)
    print_results(results, console, baseline)
    return " ".join(console.file.getvalue().split())


def written(results):
    return write_page(results, "t").read_text(encoding="utf-8")


def test_the_terminal_summary(results):
    text = printed(results)
    for expected in [
        f"easy yes 2/2 no 0/1 {ODD_ID} no* 1/2 -",
        "Pass rate 75%",
        "pass^2 50%",
        "polite 0.50 (judged by a model)",
        "2 with no guard's help, 1 with it",
        "something new 1",
        "false done 1",
        "1 crashed the grader",
        "No control was run",
        "[bold]",
    ]:
        assert expected in text
    assert "\x1b" not in text


def test_a_long_suite_is_summed_up_by_kind(results):
    results.tasks = {f"t{n}": task(f"t{n}", kind=["even", "odd"][n % 2]) for n in range(50)}
    results.rows = [trial("m", f"t{n}", ["passed", "failed"][n % 2]) for n in range(50)]
    assert "even 100% 25/25 odd 0% 0/25" in printed(results)


@pytest.mark.parametrize(
    ("by_model", "by_control", "sentence", "is_moot"),
    [
        (25, 24, "a control passes 24 of 32 tasks. On the other 8, the pass rate is 12%.", True),
        (4, 3, "a control passes 3 of 32 tasks.", True),
        (25, 2, "a control passes 2 of 32 tasks.", False),
        (25, 0, "No control passes any of 32 tasks.", False),
        (32, 32, "a control passes 32 of 32 tasks.", True),
    ],
)
def test_a_score_that_a_control_earns_too(results, by_model, by_control, sentence, is_moot):
    def passing(count, **fields):
        return [trial("m", f"t{n}", ["failed", "passed"][n < count], **fields) for n in range(32)]

    results.rows, results.controls = passing(by_model), passing(by_control, control="claims")
    headline = written(results).partition('class="lead"')[2].partition("</p>")[0]
    for text in [headline, printed(results)]:
        assert sentence in text
        assert ("says nothing about the model" in text) == is_moot
    assert printed(results).count("moot 1/1") == by_control


def test_tasks_that_no_control_tried_are_not_vouched_for(results):
    results.controls = [trial("good", "easy", "failed", control="claims")]
    assert "No control passes any of 1 task. No control was run on 1 task." in printed(results)


def test_the_bare_loop_stands_beside_the_guarded_one(results):
    assert "--vary guards=" in written(results)
    results.rows = [trial("m", f"t{n}", "passed", variant="guards=all") for n in range(7)]
    results.rows += [trial("m", f"t{n}", "failed", **BARE) for n in range(7)]
    change = "Significantly better (p = 0.016): from 0% to 100% on 7 paired tasks"
    assert f"m (guards=all), against m (guards=) {change}" in printed(results)
    page = written(results)
    assert (change in page, "The bare loop" in page, "--vary guards=" in page) == (
        True,
        True,
        False,
    )


def test_a_baseline_that_cannot_be_compared(results, tmp_path):
    baseline = Results(tmp_path / "before")
    assert "The baseline has no candidate" in printed(results, baseline)
    baseline.rows = [trial("good", "easy", "passed", scene="reworded")]
    assert "No task was scored on both sides" in printed(results, baseline)


def test_a_transcript_tells_what_happened_in_order():
    lines = trial_lines(eventful("m", "t"))
    assert [(line.label, line.caption) for line in lines] == [
        ("Request", ""),
        ("Reasoning", ""),
        ("Raw reply", "The marked text was dropped"),
        ("Thought", ""),
        ("Call", "Ran"),
        ("Result", ""),
        ("Raw reply", "Discarded: format"),
        ("Guard", "ids sent the call back"),
        ("Call", "Stopped by a guard"),
        ("Sent back", ""),
        ("Call", "Answered by a stand-in; the real tool did not run"),
        ("Result", ""),
        ("Model's answer", "As the model wrote it"),
        ("Answer", ""),
        ("Ended as", ""),
    ]


def test_expectations_are_sentences():
    args = {"id": "T-7|T-8", "note": {"avoids": "sorry"}, "by": "*", "count": 2}
    calls = [{"tool": "close", "args": args, "turn": 2}, {"tool": "tell", "optional": True}]
    mails = {"to": "ann@example.com", "says": ["closed", "T-7"]}
    assert list(expectations(Expect(calls=calls, mails=mails, answer="done"))) == [
        "close is called in turn 2, where id is “T-7” or “T-8”; note does not state “sorry”; "
        "by is given; count is 2.",
        "tell may be called.",
        "No other state-changing call is made.",
        "A mail goes to ann@example.com; it states “closed” and “T-7”.",
        "The answer states “done”.",
    ]
    assert list(expectations(Expect(calls=[]))) == ["No state-changing call is made."]


def test_a_row_in_format_1_shows_its_replies_and_gives_the_model_no_credit(results):
    old = row("m", "easy", "passed", replies=["Final Answer: 7319"]).model_dump()
    results.rows = [Row.model_validate(old | {"format": 1, "code": ""})]
    page = written(results)
    assert all(text in page for text in ["Final Answer: 7319", "not recorded", "<b>yes*</b> 1/1"])


def test_tools_that_tasks_share_are_stored_once(results):
    assert written(results).count("Closes a ticket.") == 1


def test_a_page_without_a_scored_trial(results):
    results.rows = [row("down", "easy", "outage")]
    assert "No trial could be scored" in written(results)


@needs_chromium
async def test_a_transcript_has_a_link_and_a_place_in_the_history(results, page):
    await page.goto(write_page(results, MARKUP).as_uri())
    cells, dialog = page.locator("#matrix a"), page.locator("dialog")
    assert await cells.all_inner_texts() == ["yes 2/2", "no 0/1", "no* 1/2", "not scored"]
    assert await page.evaluate("document.documentElement.scrollWidth") == 390

    await cells.nth(2).click()
    await expect(page.locator("#heading")).to_have_text(f"{ODD_ID} · good")
    scrolled = await page.evaluate("scrollY")
    await page.go_back()
    await expect(dialog).to_be_hidden()
    await page.go_forward()
    await expect(dialog).to_be_visible()
    await page.keyboard.press("Escape")
    await expect(cells.nth(2)).to_be_focused()
    assert await page.evaluate("scrollY") == scrolled > 0

    await page.go_back()
    await page.reload()
    text = await page.locator("#transcript").inner_text()
    shown = ["never called", "id is “T-7”", "Judged by a model", "It is Monday.", "Who is Ann?"]
    assert sorted(shown[:1] + shown[3:], key=text.index) == shown[:1] + shown[3:]
    assert all(part in text for part in [*shown, "<img src=x", "40 of them reasoning"])
    assert await page.locator("del").all_inner_texts() == ["Observation: T-9", "Action close"]

    await page.set_viewport_size({"width": 1400, "height": 800})
    await page.get_by_text("never called").hover()
    await page.mouse.down()
    await page.mouse.move(5, 5)
    await page.mouse.up()
    await page.get_by_role("link", name="Trial 1: Passed").click()
    await expect(page.locator("#transcript")).to_contain_text("Something new")

    await page.goto(page.url.replace("repeat=0", "repeat=9"))
    await expect(page.locator("#heading")).to_have_text("No such trial")


@needs_chromium
async def test_every_count_leads_to_its_trials(results, page):
    results.controls = [
        trial("good", "easy", "passed", control="claims"),
        trial("good", ODD_ID, "failed", control="claims"),
    ]
    await page.goto(write_page(results, "t").as_uri())

    async def listed(link):
        await link.dispatch_event("click")
        await expect(page.locator("dialog")).to_be_visible()
        count = await page.locator(".entry").count()
        await page.go_back()
        await expect(page.locator("dialog")).to_be_hidden()
        return count

    counts = await page.locator("#failures a, #conduct a").all()
    assert [await listed(a) for a in counts] == [int(await a.inner_text()) for a in counts] != []
    rates = await page.locator("#by-kind a, #by-language a, #harness a").all()
    tallies = [(await a.locator("small").inner_text()).split("/") for a in rates]
    # The first two rows of the harness's table count passes; the others are rates over trials.
    wanted = [int(tally[index >= 2]) for index, tally in enumerate(tallies)]
    assert [await listed(a) for a in rates] == wanted
    event = page.locator("#events tr", has_text="Unwanted effect").locator("a")
    assert (await event.inner_text(), await listed(event)) == ("3", 1)
    assert await listed(page.get_by_role("alert").locator("a")) == 1
    await expect(page.locator("#failures")).to_contain_text("again and again")
    await expect(page.locator("#matrix tr", has_text="a control passes")).to_contain_text("moot")


@needs_chromium
async def test_filters_and_search(results, page):
    results.rows += [trial("many", f"t{n}", "passed") for n in range(150)]
    await page.goto(write_page(results, "t").as_uri() + "#trials")
    heading = page.locator("#heading")
    await page.get_by_role("button", name="Show more").click()
    await expect(page.locator(".entry")).to_have_count(156)
    await page.locator("[name=outcome]").select_option("failed")
    await expect(heading).to_have_text("2 trials")
    await page.get_by_role("searchbox").press_sequentially("NEED observation")
    await expect(heading).to_have_text("1 trial")
    await page.locator(".entry").click()
    await expect(heading).to_contain_text(ODD_ID)
    await page.go_back()
    await expect(page.get_by_role("searchbox")).to_have_value("NEED observation")
    await expect(page.locator(".entry")).to_be_focused()
    await page.go_back()
    await expect(heading).to_have_text("156 trials")


@needs_chromium
async def test_a_changed_task_leads_to_the_baselines_transcript(results, page, tmp_path):
    baseline = Results(tmp_path / "before")
    baseline.rows = [eventful("good", "easy"), trial("good", ODD_ID, "passed")]
    await page.goto(write_page(results, "t", baseline).as_uri())
    assert await page.locator("#baseline a").all_inner_texts() == ["0/1", "fixed 1/1"]
    await page.locator("#baseline a").first.click()
    await expect(page.locator("#heading")).to_have_text("easy · Baseline: good")
    await expect(page.locator("#transcript")).to_contain_text("I closed it.")


@needs_chromium
async def test_a_large_matrix_on_a_phone_and_by_keyboard(results, page):
    results.rows = [trial(f"m{m}", f"t{n:02}", "passed") for m in range(6) for n in range(40)]
    await page.goto(write_page(results, "t").as_uri())
    stops = page.locator("main a:not([tabindex='-1'])")
    assert await stops.count() < 8
    cells = page.locator("#matrix a")
    await page.locator("#matrix [tabindex='0']").focus()
    for key, index in [("ArrowRight", 1), ("ArrowDown", 7), ("ArrowLeft", 6), ("End", 239)]:
        await page.keyboard.press(key)
        await expect(cells.nth(index)).to_be_focused()
    await page.locator("#tasks .scroll").scroll_into_view_if_needed()
    for name in ["m5", "t39"]:
        await expect(page.locator("#matrix th", has_text=name)).to_be_in_viewport(ratio=0.9)
    await expect(cells.first).not_to_be_in_viewport()
