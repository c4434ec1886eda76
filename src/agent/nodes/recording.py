"""Carries out a side effect at most once, however often a server repeats the step or the run."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass

from langchain_core.messages import ToolCall, ToolMessage
from langgraph.errors import GraphBubbleUp

from agent.hosting import user_of
from agent.ledger import Call, not_run
from agent.nodes.node_context import NodeContext
from agent.prompts import tools as say
from agent.tools import record
from agent.tools.policy import ToolPolicy

Perform = Callable[[ToolCall], Awaitable[ToolMessage]]

_in_flight: set[asyncio.Task[ToolMessage]] = set()  # The event loop holds tasks only weakly.


@dataclass
class Recorder:
    """An effect is known by its request, its key, and how many like it came before."""

    run: NodeContext
    counts: Counter[str]

    async def once(self, call: ToolCall, policy: ToolPolicy, perform: Perform) -> ToolMessage:
        if not policy.survives_cancelling:
            return await self._recorded(call, policy, perform)
        task = asyncio.create_task(self._recorded(call, policy, perform))
        _in_flight.add(task)
        task.add_done_callback(_in_flight.discard)
        # The record is left to learn what became of it.
        return await asyncio.shield(task)

    async def _recorded(self, call: ToolCall, policy: ToolPolicy, perform: Perform) -> ToolMessage:
        if not (keys := policy.record_keys(call)):
            return await perform(call)  # It has no valid target, and will fail on that.
        try:
            entries = {key: await self._claim(key) for key in keys}
        except Exception as error:
            reason = say.NO_RECORD.format(error=type(error).__name__)
            return not_run(call, say.FAILED.format(reason=reason), "failed")
        ours = {key: entry for key, entry in entries.items() if entry.is_ours}
        results = [
            policy.from_record(call, key, entry.result)
            for key, entry in entries.items()
            if not entry.is_ours
        ]
        if ours:
            args = policy.only_for(call["args"], list(ours)) if results else call["args"]
            results.append(await _settled({**call, "args": args}, policy, ours, perform))
        merged = policy.merged(call, results)
        done = Call(call["name"], call["args"], merged)
        if done.outcome != "failed":
            self.counts.update(key for key in keys if key not in policy.unreached(done))
        return merged

    async def _claim(self, key: str) -> record.Entry:
        # A thread that was paused before requests had keys has only its message to go by.
        request = self.run.state.get("request_key") or self.run.state["messages"][-1].id
        # A client can edit its thread's state, but not whose thread it is.
        user, thread = user_of(self.run.configurable), self.run.configurable["thread_id"]
        return await record.claim_in(
            await self.run.store(), user, thread, request, key, self.counts[key]
        )


async def _settled(
    call: ToolCall, policy: ToolPolicy, ours: dict[str, record.Entry], perform: Perform
) -> ToolMessage:
    try:
        message = await perform(call)
    except GraphBubbleUp:  # The tool has paused the graph itself, and expects to be called again.
        await asyncio.gather(*(entry.withdraw() for entry in ours.values()))
        raise
    done = Call(call["name"], call["args"], message)
    for key, entry in ours.items():
        with suppress(Exception):  # An entry left open errs on the safe side.
            if done.outcome == "failed" or key in policy.unreached(done):
                await entry.withdraw()
            elif done.succeeded:
                await entry.settle(policy.to_record(done))
    return message
