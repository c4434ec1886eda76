from typing import Literal

import jsonschema
import pytest
from langchain.agents import create_agent
from langchain_core.exceptions import OutputParserException
from langchain_core.language_models import FakeListChatModel
from langchain_core.tools import tool
from langchain_openai import ChatOpenAI
from pydantic import BaseModel, Field

from agent import ReActModel
from agent.protocol.schema import step_schema
from agent.protocol.toolspec import ToolSpec
from agent.tools import calculator
from tests.support import rules
from tests.support.chat import saying
from tests.support.provider import Provider, action


class Stop(BaseModel):
    city: str = Field(description="Where to halt")
    nights: int = Field(ge=1)


@tool
def plan_trip(stops: list[Stop], by: Literal["rail", "air"], budget: float | None = None) -> str:
    """Plans a trip."""
    return f"{sum(stop.nights for stop in stops)} nights by {by}"


@pytest.mark.parametrize("is_async", [False, True])
async def test_create_agent_works_on_a_server_that_rejects_tools(is_async):
    with Provider(rules.text_only) as server:
        stops = [{"city": "Oslo", "nights": "2"}, {"city": "Bergen", "nights": 3}]
        server.script(action("plan_trip", stops=stops, by="Rail"), "Answer: Five nights.")
        inner = ChatOpenAI(model="m", base_url=server.url, api_key="none")
        agent, given = create_agent(ReActModel(model=inner), [plan_trip]), {"messages": ["Plan."]}
        output = await agent.ainvoke(given) if is_async else agent.invoke(given)
    assert [m.text for m in output["messages"]] == ["Plan.", "", "5 nights by rail", "Five nights."]
    assert "stops: [{city: string, nights: integer}]" in server.said(0)
    assert "stops.city: Where to halt" in server.said(0)
    assert "Observation: 5 nights by rail" in server.said(1)
    assert not server.refusals


def test_a_correction_names_the_field():
    good = action("plan_trip", stops=[{"city": "Oslo", "nights": 1}], by="air")
    inner = saying(action("plan_trip", stops=[{"city": "Oslo", "nights": 0}], by="air"), good)
    reply = ReActModel(model=inner).bind_tools([plan_trip]).invoke("Plan.")
    assert reply.tool_calls[0]["args"]["stops"] == [{"city": "Oslo", "nights": 1}]
    assert "stops.0.nights: 0 is less than the minimum of 1" in inner.prompts[1][-1].text
    assert reply.response_metadata["absorbed"] == ["format"]


def test_corrections_have_a_budget():
    inner = saying("Thought: hm")
    with pytest.raises(OutputParserException, match="neither an action nor an answer"):
        ReActModel(model=inner, max_corrections=1).bind_tools([calculator]).invoke("Go.")
    assert len(inner.prompts) == 2


def test_the_helper_takes_the_correction_but_never_sees_half_a_value():
    inner = saying('Action: calculator\nAction Input: {"query": "12 * 987')
    helper = saying(action("calculator", query="2+2"))
    reply = ReActModel(model=inner, helper_model=helper).bind_tools([calculator]).invoke("Go.")
    assert reply.tool_calls[0]["args"] == {"query": "2+2"}
    assert "cut off" in helper.prompts[0][-1].text
    assert "987" not in str(helper.prompts)


def test_a_reply_that_runs_on_is_cut_short():
    step = action("calculator", query="1+1")
    inner = saying(step + "\nObservation: 3\n" + "Thought: and so on\n" * 200)
    reply = ReActModel(model=inner).bind_tools([calculator]).invoke("Go.")
    assert inner.pieces_sent < len(step) + 30
    assert reply.response_metadata["absorbed"] == ["invented_observation"]
    assert reply.response_metadata["usage_estimated"]


def test_a_thinkers_untagged_draft_never_runs():
    draft = action("calculator", query="1+1") + "\nObservation: 2\nNo, wait.\n</think>\nAnswer: Hi."
    reply = ReActModel(model=saying(draft), thinks=True).bind_tools([calculator]).invoke("Go.")
    assert (reply.text, reply.tool_calls) == ("Hi.", [])
    assert reply.additional_kwargs["reasoning_content"].endswith("No, wait.")


@pytest.mark.parametrize(
    "reply",
    [
        "<think>Let me weigh this with care.</think>Thought: x\nAnswer: It takes about four hours.",
        '<think>Let me weigh this with care.</think>{"thought": "x", "answer": "It takes about four hours."}',
        '<think>Let me weigh this with care.</think>{"thought": "x", "action": "none", "answer": "It takes about four hours."}',
    ],
)
def test_reasoning_and_answer_stream_apart(reply):
    chunks = list(ReActModel(model=saying(reply)).stream("Go."))
    texts = [chunk.text for chunk in chunks if chunk.text]
    thoughts = [chunk.additional_kwargs.get("reasoning_content", "") for chunk in chunks]
    assert "".join(texts) == "It takes about four hours." and len(texts) > 3
    assert "".join(thoughts) == "Let me weigh this with care."


def test_structured_output_forces_its_tool():
    replies = ["Answer: Oslo", action("Stop", city="Oslo", nights=2)]
    model = ReActModel(model=FakeListChatModel(responses=replies)).with_structured_output(Stop)
    assert model.invoke("Where?") == Stop(city="Oslo", nights=2)


def test_a_step_that_has_begun_with_action_can_still_be_an_answer():
    schema = step_schema([ToolSpec.of(calculator)])
    jsonschema.validate({"thought": "x", "action": "none", "answer": "4"}, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"thought": "x", "action": "calculator", "answer": "4"}, schema)
