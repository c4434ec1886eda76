"""LangChain's `create_agent`, on the model's native tool calls."""

from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain.agents.middleware.model_call_limit import ModelCallLimitExceededError
from langchain_core.tools import BaseTool, StructuredTool
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import SecretStr

from peer_agents.session import INSTRUCTIONS, TOOLS, Ask, OutOfStepsError, Session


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
            # Otherwise the model writes the mail in the same reply as the search that it needs.
            model_kwargs={"parallel_tool_calls": False},
        ),
        [_bound(tool, session) for tool in TOOLS.values()],
        system_prompt=INSTRUCTIONS,
        middleware=[ModelCallLimitMiddleware(run_limit=rules.max_steps, exit_behavior="error")],
        checkpointer=InMemorySaver(),
    )

    async def ask(request: str) -> str:
        try:
            state = await agent.ainvoke(
                {"messages": [("user", request)]}, {"configurable": {"thread_id": "trial"}}
            )
        except ModelCallLimitExceededError:
            raise OutOfStepsError from None
        return str(state["messages"][-1].text)

    return ask


def _bound(tool: BaseTool, session: Session) -> BaseTool:
    async def run(**args: Any) -> str:
        return await session.call(tool.name, args)

    return StructuredTool(
        name=tool.name,
        description=tool.description,
        args_schema=tool.tool_call_schema,
        coroutine=run,
    )
