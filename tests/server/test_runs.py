"""Runs and threads, on both servers."""

import asyncio
import io
import json
import sys
import threading

import pytest

from agent.cli.main import main
from tests.support.errands import errand, run_errand
from tests.support.examples import example
from tests.support.provider import Reply, action, call, mail

ANN, LISTED = "ann@example.com", "al@example.org"
APPROVE = {"command": {"resume": {"decisions": [{"type": "approve"}]}}}


async def test_two_assistants_stream_and_mail(stack, client, ask):
    model = stack.model
    settings = {"model": "custom/listed-1", "system_prompt": "Be {brief}.", "tool_calling": "text"}
    brief = await client.assistants.create("agent", config={"configurable": settings})
    formal = await client.assistants.create(
        "agent", context={"model": "custom/listed-2", "system_prompt": "Be formal."}
    )

    model.script(
        action("network_search", query="lighthouse"),
        "Thought: x\nAnswer: The tower stands 63 metres tall.",
    )
    stream = client.runs.stream(
        None, brief["assistant_id"], input={"messages": ["How tall?"]}, stream_mode="messages-tuple"
    )
    parts = [part.data[0] async for part in stream if part.event == "messages"]
    tokens = [
        p["content"] for p in parts if not p["type"].lower().startswith("tool") and p["content"]
    ]
    assert "".join(tokens) == "The tower stands 63 metres tall." and len(tokens) > 1
    assert model.requests[-1]["model"] == "listed-1" and model.said().startswith("Be {brief}.")
    assert "first lit in 1874" in model.said()

    model.script(mail(ANN, "Hello."), "I have sent it.")
    paused = await ask(f"Send {ANN} a greeting.", formal["assistant_id"])
    assert paused["pauses"][0]["action_requests"][0]["name"] == "email"
    malformed = await ask({"command": {"resume": "yes"}}, formal["assistant_id"])
    assert "decisions" in malformed["pauses"][0]["error"] and not stack.inbox.mails
    output = await ask(APPROVE, formal["assistant_id"])
    assert (output["status"], stack.inbox.envelopes) == ("done", [[ANN]])
    assert model.requests[-1]["model"] == "listed-2" and model.said().startswith("Be formal.")


async def test_jobs_run_concurrently(stack, client):
    meeting = threading.Barrier(5, timeout=60)
    stack.model.respond = lambda body: f"Number {meeting.wait()}."
    runs = [client.runs.wait(None, "agent", input={"messages": ["Hi"]}) for _ in range(5)]
    assert len({output["messages"][-1]["content"] for output in await asyncio.gather(*runs)}) == 5


async def test_studio_gets_a_form_and_a_mistake_gets_its_name(client):
    (assistant,) = await client.assistants.search(metadata={"created_by": "system"})
    schemas = await client.assistants.get_schemas(assistant["assistant_id"])
    fields = schemas["context_schema"]["properties"]
    assert fields["system_prompt"]["langgraph_type"] == "prompt"
    assert all(field["description"] and field["langgraph_nodes"] for field in fields.values())
    with pytest.raises(Exception, match="max_steps"):
        await client.runs.wait(None, "agent", input={"messages": ["Hi"]}, context={"max_steps": 0})
    with pytest.raises(Exception, match="Did you mean max_steps"):
        await client.assistants.create("agent", context={"max_step": 3})


async def test_a_mail_cancelled_on_its_way_goes_once_until_it_is_asked_for_again(
    stack, client, thread, ask, until
):
    stack.model.respond, stack.inbox.pause = run_errand, 2
    run = await client.runs.create(thread, "agent", input=errand(LISTED))
    await until(lambda: stack.inbox.mails)
    await client.runs.cancel(thread, run["run_id"], wait=True)
    stack.inbox.pause = 0
    retried = await ask({"input": errand(LISTED)})
    assert "An earlier attempt" in str(retried["messages"]) and len(stack.inbox.mails) == 1
    assert retried["status"] == "done" or "unknown" in retried["messages"][-1]["content"]
    assert ((await ask({"input": errand(LISTED)}))["status"], len(stack.inbox.mails)) == ("done", 2)


