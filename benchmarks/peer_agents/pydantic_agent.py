"""pydantic-ai's `Agent`, on the model's native tool calls."""

from typing import Any

from pydantic_ai import Agent, Tool, UsageLimits
from pydantic_ai.exceptions import (
    ModelRetry,
    ToolFailed,
    UnexpectedModelBehavior,
    UsageLimitExceeded,
)
from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from agent.evals.task import PastTurn
from agent.protocol.toolspec import ToolSpec
from peer_agents.session import Ask, OutOfStepsError, Session, UnreadableError

_RETRIES = 3


def start(session: Session) -> Ask:
    agent = Agent(
        OpenAIChatModel(session.rules.model, provider=OpenAIProvider(openai_client=session.openai)),
        instructions=session.instructions,
        tools=[_bound(spec, session) for spec in session.specs.values()],
        retries=_RETRIES,
    )
    limits = UsageLimits(request_limit=session.rules.max_steps)
    messages = [message for turn in session.history for message in _past(turn)]

    async def ask(request: str) -> str:
        try:
            result = await agent.run(request, message_history=messages, usage_limits=limits)
        except UsageLimitExceeded:
            raise OutOfStepsError from None
        except UnexpectedModelBehavior:
            raise UnreadableError from None
        messages[:] = result.all_messages()
        return result.output

    return ask


def _bound(spec: ToolSpec, session: Session) -> Tool[Any]:
    async def run(**args: Any) -> str | None:
        step = await session.call(spec.name, args)
        if not step.ok:
            raise (ModelRetry if step.stopped == "guard" else ToolFailed)(step.result or "")
        return step.result

    return Tool.from_schema(run, spec.name, spec.description, spec.parameters, strict=False)


def _past(turn: PastTurn) -> list[ModelMessage]:
    messages: list[ModelMessage] = [ModelRequest([UserPromptPart(turn.request)])]
    for past in turn.calls:
        call = ToolCallPart(past.tool, past.args)
        result = ToolReturnPart(past.tool, past.result, call.tool_call_id)
        messages += [ModelResponse([call]), ModelRequest([result])]
    return [*messages, ModelResponse([TextPart(turn.answer)])]
