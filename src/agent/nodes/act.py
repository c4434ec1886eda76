"""The tools node: guards, then approval, then the calls."""

import asyncio
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any, cast

from langchain_core.messages import AIMessage, ToolCall, ToolMessage
from langgraph.config import get_config

from agent.checklist.progress import Progress
from agent.events import GuardEvent
from agent.guards import coach, mail, repeats
from agent.guards.objection import Objection
from agent.nodes import approval
from agent.nodes.once import Once
from agent.nodes.run import Run
from agent.prompts import guards as guards_say
from agent.prompts import tools as say
from agent.tools.running import not_run, run_tool
from agent.words import addresses


async def act(run: Run) -> dict[str, Any]:
    calls = cast(AIMessage, run.state["messages"][-1]).tool_calls
    progress = run.progress()
    results: dict[int, ToolMessage] = {}
    faults = []
    for index, call in enumerate(calls):
        before = [calls[i] for i in range(index) if i not in results]
        raised = (o for o in _objections(call, before, progress, run) if not o.was_raised(progress))
        if objection := next(raised, None):
            results[index] = objection.observation(call)
            faults.append(objection.fault)
            guard = "repeats" if objection.fault == "loop" else "mail"
            run.emit(
                GuardEvent(
                    guard=guard,
                    action="returned_call",
                    text=objection.reason,
                    fault=objection.fault,
                )
            )

    # A resumed node starts again from its top, so every question comes before any call.
    asking = [
        i for i, call in enumerate(calls) if i not in results and approval.is_needed(call, run)
    ]
    decided = approval.ask([calls[i] for i in asking], run) if asking else []
    if asking and run.id and run.id == run.state.get("proposed_by"):
        # A run that is tried again after a crash brings its old decision, which was about other
        # calls. Passing through this node once more discards it, and asks.
        return {}
    once = Once(run, Counter(run.state.get("effects", {})))
    decisions = dict(zip(asking, decided, strict=True))

    def has_effect(index: int) -> bool:
        return calls[index]["name"] in run.equipment.effects

    # Neighbours without side effects run together. Side effects keep their order.
    pending = [index for index in range(len(calls)) if index not in results]
    for is_serial, group in groupby(pending, has_effect):
        indexes = list(group)
        for batch in [[i] for i in indexes] if is_serial else [indexes]:
            outcomes = await asyncio.gather(
                *(_carry_out(calls[i], decisions.get(i), run, once) for i in batch)
            )
            results |= dict(zip(batch, outcomes, strict=True))
    return {
        "messages": [results[index] for index in range(len(calls))],
        "absorbed": [*run.state.get("absorbed", []), *faults],
        "usage": run.meter.total,
        "effects": dict(once.counts),
    }


def _objections(
    call: ToolCall, before: Sequence[ToolCall], progress: Progress, run: Run
) -> Iterator[Objection]:
    # A person's no, and a mail that may have gone, hold whichever guards are on.
    to = set(addresses(str(call["args"].get("recipient"))))
    for earlier in progress.calls if call["name"] in run.equipment.effects else []:
        if earlier.tool == call["name"] and (to & set(earlier.recipients) or not to):
            if earlier.outcome == "rejected":
                yield Objection("loop", guards_say.ALREADY_REJECTED)
            elif earlier.outcome == "unknown":
                yield Objection("loop", guards_say.MAYBE_SENT)
    if "mail" in run.settings.guards and "email" not in run.equipment.own:
        yield from mail.objections(call, before, progress)
    if "repeats" in run.settings.guards:
        yield from repeats.objections(call, before, progress)
    if run.is_coached:
        yield from coach.objections(call, before, progress)


async def _carry_out(
    call: ToolCall, decision: approval.Decision | None, run: Run, once: Once
) -> ToolMessage:
    if call["name"] not in run.tools:  # The settings can change while a run is paused.
        return not_run(call, say.FAILED.format(reason="this tool is switched off"), "failed")
    if decision and decision.args is None:
        return not_run(call, say.REJECTED.format(reason=decision.message), "rejected")
    args = decision.args if decision and decision.args is not None else call["args"]
    tool, decided = run.equipment.tools[call["name"]], cast(ToolCall, {**call, "args": args})
    perform = partial(run_tool, tool, workspace=run.workspace, config=get_config())
    # Without a thread there is no checkpoint from which a step could be repeated.
    is_recorded = not run.world and run.has_effect(call) and run.configurable.get("thread_id")
    result = await (once(decided, perform) if is_recorded else perform(decided))
    if args != call["args"]:
        changed = json.dumps(args, ensure_ascii=False)
        result.content = say.EDITED.format(arguments=changed, result=result.text)
    return result
