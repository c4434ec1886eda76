"""LangChain's `create_agent`, on the model's native tool calls."""

from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain.agents.middleware.model_call_limit import ModelCallLimitExceededError
from langchain_core.messages import HumanMessage
from langchain_core.tools import BaseTool, StructuredTool
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from agent.evals.solvers import history_messages
from agent.protocol.toolspec import ToolSpec
from peer_agents.session import Ask, OutOfStepsError, Session, UnreadableError


def start(session: Session) -> Ask:
    rules = session.rules
    agent: Any = create_agent(
        ChatOpenAI(
            model=rules.model,
            base_url=rules.base_url,
            api_key=SecretStr(rules.api_key),
            http_async_client=session.http,
            max_retries=0,
            disable_streaming=True,
        ),
        [_bound(spec, session) for spec in session.specs.values()],
        system_prompt=session.instructions,
        middleware=[ModelCallLimitMiddleware(run_limit=rules.max_steps, exit_behavior="error")],
    )
    messages = history_messages(session.history)

    async def ask(request: str) -> str:
        try:
            state = await agent.ainvoke({"messages": [*messages, HumanMessage(request)]})
        except ModelCallLimitExceededError:
            raise OutOfStepsError from None
        messages[:] = state["messages"]
        if getattr(messages[-1], "invalid_tool_calls", None):
            raise UnreadableError
        return str(messages[-1].text)

    return ask


def _bound(spec: ToolSpec, session: Session) -> BaseTool:
    async def run(**args: Any) -> str | None:
        return (await session.call(spec.name, args)).result

    return StructuredTool(
        name=spec.name, description=spec.description, args_schema=spec.parameters, coroutine=run
    )
