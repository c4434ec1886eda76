"""Runs one tool call. Whatever goes wrong becomes the observation."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from langchain_core.messages import AIMessage, ToolCall, ToolMessage, convert_to_messages
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, ToolException
from langgraph.errors import GraphBubbleUp
from langgraph.prebuilt import ToolNode
from langgraph.types import Command

from agent.environment import without_secrets
from agent.ledger import not_run
from agent.prompts import tools as say
from agent.tools.policy import policy_of
from agent.tools.services import Services

MAX_RESULT_CHARS = 50_000


class Unanswered(ToolException):
    """The call was handed over, and no word came back."""


@dataclass
class InGraph:
    """Runs a user's tool by LangGraph's `ToolNode`, one call at a time, to keep our order."""

    node: ToolNode
    state: Mapping[str, Any]
    commands: list[Command[Any]] = field(default_factory=list)
    """What the tool has asked of the graph, beyond its result."""

    async def run(self, call: ToolCall, config: RunnableConfig) -> ToolMessage:
        *earlier, latest = self.state["messages"]
        alone = AIMessage.model_copy(latest, update={"tool_calls": [call]})
        output = await self.node.ainvoke({**self.state, "messages": [*earlier, alone]}, config)
        result = ToolMessage(say.NO_CONTENT, name=call["name"], tool_call_id=call["id"])
        for part in output if isinstance(output, list) else [output]:
            command = part if isinstance(part, Command) else Command(update=part)
            if isinstance(command.update, dict) and command.graph is None:
                messages = convert_to_messages(command.update.get("messages", []))
                others = [m for m in messages if getattr(m, "tool_call_id", None) != call["id"]]
                result = next((m for m in messages if m not in others), result)  # type: ignore[assignment]
                update = {k: v for k, v in command.update.items() if k != "messages"}
                command = replace(command, update=update | ({"messages": others} if others else {}))
            self.commands += [command] if command.update or command.goto else []
        return result


async def run_tool(
    tool: BaseTool,
    call: ToolCall,
    services: Services,
    config: RunnableConfig | None = None,
    graph: InGraph | None = None,
) -> ToolMessage:
    config = services.attach(config or {})
    try:
        if tool.name in services.failing:
            raise ToolException(f"{tool.name} failed: the service is unavailable")
        if graph:
            result = await graph.run(call, config)
        else:
            result = await tool.ainvoke({**call, "type": "tool_call"}, config)
            result.tool_call_id = call["id"] or ""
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
