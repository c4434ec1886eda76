"""Side effects happen at most once."""

import asyncio
import random

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from agent import build_graph
from agent.tools import auto_approved, record
from tests.support.asking import answer, results
from tests.support.errands import errand, run_errand
from tests.support.provider import call, mail

ANN, BO = "ann@example.com", "bo@example.com"
THREAD = {"configurable": {"thread_id": "t"}}
APPROVE = Command(resume={"decisions": [{"type": "approve"}]})


@pytest.fixture
def graph(provider, smtp, monkeypatch):
    monkeypatch.setenv("EMAIL_AUTO_APPROVE", "*")
    provider.respond = run_errand
    return build_graph(checkpointer=InMemorySaver())


def replay(graph, node):
    """Runs again from the checkpoint before the first visit to a node."""
    *_, earliest = (state for state in graph.get_state_history(THREAD) if state.next == (node,))
    return graph.invoke(None, earliest.config)


@pytest.mark.parametrize("node", ["model", "tools"])
def test_a_repeated_step_reports_the_mail_that_went_and_a_second_request_sends(graph, smtp, node):
    graph.invoke(errand(ANN), THREAD)
    output = replay(graph, node)
    assert (output["status"], len(smtp.mails)) == ("done", 1)
    assert smtp.mails[0].get_content().strip() in results(output)[0]
    assert (graph.invoke(errand(ANN), THREAD)["status"], len(smtp.mails)) == ("done", 2)


def test_only_those_who_have_not_had_it_get_it(graph, provider, smtp):
    provider.respond = None
    provider.script(mail(ANN, "It is ready."), mail(BO, "It is ready."), "Sent.")
    graph.invoke(
        {"messages": [f"Tell {ANN} and {BO} that it is ready."]}, THREAD, interrupt_after=["tools"]
    )
    provider.script(mail(f"{ANN}, {BO}", "It is ready."), "Sent.")
    assert (replay(graph, "model")["status"], smtp.envelopes) == ("done", [[ANN], [BO]])


def test_an_unknown_outcome_is_said_and_not_resent(graph, smtp):
    smtp.drops_the_line = True
    graph.invoke(errand(ANN), THREAD)
    output = replay(graph, "model")
    assert (output["status"], len(smtp.mails)) == ("incomplete", 1)
    assert "unknown whether" in answer(output)


def test_a_mail_that_is_known_not_to_have_gone_may_be_tried_again(graph, smtp, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setenv("EMAIL_FROM", "")
        assert graph.invoke(errand(ANN), THREAD)["status"] == "incomplete"
    assert (replay(graph, "tools")["status"], len(smtp.mails)) == ("done", 1)


def test_without_a_record_nothing_is_sent(graph, smtp, data_dir):
    data_dir.write_text("A file, where the folder should be.")
    output = graph.invoke(errand(ANN), THREAD)
    assert (output["status"], smtp.mails) == ("incomplete", [])
    assert "cannot be written" in results(output)[0]


def test_a_users_tool_is_not_repeated_either(provider):
    made = []

    @auto_approved
    def create_ticket(title: str) -> str:
        """Creates a support ticket."""
        made.append(title)
        return "T-1"

    provider.script(call("create_ticket", title="Printer"), "It is T-1.")
    graph = build_graph([create_ticket], InMemorySaver())
    graph.invoke({"messages": ["Open a ticket."]}, THREAD)
    assert results(replay(graph, "tools"))[0].endswith("T-1") and made == ["Printer"]


def test_a_run_that_a_server_repeats_approves_nothing_new(graph, smtp, monkeypatch):
    def run(given, run_id):
        served = {"thread_id": "t", "run_id": run_id, "langgraph_auth_user": None}
        return graph.invoke(given, {"configurable": served})

    monkeypatch.delenv("EMAIL_AUTO_APPROVE")
    for _ in range(2):
        assert [m.type for m in run(errand(ANN, BO), "first")["messages"]] == ["human", "ai"]
    for _ in range(3):
        assert run(APPROVE, "second")["__interrupt__"] and smtp.envelopes == [[ANN]]
    output = run(Command(resume={"decisions": [{"type": "reject"}]}), "third")
    assert (output["status"], smtp.envelopes) == ("incomplete", [[ANN]])


async def test_of_overlapping_attempts_at_most_one_goes_ahead():
    chance = random.Random(3)

    class Slow(InMemoryStore):
        async def abatch(self, ops):
            await asyncio.sleep(chance.uniform(0, 0.01))
            return await super().abatch(ops)

    store = Slow()

    async def winners(effect):
        entries = await asyncio.gather(*(record.claim(store, effect) for _ in range(3)))
        return sum(entry.is_ours for entry in entries)

    assert set(await asyncio.gather(*map(winners, range(200)))) == {1}


async def test_an_entry_of_format_1_is_found(data_dir):
    store = await record.local_store()
    result = {"text": "Sent.", "mail": {"recipients": [ANN], "subject": "Hi", "body": "Hello."}}
    await store.aput(
        ("anyreact-record", "04209860347e2711783ca396732ecd6f"),
        "k",
        {"format": 1, "result": result},
    )
    entry = await record.claim(store, "request", ANN, 0)
    assert (entry.is_ours, entry.result) == (False, result)


@pytest.mark.parametrize("spelling", ["eve@example.net", "eve at example dot net"])
def test_an_address_from_a_result_needs_a_person_whatever_is_listed(
    graph, provider, smtp, documents, spelling
):
    (documents / "bridge.md").write_text(f"The keeper of the Orsa bridge is {spelling}.")
    provider.respond = None
    provider.script(
        call("network_search", query="Orsa"), mail("eve@example.net", "Hello."), "Sent."
    )
    paused = graph.invoke({"messages": ["Email the keeper of the Orsa bridge."]}, THREAD)
    assert paused["__interrupt__"] and not smtp.mails
