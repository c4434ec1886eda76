"""What the coach offers and checks. The model is a script, so nothing here shows its quality."""

import json

import pytest

from agent import build_graph
from agent.tools import read_only
from tests.support.asking import answer, results
from tests.support.desk import Desk

SMALL = "custom/tiny-1b"
LED = {"model": SMALL}


def plan(*parts):
    has_condition = any(len(part) > 2 for part in parts)
    stated = [
        ({"if": next(iter(more), "always")} if has_condition else {}) | {"words": w, "tool": tool}
        for w, tool, *more in parts
    ]
    return json.dumps({"thought": "So.", "has_condition": has_condition, "parts": stated})


def says(text):
    return json.dumps({"answer": text})


def take(action, *calls, **more):
    made = {"calls": list(calls)} if calls else {}
    return json.dumps({"thought": "So.", "action": action, **made, **more})


def find(customer):
    return take("find_ticket", {"customer": customer})


def close(*tickets):
    return take("close_ticket", *({"id": ticket} for ticket in tickets))


@pytest.fixture
def desk():
    return Desk()


@pytest.fixture
def ask(provider, desk):
    def ask(text, *replies, more=(), **settings):
        provider.script(*replies)
        graph = build_graph([*desk.tools(), *more])
        return graph.invoke({"messages": [text]}, context={"model": SMALL, **settings})

    return ask


def schema(provider, index):
    return provider.requests[index]["response_format"]["json_schema"]["schema"]


def offered(provider, index):
    branches = schema(provider, index)["anyOf"]
    return {name for one in branches for name in one["properties"]["action"]["enum"]}


def listing(*records):
    @read_only
    def find_tickets(customer: str) -> str:
        """Finds a customer's tickets."""
        return json.dumps(records)

    return find_tickets


BOS = [{"id": "T-3", "of": "Bo Ek"}, {"id": "T-4", "of": "Bo Li"}]
AT_ONCE = take("straight_away")
FIND = take("find_tickets", {"customer": "Bo"})


def states(output):
    return [line["state"] for line in output["checklist"]]


def test_it_must_look_before_it_acts_and_each_prompt_extends_the_last(provider, ask, desk):
    steps = [plan(("Close Ann's ticket", "close_ticket")), AT_ONCE, find("Ann"), close("T-7")]
    output = ask("Close Ann's ticket", *steps, says("It is closed."))
    assert (output["status"], answer(output), desk.done) == ("done", "It is closed.", ["T-7"])
    assert offered(provider, 2) == {"find_ticket", "get_deploy"}
    assert "close_ticket" in offered(provider, 3) and "set_light" not in offered(provider, 3)
    first, second, third = (request["messages"] for request in provider.requests[2:])
    assert second[: len(first)] == first and third[: len(second)] == second


def test_a_made_up_id_is_not_used_and_not_shown_again(provider, ask, desk):
    steps = [plan(("Close Ann's", "close_ticket")), AT_ONCE, find("Bo"), close("T-1"), find("Ann")]
    ask("Close Ann's", *steps, close("T-7"), says("Closed."))
    assert desk.done == ["T-7"] and offered(provider, 4) == {"find_ticket", "get_deploy"}
    assert "T-1" not in provider.said(4)


def test_the_one_record_found_is_opened(ask):
    @read_only
    def get_ticket(ticket_id: str) -> str:
        """Shows a ticket."""
        return f"{ticket_id} is Omar's."

    steps = [plan(("Whose?", "look_up")), take("information"), AT_ONCE, FIND]
    steps += [take("given"), says("Omar's.")]
    assert results(ask("Whose?", *steps, more=[listing(BOS[0]), get_ticket]))[1] == "T-3 is Omar's."


def test_code_compares_the_figures_and_only_one_branch_is_offered(provider, ask, desk):
    desk.states = ["140 errors in run R-9"]
    stated = plan(("close T-1", "close_ticket", "under 20"), ("light on", "set_light", "otherwise"))
    figures = json.dumps({"found": "140", "thought": "So.", "limit": "20"})
    steps = [take("only_if"), take("get_deploy", {}), take("enough"), figures, take("no")]
    steps += [take("set_light", {"state": "on"}), says("It is on."), take("not_done")]
    output = ask("If it is under 20 close T-1, else light on", stated, *steps)
    assert schema(provider, 4)["properties"]["found"]["enum"] == ["140"]
    assert "140 is more than 20." in provider.said(5)
    assert (output["status"], desk.done, states(output)) == ("done", ["on"], ["not needed", "done"])


