"""forge's `WorkflowRunner`, with its guardrails, its `respond` tool and its llama-server client.

No steps are required and no tool has prerequisites, since those would come from a task's answer.
"""

import json
from typing import Any
from uuid import uuid4

import httpx
from forge import ContextManager, LlamafileClient, TieredCompact, ToolDef, Workflow, WorkflowRunner
from forge import ToolSpec as ForgeSpec
from forge.core.messages import Message, MessageMeta, MessageRole, MessageType, ToolCallInfo
from forge.errors import MaxIterationsError, ToolCallError, ToolExecutionError, ToolResolutionError
from forge.tools.respond import RESPOND_TOOL_NAME, respond_tool

from agent.evals.task import PastTurn
from agent.protocol.toolspec import ToolSpec
from peer_agents.session import CONTEXT, Ask, OutOfStepsError, Session, UnreadableError

_RESPOND = f"Every reply is a tool call. To answer or ask the user, call {RESPOND_TOOL_NAME}."
# forge's own correction does not name the tool that a plain answer belongs in.
_NUDGE = (
    "That was not a tool call, so the user did not see it. Call the next tool that you need, "
    f"or call {RESPOND_TOOL_NAME} with your message for the user."
)


def start(session: Session) -> Ask:
    tools = {name: _bound(spec, session) for name, spec in session.specs.items()}
    workflow = Workflow(
        name="assistant",
        description="Carries out the user's requests.",
        tools=tools | {RESPOND_TOOL_NAME: respond_tool()},
        required_steps=[],
        terminal_tool=RESPOND_TOOL_NAME,
        system_prompt_template=_RESPOND + "\n{instructions}",
    )
    runner = WorkflowRunner(
        _client(session),
        ContextManager(strategy=TieredCompact(keep_recent=2), budget_tokens=CONTEXT),
        max_iterations=session.rules.max_steps,
        retry_nudge=_NUDGE,
    )
    prompt = workflow.build_system_prompt(instructions=session.instructions)
    messages = [_message(MessageRole.SYSTEM, MessageType.SYSTEM_PROMPT, prompt)]
    messages += [message for turn in session.history for message in _past(turn)]

    async def ask(request: str) -> str:
        asked = _message(MessageRole.USER, MessageType.USER_INPUT, request)
        try:
            answer = str(await runner.run(workflow, request, initial_messages=[*messages, asked]))
        except MaxIterationsError:
            raise OutOfStepsError from None
        except ToolCallError, ToolExecutionError:
            raise UnreadableError from None
        # forge's guide has corrections and failed attempts left out of later turns.
        messages.extend(_past(session.last_turn(answer)))
        return answer

    return ask


def _client(session: Session) -> LlamafileClient:
    async def send(request: httpx.Request) -> httpx.Response:
        response = await session.post(str(request.url), json.loads(request.content))
        return httpx.Response(response.status_code, content=response.content)

    client = LlamafileClient(session.rules.model, session.rules.base_url, mode="native")
    # It takes no HTTP client, and its requests must pass the meter as the others' do.
    client._http = httpx.AsyncClient(transport=httpx.MockTransport(send))
    return client


def _bound(spec: ToolSpec, session: Session) -> ToolDef:
    async def run(**args: Any) -> str | None:
        step = await session.call(spec.name, args)
        if not step.ok:
            # Any other exception ends the run on its third time in a row.
            raise ToolResolutionError(step.result or "")
        return step.result

    return ToolDef(ForgeSpec.from_json_schema(spec.name, spec.description, spec.parameters), run)


def _message(role: MessageRole, kind: MessageType, content: str, **fields: Any) -> Message:
    return Message(role, content, MessageMeta(kind), **fields)


def _past(turn: PastTurn) -> list[Message]:
    messages = [_message(MessageRole.USER, MessageType.USER_INPUT, turn.request)]
    for past in turn.calls:
        call = ToolCallInfo(past.tool, past.args, uuid4().hex)
        pairing = {"tool_name": call.name, "tool_call_id": call.call_id}
        messages += [
            _message(MessageRole.ASSISTANT, MessageType.TOOL_CALL, "", tool_calls=[call]),
            _message(MessageRole.TOOL, MessageType.TOOL_RESULT, past.result, **pairing),
        ]
    # As text, not as a call of `respond`: the client would merge the next request into this one.
    return [*messages, _message(MessageRole.ASSISTANT, MessageType.TEXT_RESPONSE, turn.answer)]
