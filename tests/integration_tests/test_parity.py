"""The same tools and scripted model through `create_agent` and `build_graph`, with one result."""

import asyncio
import operator
from dataclasses import dataclass
from typing import Annotated, Literal

import pytest
from langchain.agents import AgentState, create_agent
from langchain.tools import InjectedState, InjectedStore, ToolRuntime
from langchain_core.callbacks import get_usage_metadata_callback
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, SystemMessage, ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import InjectedToolCallId, StructuredTool, ToolException, tool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command, interrupt
from pydantic import BaseModel

from agent import build_graph
from agent.tools import auto_approved, read_only
from tests.support.provider import Reply, call

THREAD = {"configurable": {"thread_id": "t", "desk": "north"}}


@pytest.fixture
def both(provider):
    """Plays a script with each agent, and returns what `look` sees once the two agree."""

    def play(tools, script, look=None, mark=auto_approved, model=None, context=None, **options):
        seen = []
        for build in (create_agent, build_graph):
            provider.script(*script)
            provider.requests.clear()
            chat = model() if model else ChatOpenAI(model="m", base_url=provider.url, api_key="k")
            kept = {"checkpointer": InMemorySaver(), "store": InMemoryStore()}
            agent = build(model=chat, tools=list(map(mark, tools)), **kept, **options)
            seen.append(look(agent) if look else gist(run(agent, context=context)))
        assert seen[0] == seen[1]
        return seen[1]

    return play


def run(agent, given=None, **options):
    return agent.invoke(given or {"messages": [("user", "Go.")]}, THREAD, **options)


def gist(output):
    """Of each message after the request: its content, and its calls or its artifact and status."""
    return [
        (m.content, m.artifact, m.status) if m.type == "tool" else (m.text, len(m.tool_calls))
        for m in output["messages"][1:]
    ]


def result(content, artifact=None, status="success"):
    return [("", 1), (content, artifact, status), ("Done.", 0)]


def add(a: int, b: int = 1) -> int:
    """Adds."""
    return a + b


def test_a_plain_answer(both):
    assert both([add], ["Hello."]) == [("Hello.", 0)]


def test_a_function_with_a_default(both):
    assert both([add], [call("add", a=2), "Done."]) == result("3")


def test_several_calls_in_one_reply(both):
    script = [Reply(calls=[("add", {"a": 1}), ("add", {"a": 5})]), "Done."]
    assert [one[0] for one in both([add], script)] == ["", "2", "6", "Done."]


def test_an_async_tool(both):
    async def wait() -> str:
        """Waits."""
        return "waited"

    def look(agent):
        return gist(asyncio.run(agent.ainvoke({"messages": ["Go."]}, THREAD)))

    assert both([wait], [call("wait"), "Done."], look) == result("waited")


def test_a_nested_model_and_a_result_in_chinese(both):
    class Address(BaseModel):
        city: str
        kind: Literal["home", None] = None

    def ship(to: Address) -> dict:
        """Ships."""
        return {"city": to.city}

    script = [call("ship", to={"city": "上海", "kind": "home"}), "Done."]
    assert both([ship], script) == result('{"city": "上海"}')


def test_the_runtime_with_a_context_of_ones_own(both):
    @dataclass
    class Who:
        user: str

    def whoami(runtime: ToolRuntime[Who]) -> str:
        """Names the user."""
        return f"{runtime.context.user} {runtime.state['messages'][0].text}"

    script = [call("whoami"), "Done."]
    assert both([whoami], script, context=Who("ada"), context_schema=Who) == result("ada Go.")


def test_a_context_without_a_schema(both):
    def whoami(runtime: ToolRuntime) -> str:
        """Names the user."""
        return runtime.context["user"]

    assert both([whoami], [call("whoami"), "Done."], context={"user": "ada"}) == result("ada")


def test_injected_state_store_and_config(both):
    def keep(
        messages: Annotated[list, InjectedState("messages")],
        store: Annotated[BaseStore, InjectedStore()],
        config: RunnableConfig,
    ) -> str:
        """Keeps the request."""
        store.put(("notes",), "last", {"text": messages[0].text})
        return config["configurable"]["desk"]

    def look(agent):
        return gist(run(agent)), agent.store.get(("notes",), "last").value

    assert both([keep], [call("keep"), "Done."], look) == (result("north"), {"text": "Go."})


def test_commands_update_a_state_of_ones_own(both):
    class Cart(AgentState):
        items: Annotated[list[str], operator.add]

    def buy(item: str, call_id: Annotated[str, InjectedToolCallId]) -> Command:
        """Buys."""
        return Command(
            update={"items": [item], "messages": [ToolMessage("ok", tool_call_id=call_id)]}
        )

    def look(agent):
        output = run(agent, {"messages": ["Go."], "items": ["bag"]})
        return output["items"], gist(output)

    script = [Reply(calls=[("buy", {"item": "tea"}), ("buy", {"item": "jam"})]), "Done."]
    assert both([buy], script, look, state_schema=Cart)[0] == ["bag", "tea", "jam"]


def test_a_handoff_to_the_parent_graph(both):
    def hand_off() -> Command:
        """Hands over to billing."""
        return Command(goto="billing", graph=Command.PARENT)

    def look(agent):
        parent = StateGraph(MessagesState).add_node("front", agent).add_edge(START, "front")
        parent.add_node("billing", lambda _: {"messages": [AIMessage("Billing here.")]})
        return run(parent.compile())["messages"][-1].text

    assert both([hand_off], [call("hand_off")], look) == "Billing here."