def test_a_step_that_was_put_off_is_neither_run_nor_claimed(ask, desk):
    stated = plan(("Close T-1", "close_ticket"), ("when I say", "not_now"))
    steps = [take("not_yet"), AT_ONCE, take("not_yet"), says("I closed it."), take("done")]
    output = ask("Close T-1 when I say", stated, *steps)
    assert (desk.done, answer(output)) == ([], "This was not done: Close T-1")


def test_an_order_that_no_tool_meets_is_not_done(ask):
    steps = [plan(("Paint it", "look_up")), take("action"), plan(("Paint it", "reply"))]
    output = ask("Paint it", *steps, says("I painted it."))
    assert (output["status"], answer(output)) == ("incomplete", "This was not done: Paint it")


def test_it_may_poll(ask, desk):
    stated = plan(("Wait for it", "watch"), ("light on", "set_light"))
    polls = [json.dumps({"action": word}) for word in ["going_on"] * 3 + ["over"]]
    steps = [take("now"), take("get_deploy", {}), *polls, take("set_light", {"state": "on"})]
    output = ask("Wait for it, then light on", stated, *steps, says("On."))
    assert results(output) == ["running", "running", "running", "finished", "ok"]


@pytest.mark.parametrize(
    ("picked", "replies", "done", "state"),
    [
        (["T-3"], ["plural", "included", "included"], ["T-3", "T-4"], "done"),
        (["T-3", "T-4"], ["plural", "excluded", "included"], ["T-4"], "done"),
        (["T-3", "T-4"], ["plural", "excluded", "excluded"], [], "not needed"),
        (["T-3", "T-4"], ["singular"], [], "waiting"),
        (["T-3"], ["singular"], [], "waiting"),
        (["T-3"], ["ranked"], ["T-3"], "done"),
    ],
)
def test_which_of_several_records_are_meant(ask, desk, picked, replies, done, state):
    steps = [plan(("Close Bo's", "close_ticket")), AT_ONCE, FIND, close(*picked)]
    steps += map(take, replies)
    output = ask("Close Bo's", *steps, says("Which?"), take("not_done"), more=[listing(*BOS)])
    assert (output["status"], desk.done, states(output)) == ("done", done, [state])


def test_a_wait_that_the_user_put_first_comes_first(ask):
    stated = plan(("light on", "set_light"), ("wait for it", "watch"))
    over = json.dumps({"action": "over"})
    steps = [take("now"), take("get_deploy", {}), over, take("set_light", {"state": "on"})]
    output = ask("Wait for it, then light on", stated, *steps, says("On."))
    assert results(output) == ["running", "ok"]


def test_a_condition_and_its_opposite_are_settled_once(ask, desk):
    stated = plan(
        ("close T-1", "close_ticket", "it is up"), ("light on", "set_light", "it is down")
    )
    steps = [take("opposite"), AT_ONCE, take("get_deploy", {}), take("enough"), take("no")]
    steps += [take("set_light", {"state": "on"}), says("It is on."), take("not_done")]
    output = ask("If it is up close T-1, if it is down light on", stated, *steps)
    assert (desk.done, states(output)) == (["on"], ["not needed", "done"])


@pytest.mark.parametrize(
    ("then", "done", "state"),
    [
        ([take("follows")], ["blue"], "done"),
        ([take("made_up"), take("get_deploy", {}), take("ask_user")], [], "waiting"),
    ],
)
def test_a_word_that_nobody_gave_must_follow_from_the_request(ask, desk, then, done, state):
    steps = [plan(("lumière bleue", "set_light")), AT_ONCE, take("set_light", {"state": "blue"})]
    output = ask("lumière bleue", *steps, *then, says("Laquelle ?"))
    assert (desk.done, states(output)) == (done, [state])


@pytest.mark.parametrize(("kind", "status"), [("information", "done"), ("action", "incomplete")])
def test_a_tool_on_a_nearby_subject_is_not_called(provider, desk, kind, status):
    provider.script(plan(("Paint T-1", "close_ticket")), take("other"), take(kind), says("No."))
    output = build_graph(desk.tools()[2:]).invoke({"messages": ["Paint T-1"]}, context=LED)
    assert (desk.done, output["status"]) == ([], status)


def test_it_may_not_skip_for_a_rule_of_its_own(provider, ask, desk):
    steps = [plan(("Close T-1", "close_ticket")), AT_ONCE, take("skip"), take("obstacle")]
    ask("Close T-1", *steps, close("T-1"), says("Closed."))
    assert desk.done == ["T-1"] and "skip" not in offered(provider, 4)


@pytest.mark.parametrize(("then", "tries"), [(["permanent", "skip"], 1), (["temporary"], 2)])
def test_a_failure_is_reported_by_code(ask, then, tries):
    steps = [plan(("Close T-0", "close_ticket")), AT_ONCE, close("T-0"), *map(take, then)]
    output = ask("Close T-0", *steps, says("I closed it."))
    assert output["status"] == "incomplete" and "I closed it" not in answer(output)
    assert "it is locked" in answer(output) and len(output["receipts"]) == tries


