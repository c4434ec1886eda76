import asyncio
import threading

import pytest
from langgraph_sdk import get_client

from tests.support.dev_server import dev_server
from tests.support.provider import Provider, action, mail
from tests.support.smtp import mail_server

ANN = "ann@example.com"


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with Provider() as model, mail_server() as inbox:
        env = {
            "ANYREACT_MODEL": "custom/default",
            "CUSTOM_BASE_URL": model.url,
            "SMTP_URL": f"smtp://127.0.0.1:{inbox.port}",
            "EMAIL_FROM": "agent@example.com",
            "SEARCH_DIR": "src/agent/samples",
        }
        with dev_server(tmp_path_factory.mktemp("server"), **env) as url:
            yield url, model, inbox


@pytest.fixture
async def client(stack):
    stack[1].respond = None
    async with get_client(url=stack[0], api_key=None) as client:
        yield client


async def test_two_assistants_stream_and_mail(stack, client):
    _, model, inbox = stack
    settings = {"model": "custom/one", "system_prompt": "Be {brief}.", "tool_calling": "text"}
    brief = await client.assistants.create("agent", config={"configurable": settings})
    formal = await client.assistants.create(
        "agent", context={"model": "custom/two", "system_prompt": "Be formal."}
    )

    model.script(
        action("network_search", query="lighthouse"),
        "Thought: x\nAnswer: The tower stands 63 metres tall.",
    )
    stream = client.runs.stream(
        None, brief["assistant_id"], input={"messages": ["How tall?"]}, stream_mode="messages-tuple"
    )
    parts = [part.data[0] async for part in stream if part.event == "messages"]
    tokens = [part["content"] for part in parts if part["type"] != "tool" and part["content"]]
    assert "".join(tokens) == "The tower stands 63 metres tall." and len(tokens) > 1
    assert model.requests[-1]["model"] == "one" and model.said().startswith("Be {brief}.")
    assert "first lit in 1874" in model.said()

    model.script(mail(ANN, "Hello."), "I have sent it.")
    thread = (await client.threads.create())["thread_id"]
    paused = await client.runs.wait(
        thread, formal["assistant_id"], input={"messages": [f"Send {ANN} a greeting."]}
    )
    assert paused["__interrupt__"][0]["value"]["action_requests"][0]["name"] == "email"
    assert not inbox.mails
    approval = {"resume": {"decisions": [{"type": "approve"}]}}
    output = await client.runs.wait(thread, formal["assistant_id"], command=approval)
    assert (output["status"], inbox.envelopes) == ("done", [[ANN]])
    assert model.requests[-1]["model"] == "two" and model.said().startswith("Be formal.")


async def test_jobs_run_concurrently(stack, client):
    meeting = threading.Barrier(5, timeout=60)
    stack[1].respond = lambda body: f"Number {meeting.wait()}."
    runs = [client.runs.wait(None, "agent", input={"messages": ["Hi"]}) for _ in range(5)]
    assert len({output["messages"][-1]["content"] for output in await asyncio.gather(*runs)}) == 5


async def test_studio_gets_a_form_and_a_mistake_gets_its_name(client):
    (assistant, *_) = await client.assistants.search(graph_id="agent")
    fields = (await client.assistants.get_schemas(assistant["assistant_id"]))["context_schema"][
        "properties"
    ]
    assert fields["system_prompt"]["langgraph_type"] == "prompt"
    assert all(field["description"] and field["langgraph_nodes"] for field in fields.values())
    with pytest.raises(Exception, match="max_steps"):
        await client.runs.wait(None, "agent", input={"messages": ["Hi"]}, context={"max_steps": 0})
