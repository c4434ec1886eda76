"""The tools node: guards, then approval, then the calls."""

import asyncio
from collections import Counter
from functools import partial
from itertools import groupby
from typing import Any, cast

from langchain_core.messages import AIMessage, ToolCall, ToolMessage
from langgraph.config import get_config
from langgraph.func import task
from langgraph.types import Command

from agent.guards import Referral, approval
from agent.ledger import not_run
from agent.nodes.node_context import NodeContext
from agent.nodes.recording import Recorder
from agent.nodes.runnable import is_synchronous
from agent.prompts import tools as say
from agent.sync_bridge import blocking
from agent.tools.running import InGraph, run_tool

Outcome = tuple[ToolMessage, list[Command[Any]], dict[str, int]]
"""A call's result, its commands for the graph, and the request's side effects after it."""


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
    decisions, effects = dict(zip(asking, decided, strict=True)), run.state.get("effects", {})

    # A user's tool may pause the graph. In a task of its own it gets the reply that is meant for
    # it, and the calls that have finished are not made again.
    may_pause = run.has_thread and any(calls[i]["name"] in run.registry.injected for i in pending)
    carry_out: Any = _as_task if may_pause and pending[1:] else _carry_out

    # Neighbours without side effects run together. Side effects keep their order.
    for only_read, group in groupby(pending, lambda i: context.policy(calls[i]["name"]).read_only):
        indexes = list(group)
        for batch in [indexes] if only_read else [[i] for i in indexes]:
            started = [carry_out(calls[i], decisions.get(i), run, effects) for i in batch]
            outcomes = await asyncio.gather(*started, return_exceptions=True)
            for index, outcome in zip(batch, outcomes, strict=True):
                if isinstance(outcome, BaseException):
                    raise outcome
                results[index], commands, effects = outcome
                run.commands += commands
    messages = [results[index] for index in range(len(calls))]
    run.guards.context = context.after(messages)
    update = run.progress() | {"messages": messages, "effects": effects}
    return update | ({"status": run.guards.status()} if _is_answer(calls, messages, run) else {})


def _is_answer(calls: list[ToolCall], results: list[ToolMessage], run: NodeContext) -> bool:
    tools = (run.runnable(call["name"]) for call in calls)
    is_direct = all(tool and tool.return_direct for tool in tools)
    return is_direct and all(result.status == "success" for result in results)


def _needs_approval(call: ToolCall, run: NodeContext) -> bool:
    context = run.guards.context
    policy = context.policy(call["name"])
    if policy.read_only or call["name"] not in run.registry.tools:
        return False
    if run.world:
        return bool({call["name"], "*"} & run.world.asks)
    has_read = any(m.type == "tool" and m.name != call["name"] for m in context.messages)
    return policy.must_ask(call["args"], context.written, has_read)


def _as_task(call: ToolCall, *rest: Any) -> Any:
    async def tool_call(traced: ToolCall) -> Outcome:  # A task's arguments reach the trace.
        return await _carry_out(traced, *rest)

    if is_synchronous.get():
        named: Any = task(name="tool_call")
        return asyncio.wrap_future(named(lambda traced: blocking(tool_call)(traced))(call))
    return task(tool_call)(call)


async def _carry_out(
    call: ToolCall, decision: approval.Decision | None, run: NodeContext, effects: dict[str, int]
) -> Outcome:
    if (tool := run.runnable(call["name"])) is None:  # That can change while a run is paused.
        refusal = not_run(call, say.FAILED.format(reason="this tool is switched off"), "failed")
        return refusal, [], effects
    decision = decision or approval.Decision(call["args"])
    if decision.args is None:
        return decision.rejection(call), [], effects
    policy, registry = run.guards.context.policy(tool.name), run.registry
    decided = cast(ToolCall, {**call, "args": decision.args})
    graph = InGraph(registry.tool_node, run.state) if tool.name in registry.injected else None
    perform = partial(run_tool, tool, services=run.services, config=get_config(), graph=graph)
    recorder = Recorder(run, Counter(effects))
    is_recorded = policy.is_real() and run.has_thread and not run.world
    result = await (recorder.once(decided, policy, perform) if is_recorded else perform(decided))
    decision.note_edit(call, result)
    return result, graph.commands if graph else [], dict(recorder.counts)
