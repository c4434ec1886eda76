"""The tools node: guards, then approval, then the calls."""

import asyncio
from collections import Counter
from functools import partial
from itertools import groupby
from typing import Any, cast

from langchain_core.messages import AIMessage, ToolCall, ToolMessage
from langgraph.config import get_config

from agent.guards import Referral, approval
from agent.ledger import not_run
from agent.nodes.node_context import NodeContext
from agent.nodes.recording import Recorder
from agent.prompts import tools as say
from agent.tools.running import run_tool


async def call_tools(run: NodeContext) -> dict[str, Any]:
    calls = cast(AIMessage, run.state["messages"][-1]).tool_calls
    context = run.guards.context
    screened = dict(enumerate(await run.guards.screen(calls, can_ask=run.has_thread)))
    results = {i: one for i, one in screened.items() if isinstance(one, ToolMessage)}
    referrals = {i: one for i, one in screened.items() if isinstance(one, Referral)}
    pending = [index for index in screened if index not in results]

    # A resumed node starts again from its top, so every question comes before any call.
    asking = [i for i in pending if i in referrals or _needs_approval(calls[i], run)]
    decided = (
        approval.ask([(calls[i], referrals.get(i)) for i in asking], context) if asking else []
    )
    if asking and run.id and run.id == run.state.get("proposed_by"):
        # A run that is tried again after a crash brings its old decision, which was about other
        # calls. Passing through this node once more discards it, and asks.
        return {}
    recorder = Recorder(run, Counter(run.state.get("effects", {})))
    decisions = dict(zip(asking, decided, strict=True))

    # Neighbours without side effects run together. Side effects keep their order.
    for only_read, group in groupby(pending, lambda i: context.policy(calls[i]["name"]).read_only):
        indexes = list(group)
        for batch in [indexes] if only_read else [[i] for i in indexes]:
            outcomes = await asyncio.gather(
                *(_carry_out(calls[i], decisions.get(i), run, recorder) for i in batch)
            )
            results |= dict(zip(batch, outcomes, strict=True))
    messages = [results[index] for index in range(len(calls))]
    run.guards.context = context.after(messages)
    return run.progress() | {"messages": messages, "effects": dict(recorder.counts)}


def _needs_approval(call: ToolCall, run: NodeContext) -> bool:
    context = run.guards.context
    policy = context.policy(call["name"])
    if policy.read_only or call["name"] not in run.registry.tools:
        return False
    if run.world:
        return bool({call["name"], "*"} & run.world.asks)
    has_read = any(m.type == "tool" and m.name != call["name"] for m in context.messages)
    return policy.must_ask(call["args"], context.written, has_read)


async def _carry_out(
    call: ToolCall, decision: approval.Decision | None, run: NodeContext, recorder: Recorder
) -> ToolMessage:
    if call["name"] not in run.tools:  # The settings can change while a run is paused.
        return not_run(call, say.FAILED.format(reason="this tool is switched off"), "failed")
    decision = decision or approval.Decision(call["args"])
    if decision.args is None:
        return decision.rejection(call)
    tool, policy = run.registry.tools[call["name"]], run.registry.policies[call["name"]]
    decided = cast(ToolCall, {**call, "args": decision.args})
    perform = partial(run_tool, tool, services=run.services, config=get_config())
    is_recorded = policy.is_real() and run.has_thread and not run.world
    result = await (recorder.once(decided, policy, perform) if is_recorded else perform(decided))
    decision.note_edit(call, result)
    return result
