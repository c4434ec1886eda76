"""The guards as middleware for LangChain's `create_agent`."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from copy import deepcopy
from functools import partial
from typing import Annotated, Any, NotRequired, cast, get_args

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain.agents.middleware.types import (
    ExtendedModelResponse,
    OmitFromInput,
    PrivateStateAttr,
    ToolCallRequest,
)
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolCall, ToolMessage
from langchain_core.tools import BaseTool
from langgraph.config import get_config
from langgraph.errors import GraphBubbleUp
from langgraph.types import Command

from agent.context import GuardName
from agent.guards import Guard, GuardContext, Guidance, Referral, approval
from agent.guards.pipeline import Pipeline
from agent.notices import notice
from agent.protocol.audience import NO_STREAM, offstage
from agent.protocol.model import ReActModel
from agent.protocol.questions import read_object, with_schema
from agent.protocol.toolspec import Schema
from agent.sync_bridge import blocking
from agent.tools.registry import ToolRegistry
from agent.tracing import trace_decision

_Result = ToolMessage | Command[Any]


class GuardState(AgentState[Any]):
    status: NotRequired[Annotated[str | None, OmitFromInput]]
    checklist: NotRequired[Annotated[list[dict[str, str]], OmitFromInput]]
    receipts: NotRequired[Annotated[list[dict[str, Any]], OmitFromInput]]
    guard_memory: NotRequired[Annotated[dict[str, Any], PrivateStateAttr]]
    screened: NotRequired[Annotated[dict[str, dict[str, Any]], PrivateStateAttr]]
    """By call id, what the guards or a person made of the latest calls."""


class GuardMiddleware(AgentMiddleware[GuardState, Any, Any]):
    """Adds `status`, `checklist` and `receipts` to the agent's output.

    `guards` holds names of built-in guards, and guards of your own. Routine approvals are left to
    `HumanInTheLoopMiddleware`: this pauses only for a call that a guard refers to a person.
    """

    state_schema = GuardState

    def __init__(
        self,
        guards: Sequence[GuardName | Guard] = ("audit", "mail", "repeats"),
        *,
        required_tools: Sequence[str] = (),
        helper_model: BaseChatModel | None = None,
    ) -> None:
        self._names = [guard for guard in guards if not isinstance(guard, Guard)]
        if unknown := [name for name in self._names if name not in get_args(GuardName)]:
            raise ValueError(f"Unknown guard {unknown[0]!r}. Choose from {get_args(GuardName)}.")
        self._own = [guard for guard in guards if isinstance(guard, Guard)]
        self._required, self._helper = required_tools, helper_model
        self._registry = ToolRegistry([])

    def before_agent(self, state: GuardState, runtime: Any) -> dict[str, Any]:
        return {"status": None, "checklist": [], "receipts": [], "guard_memory": {}, "screened": {}}

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ExtendedModelResponse[Any]:
        guards = self._pipeline(request)
        response, status = await self._verified_turn(guards, request, handler)
        memory = guards.context.memory
        memory["instructions"] = guards.context.instructions
        update = guards.output() | {"status": status, "guard_memory": memory}
        return ExtendedModelResponse(response, Command(update=update))

    async def _verified_turn(
        self,
        guards: Pipeline,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> tuple[ModelResponse[Any], str | None]:
        notes: list[str] = []

        async def take(guidance: Guidance) -> ModelResponse[Any]:
            if guidance.calls or guidance.answer:
                return ModelResponse([AIMessage(guidance.answer, tool_calls=list(guidance.calls))])
            model = _quiet(request.model) if guards.may_hold_answer() else request.model
            if guidance.answer_prompt:
                return ModelResponse([await model.ainvoke(list(guidance.answer_prompt))])
            said = [HumanMessage(note) for note in [*notes, guidance.note] if note]
            return await handler(request.override(model=model, messages=[*request.messages, *said]))

        if guards.is_stuck():
            report = guards.stop_report(notice("looping", guards.context.chinese))
            return ModelResponse([AIMessage(report)]), "step_limit"
        while True:
            response = await guards.turn(take)
            reply, structured = cast(AIMessage, response.result[0]), response.structured_response
            if reply.tool_calls and structured is None:
                return response, None
            answer = reply.text if structured is None else response.result[-1].text
            ending = await guards.verify(answer, can_retry=True)
            if isinstance(ending, str):
                notes.append(ending)
            elif ending.text == answer:
                return response, ending.status
            else:
                return ModelResponse([AIMessage(ending.text)]), ending.status

    def wrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], ModelResponse[Any]],
    ) -> ExtendedModelResponse[Any]:
        return blocking(self.awrap_model_call)(request, _in_thread(handler))

    async def aafter_model(self, state: GuardState, runtime: Any) -> dict[str, Any] | None:
        reply = next(m for m in reversed(state["messages"]) if isinstance(m, AIMessage))
        if state.get("status") or not reply.tool_calls:
            return None
        memory = state.get("guard_memory", {})
        guards = self._for(state, memory.get("instructions", ""), self._helper)
        can_ask = bool(get_config().get("configurable", {}).get("thread_id"))
        calls = reply.tool_calls
        pairs = list(zip(calls, await guards.screen(calls, can_ask), strict=True))
        screened: dict[str | None, dict[str, Any]] = {
            call["id"]: {"result": one.model_dump()}
            for call, one in pairs
            if isinstance(one, ToolMessage)
        }
        if referred := [(call, one) for call, one in pairs if isinstance(one, Referral)]:
            for (call, _), made in zip(
                referred, approval.ask(referred, guards.context), strict=True
            ):
                rejected = made.args is None and made.rejection(call).model_dump()
                screened[call["id"]] = {"result": rejected, "args": made.args}
        return {"screened": screened}

    def after_model(self, state: GuardState, runtime: Any) -> dict[str, Any] | None:
        return blocking(self.aafter_model)(state, runtime)

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[_Result]]
    ) -> _Result:
        call = request.tool_call
        screened = request.state.get("screened", {}).get(call["id"], {})
        if screened.get("result"):
            return ToolMessage.model_validate(screened["result"])
        decision = approval.Decision(screened.get("args", call["args"]))
        edited = cast(ToolCall, {**call, "args": decision.args})
        result = await handler(request.override(tool_call=edited))
        if isinstance(result, ToolMessage):
            decision.note_edit(call, result)
        return result

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], _Result]
    ) -> _Result:
        return blocking(self.awrap_tool_call)(request, _in_thread(handler))

    def after_agent(self, state: GuardState, runtime: Any) -> dict[str, Any] | None:
        """A run can also end on a tool's result, or at another middleware's word."""
        if state.get("status"):
            return None
        guards = self._for(state, "", None)
        return guards.output() | {"status": guards.status()}

    def _pipeline(self, request: ModelRequest[Any]) -> Pipeline:
        tools = [tool for tool in request.tools if isinstance(tool, BaseTool)]
        known = self._registry.tools
        if any(known.get(tool.name) is not tool for tool in tools):
            self._registry = ToolRegistry(list((known | {t.name: t for t in tools}).values()))
        state = cast(GuardState, request.state)
        guards = self._for(state, request.system_prompt or "", request.model)
        guards.context.tools = {tool.name: self._registry.specs[tool.name] for tool in tools}
        if absent := [name for name in self._required if name not in self._registry.tools]:
            raise ValueError(f"required_tools names {absent[0]!r}, which is not among the tools.")
        return guards

    def _for(self, state: GuardState, instructions: str, model: BaseChatModel | None) -> Pipeline:
        context = GuardContext(
            messages=state["messages"],
            tools=self._registry.specs,
            policies=self._registry.policies,
            instructions=instructions,
            ask=partial(_ask_for, model),
            memory=deepcopy(state.get("guard_memory", {})),
            required_tools=self._required,
            is_guided="coach" in self._names,
        )
        reader = partial(_ask_for, self._helper) if self._helper else None
        return Pipeline(context, self._names, self._own, reader, trace_decision)


def _in_thread[T, R](handler: Callable[[T], R]) -> Callable[[T], Awaitable[R]]:
    return lambda request: asyncio.to_thread(handler, request)


def _quiet(model: BaseChatModel) -> BaseChatModel:
    """The tag keeps its tokens out of LangGraph's message stream."""
    return model.model_copy(update={"tags": [*(model.tags or []), NO_STREAM]})


async def _ask_for(
    model: BaseChatModel | None, messages: Sequence[BaseMessage], schema: Schema
) -> dict[str, Any] | None:
    if model is None:
        return None
    plain = model.model if isinstance(model, ReActModel) else model
    try:
        reply = await plain.ainvoke(with_schema(messages, schema), offstage(None, "side question"))
    except GraphBubbleUp:
        raise
    except Exception:  # Each provider's client has errors of its own.
        return None
    return read_object(reply.text, schema)