def test_return_direct(both):
    direct = tool(add, return_direct=True)
    assert both([direct], [call("add", a=2), "Never asked."]) == result("3")[:2]


def test_an_artifact(both):
    @tool(response_format="content_and_artifact")
    def chart() -> tuple:
        """Draws."""
        return "Drawn.", [1, 2]

    assert both([chart], [call("chart"), "Done."]) == result("Drawn.", [1, 2])


def test_an_image(both):
    blocks = [{"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}]
    photo = StructuredTool.from_function(lambda: blocks, name="photo", description="Shoots.")

    def look(agent):
        stream = agent.stream({"messages": ["Go."]}, THREAD, stream_mode="updates")
        return next(one["tools"] for one in stream if "tools" in one)["messages"][0].content

    assert both([photo], [call("photo")], look) == blocks


def test_a_handled_error(both):
    @tool
    def lock() -> str:
        """Locks."""
        raise ToolException("It is jammed.")

    lock.handle_tool_error = True
    seen = both([lock], [call("lock"), "Done."], mark=read_only)
    assert seen == result("It is jammed.", status="error")


@pytest.mark.parametrize("mark", [read_only, auto_approved])
@pytest.mark.parametrize("is_async", [False, True])
def test_each_interrupt_gets_its_own_reply(both, mark, is_async):
    def ask_user(question: str) -> str:
        """Asks the user."""
        return f"{question} {interrupt(question)}"

    def look(agent):
        def go(given):
            return asyncio.run(agent.ainvoke(given, THREAD)) if is_async else run(agent, given)

        output = go({"messages": ["Go."]})
        while pauses := output.get("__interrupt__"):
            output = go(Command(resume={pauses[-1].id: pauses[-1].value.upper()}))
        return [one[0] for one in gist(output)]

    asks = Reply(calls=[("ask_user", {"question": "size?"}), ("ask_user", {"question": "hue?"})])
    seen = both([ask_user], [asks, "Done."], look, mark)
    assert seen == ["", "size? SIZE?", "hue? HUE?", "Done."]


@pytest.mark.parametrize(
    ("field", "more", "value"),
    [
        ({"enum": ["low", None], "type": ["string", "null"]}, {}, "low"),
        ({"type": "number", "minimum": 0, "exclusiveMinimum": True}, {}, 2),
        ({"type": "array", "items": [{"type": "string"}, {"type": "integer"}]}, {}, ["a", 1]),
        ({"$ref": "#/definitions/n"}, {"definitions": {"n": {"type": "integer"}}}, 4),
        ({"type": "string", "pattern": r"^\p{L}+$"}, {}, "é"),
        (True, {}, {"any": ["thing"]}),
        (  # agentscope-ai/QwenPaw#4191
            {"$ref": "#/$defs/n"},
            {"$defs": {"n": {"type": "object", "properties": {"next": {"$ref": "#/$defs/n"}}}}},
            {"next": {"next": {}}},
        ),
    ],
)
def test_a_json_schema_of_any_draft(both, field, more, value):
    schema = {"type": "object", "properties": {"value": field}, **more}
    echo = StructuredTool(
        name="echo", description="Echoes.", args_schema=schema, func=lambda value: repr(value)
    )
    assert both([echo], [call("echo", value=value), "Done."]) == result(repr(value))


def test_a_structured_response(both):
    class Total(BaseModel):
        amount: int

    script = [call("add", a=2), call("Total", amount=3)]
    seen = both([add], script, lambda a: run(a)["structured_response"], response_format=Total)
    assert seen == Total(amount=3)


def test_a_system_prompt_and_a_second_turn(both, provider):
    def look(agent):
        run(agent), run(agent)
        system, *rest = provider.requests[-1]["messages"]
        return system["content"].startswith("Be brief."), [m["content"] for m in rest]

    seen = both([], ["One.", "Two."], look, system_prompt=SystemMessage("Be brief."))
    assert seen == (True, ["Go.", "One.", "Go."])


def test_streamed_tokens_and_a_tools_own_events(both):
    def work(runtime: ToolRuntime) -> str:
        """Works."""
        runtime.stream_writer("half way")
        return "ok"

    def look(agent):
        parts = list(
            agent.stream({"messages": ["Go."]}, THREAD, stream_mode=["messages", "custom"])
        )
        said = (data[0] for mode, data in parts if mode == "messages")
        text = "".join(message.text for message in said if message.type != "tool")
        return text, [data for mode, data in parts if mode == "custom"]

    script = [call("work"), "The work is finished now."]
    assert both([work], script, look, read_only) == ("The work is finished now.", ["half way"])


def test_tokens_in_the_event_stream(both):
    async def tokens(agent):
        events = agent.astream_events({"messages": ["Go."]}, THREAD)
        return [
            e["data"]["chunk"].text async for e in events if e["event"] == "on_chat_model_stream"
        ]

    seen = both([], ["Hello there, how are you?"], lambda a: "".join(asyncio.run(tokens(a))))
    assert seen == "Hello there, how are you?"


def test_usage_is_counted_once(both):
    def look(agent):
        with get_usage_metadata_callback() as counter:
            run(agent)
        return counter.usage_metadata["m"]["input_tokens"]

    assert both([add], [call("add", a=2), "Done."], look, read_only) == 200


def test_langchains_fake_model(both):
    class Fake(GenericFakeChatModel):
        def bind_tools(self, tools, **_):
            return self

    def model():
        step = AIMessage("", tool_calls=[{"name": "add", "args": {"a": 2}, "id": "1"}])
        return Fake(messages=iter([step, "Done."]))

    assert both([add], ["Unused."], mark=read_only, model=model) == result("3")
