"""The model node: one turn of the model, which ends in calls or in a draft of the answer."""

from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, AnyMessage, SystemMessage

from agent import quota
from agent.guards import Guidance
from agent.guards.structured import restated
from agent.hosting import check_attachments
from agent.models.errors import ModelError, Overflow
from agent.nodes.history import history, size, with_note
from agent.nodes.node_context import NodeContext
from agent.notices import notice
from agent.protocol.response_format import ResponseFormat
from agent.protocol.transcript import ORIGINAL
from agent.state import Status

_RESERVED_TOKENS = 650  # For the reply, and for the text that describes its format.


async def call_model(run: NodeContext) -> dict[str, Any]:
    steps, chinese = run.state.get("steps", 0), run.guards.context.chinese
    if run.is_served:
        check_attachments(message.content for message in run.state["messages"])
    if steps >= run.max_steps:
        return stopped(run, "step_limit", notice("step limit", chinese, steps=steps))
    if run.guards.is_stuck():
        return stopped(run, "step_limit", notice("looping", chinese))
    try:
        if user := run.limited_user:
            quota.spending.check(user)
        update = await run.guards.turn(partial(_take_step, run))
    except quota.OverQuota as over:
        update = stopped(run, "model_error", str(over)) | {"error": "refused"}
    except ModelError as error:
        if error.kind == "outage" and run.fallback and run.fallback.spec.id != run.model.spec.id:
            change = {"model": run.fallback.spec.id, "fallback_from": run.model.spec.id}
            return change | {"usage": run.meter.total}
        update = stopped(run, "model_error", str(error)) | {"error": error.kind}
    return update | run.progress() | _settled_key(run) | {"steps": steps + 1, "proposed_by": run.id}


def stopped(run: NodeContext, status: Status, reason: str) -> dict[str, Any]:
    return {"messages": [AIMessage(run.guards.stop_report(reason))], "status": status}


def _settled_key(run: NodeContext) -> dict[str, Any]:
    """After a stopped request, one that proves to ask for something new gets a key of its own."""
    memory, key = run.guards.context.memory, run.state.get("key_if_new")
    if key and memory.get("requirements") and not memory.get("resumes"):
        return {"request_key": key, "effects": {}, "key_if_new": None}
    return {"key_if_new": None}


async def _take_step(run: NodeContext, guidance: Guidance) -> dict[str, Any]:
    notes = with_note(run.state, guidance.note)
    if guidance.calls or guidance.answer:
        reply = AIMessage(guidance.answer, tool_calls=list(guidance.calls))
    elif guidance.answer_prompt:
        reply = await run.model.answer(guidance.answer_prompt, run.guards.may_hold_answer)
    else:
        reply = await _ask(run, notes)
    run.guards.faults += reply.response_metadata.get("absorbed", [])
    if run.response_format:
        reply = await _shaped(reply, run.response_format, run)
    if reply.tool_calls:
        return {"notes": notes, "messages": [reply]}
    # As plain data, or LangGraph would stream it to clients before it has been verified.
    return {"notes": notes, "draft": reply.model_dump()}


async def _shaped(reply: AIMessage, shape: ResponseFormat, run: NodeContext) -> AIMessage:
    """A call of the answer's tool is the answer, unless other calls have yet to run."""
    if not reply.tool_calls:
        text = await restated(reply.text, shape, run.guards.context)
    elif others := [call for call in reply.tool_calls if call["name"] != shape.tool.name]:
        if others != reply.tool_calls:
            reply.additional_kwargs.pop(ORIGINAL, None)
        return reply.model_copy(update={"tool_calls": others})
    else:
        text = shape.text_of(reply.tool_calls[0]["args"])
    kept = {key: value for key, value in reply.additional_kwargs.items() if key != ORIGINAL}
    return AIMessage(text, additional_kwargs=kept, usage_metadata=reply.usage_metadata)


async def _ask(run: NodeContext, notes: dict[str, str]) -> AIMessage:
    """The model's step, on as much of the thread as its context holds."""
    model, shape = run.model, run.response_format
    opening: list[AnyMessage] = [SystemMessage(run.instructions)]
    context, refused_size = model.context, None
    while True:
        tools = [*run.offered(context).values(), *([shape.tool] if shape else [])]
        fixed = _RESERVED_TOKENS + size(opening) + sum(tool.tokens for tool in tools)
        thread, tokens = history(run.state["messages"], notes, context - fixed)
        needed = fixed + tokens
        is_lost = needed > context and model.spec.provider.drops_overflow
        if is_lost or (refused_size and needed >= refused_size):
            raise ModelError(
                "refused",
                f"The request is too long for {model.spec.id}: about {needed:,} tokens. Shorten "
                "it, or enlarge the server's context and set ANYREACT_CONTEXT_TOKENS to match.",
            )
        try:
            reply = await model.step(
                opening + thread,
                tools,
                helper=run.helper,
                withhold=run.guards.may_hold_answer,
                provider_tools=run.registry.provider_tools,
            )
        except Overflow:
            context, refused_size = needed * 2 // 3, needed
        else:
            if refused_size:
                model.remember_context(context)
            return reply
