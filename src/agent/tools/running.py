"""Runs one tool call. Whatever goes wrong becomes the observation."""

from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, ToolException
from langgraph.errors import GraphBubbleUp

from agent.environment import without_secrets
from agent.ledger import not_run
from agent.prompts import tools as say
from agent.tools.policy import policy_of
from agent.tools.services import Services

MAX_RESULT_CHARS = 50_000


class Unanswered(ToolException):
    """The call was handed over, and no word came back."""


async def run_tool(
    tool: BaseTool, call: ToolCall, services: Services, config: RunnableConfig | None = None
) -> ToolMessage:
    try:
        if tool.name in services.failing:
            raise ToolException(f"{tool.name} failed: the service is unavailable")
        result: ToolMessage = await tool.ainvoke(
            {**call, "type": "tool_call"}, services.attach(config or {})
        )
    except GraphBubbleUp:
        raise  # A user's tool may pause the graph itself.
    except Exception as error:
        reason = error if isinstance(error, ToolException) else f"{type(error).__name__}: {error}"
        result = not_run(call, say.FAILED.format(reason=reason), "failed")
        if isinstance(error, Unanswered) and not policy_of(tool).read_only:
            result = not_run(call, say.NO_ANSWER.format(reason=reason), "unknown")
    if result.status == "error" and (clean := without_secrets(result.text)) != result.text:
        result.content = clean
    if (extra := len(result.text) - MAX_RESULT_CHARS) > 0:
        result.content = result.text[:MAX_RESULT_CHARS] + say.CLIPPED.format(count=extra)
    return result