def test_only_a_file_that_was_found_can_be_attached(provider, documents):
    (documents / "lease.txt").write_text("The lease of the pier runs until May.")
    mail = {"recipient": "ann@example.com", "subject": "Lease", "body": "Until May."}
    stated = plan(("Find the lease", "look_up"), ("mail ann@example.com", "email"))
    search = take("network_search", {"query": "lease pier"})
    provider.script(stated, take("now"), search, take("email", mail))
    build_graph().invoke({"messages": ["Find the lease, mail ann@example.com"]}, context=LED)
    [sending] = [
        b for b in schema(provider, 3)["anyOf"] if "email" in str(b["properties"]["action"])
    ]
    fields = sending["properties"]["calls"]["items"]["properties"]
    assert fields["attachments"]["items"]["enum"] == ["lease.txt"]


def test_a_figure_worked_out_in_its_head_is_worked_out_again_by_a_tool(provider):
    provider.script(
        plan(("When is 45 days after 2026-12-11?", "look_up")),
        take("information"),
        take("calculator", {"query": "45"}),
        take("given"),
        says("It is on 2027-01-21."),
        take("calculator", {"query": "2026-12-11 + 45 days"}),
        take("given"),
        says("It is on 2027-01-25."),
    )
    output = build_graph().invoke({"messages": ["When is 45 days after 2026-12-11?"]}, context=LED)
    assert answer(output) == "It is on 2027-01-25." and offered(provider, 5) == {"calculator"}


def test_a_total_reaches_the_mail_although_its_recipient_is_found_later(documents, provider):
    (documents / "fees.csv").write_text("Pier,Fee\nNorth,120\nSouth,35\n")
    (documents / "staff.txt").write_text("The warden is at ann@example.com.")

    def mail(to, body):
        return take("email", {"recipient": to, "subject": "Fees", "body": body})

    provider.script(
        plan(("Total fees.csv", "look_up"), ("mail the warden", "email")),
        take("now"),
        take("query_table", {"source": "fees.csv"}),
        mail("warden", "Here is the total."),
        mail("warden", "The total is 155."),
        take("network_search", {"query": "warden"}),
        mail("ann@example.com", "Here is the total."),
        says("Done."),
    )
    output = build_graph().invoke({"messages": ["Total fees.csv, mail the warden"]}, context=LED)
    calls = (call for m in output["messages"] if m.type == "ai" for call in m.tool_calls)
    [sent] = [call["args"] for call in calls if call["name"] == "email"]
    assert (sent["recipient"], sent["body"]) == ("ann@example.com", "The total is 155.")


def test_without_a_usable_plan_the_model_goes_on_alone(ask, desk):
    step = json.dumps({"action": "close_ticket", "action_input": {"id": "T-1"}})
    output = ask("Close T-1", "No.", step, json.dumps({"answer": "Closed."}))
    assert (desk.done, output["checklist"][0]["state"]) == (["T-1"], "unchecked")


@pytest.mark.parametrize(
    ("model", "listing", "settings", "is_led"),
    [
        ("custom/unnamed", {"meta": {"n_params": 3_075_000_000}}, {}, True),
        ("custom/moe-a3b-1m", {"meta": {"n_params": 30_000_000_000}}, {}, False),
        ("ollama/llama3.2", {"model_info": {"general.parameter_count": 3_212_000_000}}, {}, True),
        ("custom/large", {}, {}, False),
        ("openai/gpt-4.1", {}, {"guidance": "always"}, True),
        (SMALL, {}, {"guards": ["audit"]}, False),
    ],
)
def test_who_is_led(provider, ask, monkeypatch, model, listing, settings, is_led):
    provider.listing = listing
    for name, value in {"OLLAMA_BASE_URL": provider.url, "OPENAI_BASE_URL": provider.url}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    output = ask("Hi", plan(), take("information"), "Answer: Hello.", model=model, **settings)
    assert ("has_condition" in provider.said(0), output["status"]) == (is_led, "done")


@pytest.mark.parametrize(("asked", "has_week"), [("on Friday", True), ("on 3 May 2021", False)])
def test_this_weeks_days_are_not_offered_for_another_year(provider, ask, asked, has_week):
    @read_only
    def get_log(date: str) -> str:
        """Shows the log of a day, given as YYYY-MM-DD."""
        return "Calm."

    ask(
        f"Log {asked}?", plan(("Log", "look_up")), take("information"), AT_ONCE, "?", more=[get_log]
    )
    assert "get_log" in offered(provider, 3)
    assert ("tomorrow" in str(schema(provider, 3))) == has_week
