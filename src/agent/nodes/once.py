"""Carries out a side effect at most once, however often a server repeats the step or the run."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.tools import ToolException
from langgraph.errors import GraphBubbleUp

from agent.checklist.calls import Call
from agent.digest import digest
from agent.nodes.run import Run
from agent.prompts import tools as say
from agent.tools import record
from agent.tools.mail import recipients_of
from agent.tools.running import not_run

Perform = Callable[[ToolCall], Awaitable[ToolMessage]]

_in_flight: set[asyncio.Task[ToolMessage]] = set()  # The event loop holds tasks only weakly.


@dataclass
class Once:
    """An effect is known by its request, its target, and how many like it came before."""

    run: Run
    counts: Counter[str]

    async def __call__(self, call: ToolCall, perform: Perform) -> ToolMessage:
        if not self.run.is_mail(call):
            target = digest(call["name"], call["args"])
            return await self._recorded(call, [target], perform)
        try:
            # By recipient alone, because a model that is asked again words its mail anew.
            recipients = recipients_of(call["args"]["recipient"])
        except ToolException:
            return await perform(call)  # It fails in the same way, before anything is sent.
        task = asyncio.create_task(self._recorded(call, recipients, perform))
        _in_flight.add(task)
        task.add_done_callback(_in_flight.discard)
        # Cancelling cannot call a mail back, so the record is left to learn what became of it.
        return await asyncio.shield(task)

    async def _recorded(self, call: ToolCall, targets: list[str], perform: Perform) -> ToolMessage:
        try:
            entries = {target: await self._claim(target.lower()) for target in targets}
        except Exception as error:
            reason = say.NO_RECORD.format(error=type(error).__name__)
            return not_run(call, say.FAILED.format(reason=reason), "failed")
        ours = {target: entry for target, entry in entries.items() if entry.is_ours}
        results = [
            _replayed(call, target, entry.result)
            for target, entry in entries.items()
            if not entry.is_ours
        ]
        if ours:
            rest = {"recipient": ", ".join(ours)} if results else {}
            results.append(await _settled({**call, "args": call["args"] | rest}, ours, perform))
        merged = _merged(call, results)
        done = Call(call["name"], call["args"], merged)
        if done.outcome != "failed":
            self.counts.update(t.lower() for t in targets if t.lower() not in done.refused)
        return merged

    async def _claim(self, target: str) -> record.Entry:
        # A thread that was paused before requests had keys has only its message to go by.
        request = self.run.state.get("request_key") or self.run.state["messages"][-1].id
        # A client can edit its thread's state, but not whose thread it is.
        user = getattr(self.run.configurable.get("langgraph_auth_user"), "identity", None)
        effect = user, self.run.configurable["thread_id"], request, target, self.counts[target]
        return await record.claim(await self.run.store(), *effect)


async def _settled(call: ToolCall, ours: dict[str, record.Entry], perform: Perform) -> ToolMessage:
    try:
        message = await perform(call)
    except GraphBubbleUp:  # The tool has paused the graph itself, and expects to be called again.
        await asyncio.gather(*(entry.withdraw() for entry in ours.values()))
        raise
    done = Call(call["name"], call["args"], message)
    result = {
        "text": message.text,
        "mail": done.details.get("mail") if done.tool == "email" else None,
    }
    for target, entry in ours.items():
        with suppress(Exception):  # An entry left open errs on the safe side.
            if done.outcome == "failed" or target.lower() in done.refused:
                await entry.withdraw()
            elif done.succeeded:
                await entry.settle(result)
    return message


def _replayed(call: ToolCall, target: str, result: dict[str, Any] | None) -> ToolMessage:
    if result is None:
        return not_run(call, say.EARLIER_UNKNOWN, "unknown")
    text, artifact = say.EARLIER_RESULT.format(result=result["text"]), None
    if result["mail"]:
        text = say.EARLIER_MAIL.format(recipient=target, **result["mail"])
        artifact = {"outcome": "sent", "mail": result["mail"] | {"recipients": [target]}}
    return ToolMessage(text, name=call["name"], tool_call_id=call["id"], artifact=artifact)


def _merged(call: ToolCall, results: list[ToolMessage]) -> ToolMessage:
    """One result for a mail whose recipients fared differently. The worst outcome stands."""
    if len(results) == 1:
        return results[0]
    text = "\n".join(dict.fromkeys(result.text for result in results))
    for outcome in ("unknown", "failed"):
        if any(result.artifact["outcome"] == outcome for result in results):
            return not_run(call, text, outcome)
    last = results[-1].artifact
    reached = [to for result in results for to in result.artifact["mail"]["recipients"]]
    artifact = last | {"mail": last["mail"] | {"recipients": reached}}
    return results[-1].model_copy(update={"content": text, "artifact": artifact})
