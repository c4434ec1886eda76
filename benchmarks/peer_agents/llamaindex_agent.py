"""LlamaIndex's `ReActAgent`, with its own prompt, parser and retries."""

from typing import Any, cast

from langchain_core.tools import BaseTool
from llama_index.core.agent.workflow import ReActAgent
from llama_index.core.tools import FunctionTool, ToolMetadata
from llama_index.core.workflow import Context
from llama_index.core.workflow.errors import WorkflowRuntimeError
from llama_index.llms.openai_like import OpenAILike
from pydantic import BaseModel

from peer_agents.session import CONTEXT, INSTRUCTIONS, TOOLS, Ask, OutOfStepsError, Session


def start(session: Session) -> Ask:
    rules = session.rules
    agent = ReActAgent(
        llm=OpenAILike(
            model=rules.model,
            api_base=rules.base_url,
            api_key=rules.api_key,
            async_http_client=session.http,
            is_chat_model=True,
            context_window=CONTEXT,
            max_retries=0,
        ),
        tools=[_bound(tool, session) for tool in TOOLS.values()],
        system_prompt=INSTRUCTIONS,
        streaming=False,
    )
    conversation = Context(agent)

    async def ask(request: str) -> str:
        # It throws away the reply that reaches its limit, so one more gives it a full budget.
        run = agent.run(request, ctx=conversation, max_iterations=rules.max_steps + 1)
        try:
            return str(await run)
        except WorkflowRuntimeError as error:
            if "Max iterations" not in str(error):
                raise
            raise OutOfStepsError from None
        finally:
            if not run.is_done():
                await run.cancel_run()

    return ask


def _bound(tool: BaseTool, session: Session) -> FunctionTool:
    async def run(**args: Any) -> str:
        return await session.call(tool.name, args)

    schema = cast(type[BaseModel], tool.tool_call_schema)
    about = ToolMetadata(name=tool.name, description=tool.description, fn_schema=schema)
    return FunctionTool(async_fn=run, metadata=about)