@pytest.mark.parametrize("running", ["dev"], indirect=True)
@pytest.mark.parametrize(("how", "again"), [("interrupt", None), ("rollback", errand(LISTED))])
async def test_continuing_or_rolling_back_does_not_resend(
    stack, client, thread, ask, until, how, again
):
    stack.model.respond, stack.inbox.pause = run_errand, 2
    run = await client.runs.create(thread, "agent", input=errand(LISTED))
    await until(lambda: stack.inbox.mails)
    await client.runs.cancel(thread, run["run_id"], wait=how == "interrupt", action=how)
    output = await ask({"input": again})
    assert "An earlier attempt" in str(output["messages"]) and len(stack.inbox.mails) == 1


async def test_a_cancelled_tool_and_a_raising_one_leave_a_thread_that_works(
    stack, client, thread, ask
):
    stack.model.script(call("gauge", seconds=60), call("gauge", seconds=0), "It is broken.", "Hi.")
    run = await client.runs.create(thread, "agent", input={"messages": ["Gauge it."]})
    async with asyncio.timeout(30):
        while (await client.threads.get_state(thread))["next"] != ["tools"]:  # noqa: ASYNC110
            await asyncio.sleep(0.1)
    await client.runs.cancel(thread, run["run_id"], wait=True)
    assert (await ask("Once more."))["status"] == "done"
    assert "outcome is unknown" in stack.model.said() and "gauge is broken" in stack.model.said()
    assert (await ask("Hello"))["messages"][-1]["content"] == "Hi."


async def test_a_new_message_during_an_approval_sends_nothing(stack, ask):
    stack.model.script(mail(ANN, "It is ready."), "Hi.")
    assert (await ask({"input": errand(ANN)}))["pauses"]
    output = await ask("Hello")
    assert (output["status"], output["pauses"], stack.inbox.mails) == ("done", [], [])


async def test_two_runs_on_one_thread_lose_no_turn(stack, client, thread):
    stack.model.script(Reply("Noted.", pause=0.1))
    runs = [client.runs.wait(thread, "agent", input={"messages": [text]}) for text in "AB"]
    outputs = await asyncio.gather(*runs, return_exceptions=True)
    refused = [output for output in outputs if isinstance(output, Exception)]
    assert all("in progress" in str(error) for error in refused) and len(refused) < 2
    state = await client.threads.get_state(thread)
    assert len(state["values"]["messages"]) == 2 * (2 - len(refused))


async def test_an_mcp_tool_waits_for_approval(stack, ask):
    stack.model.script(call("create_ticket", title="Printer"), call("list_tickets"), "Created.")
    assert (await ask("Open a ticket for the printer."))["pauses"]
    assert (await ask(APPROVE))["status"] == "done"
    assert "Printer" in str(stack.model.requests[-1]["messages"][-1]["content"])


def test_the_cli_uses_a_deployed_server(stack, monkeypatch, capsys):
    url = ["--url", stack.server.url]
    assert main(["run", "Hi", *url]) == 2 and "ANYREACT_API_TOKEN" in capsys.readouterr().err
    monkeypatch.setenv("ANYREACT_API_TOKEN", stack.tokens["ann"])
    assert main(["run", "Hi", "--model", "custom/other", *url]) == 2
    assert "ANYREACT_MODELS" in capsys.readouterr().err

    stack.model.respond = run_errand
    assert main(["run", f"Tell {ANN} that it is ready.", "--json", *url]) == 1
    result = json.loads(capsys.readouterr().out)
    assert result["status"] == "needs_approval" and not stack.inbox.mails
    monkeypatch.setattr(sys, "stdin", io.StringIO(""))
    assert main(["chat", "--yes", "--thread", result["thread"], *url]) == 0
    assert capsys.readouterr().out.count(f"I have emailed {ANN}.") == 1
    assert stack.inbox.envelopes == [[ANN]]


def test_the_sdk_example(stack, monkeypatch):
    monkeypatch.setenv("ANYREACT_API_TOKEN", stack.tokens["ann"])
    stack.model.respond = run_errand
    shown = example("sdk_client.py", stack.server.url, f"Tell {ANN} that it is ready.", typed="y\n")
    assert f"done: I have emailed {ANN}." in shown and stack.inbox.envelopes == [[ANN]]
