"""Runs a run's guards. The graph's nodes and the middleware both go through this."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from langchain_core.messages import ToolCall, ToolMessage

from agent.events import AnswerEvent, Event, GuardEvent
from agent.guards.audit import Audit, RequiredTools
from agent.guards.base import Guard, Guidance, Objection, Referral, Verdict
from agent.guards.checklist import checklist, items
from agent.guards.coach import Coach, read_guided
from agent.guards.context import Ask, GuardContext
from agent.guards.reading import read_request
from agent.guards.repeats import RepeatBan, Repeats
from agent.guards.tool_checks import ToolChecks
from agent.ledger import not_run
from agent.notices import notice
from agent.prompts import guards as say

_BUILT_IN: list[Guard] = [ToolChecks(), Audit(), Repeats(), Coach()]
_ALWAYS: list[Guard] = [RepeatBan(), RequiredTools()]
_MAX_RETURNED = 4
_SHOWN_CALLS, _SHOWN_CHARS = 6, 500


@dataclass(frozen=True)
class Ending:
    status: Literal["done", "incomplete"]
    text: str


@dataclass
class Pipeline:
    context: GuardContext
    names: Collection[str]
    """The built-in guards that are on."""
    own: Sequence[Guard] = ()
    reader: Ask | None = None
    """States the requirements, if that is not left to the model that steers."""
    emit: Callable[[Event], None] = lambda event: None
    faults: list[str] = field(default_factory=list)

    @property
    def guards(self) -> list[Guard]:
        return [*_ALWAYS, *(guard for guard in _BUILT_IN if guard.name in self.names), *self.own]

    async def turn[T](self, take: Callable[[Guidance], Awaitable[T]]) -> T:
        """A model turn. The request is read beside the first, so that it adds no wait."""
        context = self.context
        is_wanted = (
            context.tools if context.is_guided else context.actions and "audit" in self.names
        )
        if not is_wanted or "requirements" in context.memory:
            return await take(await self._guidance())
        reading = asyncio.ensure_future(self.read())
        try:
            if context.is_guided:
                await reading
            taken = await take(await self._guidance())
            await reading
            return taken
        finally:
            reading.cancel()

    async def read(self) -> None:
        read = read_guided if self.context.is_guided else read_request
        self.context.memory |= await read(self.context, self.reader or self.context.ask)

    async def _guidance(self) -> Guidance:
        given = []
        for guard in self.guards:
            if guidance := await guard.before_model(self.context):
                given.append(guidance)
                self.emit(
                    GuardEvent(guard=guard.name, action="advised", text=guidance.note or say.LED)
                )
        note = "\n\n".join(guidance.note for guidance in given if guidance.note)
        led = next((g for g in given if g.calls or g.answer or g.answer_prompt), Guidance())
        return replace(led, note=note)

    def may_hold_answer(self) -> bool:
        is_held = any(guard.may_hold_answer(self.context) for guard in self.guards)
        return is_held or bool(self._tools_notices())

    def is_stuck(self) -> bool:
        recent = [call.outcome for call in self.context.ledger.calls[-_MAX_RETURNED:]]
        return "repeats" in self.names and recent == ["returned"] * _MAX_RETURNED

    async def screen(
        self, calls: Sequence[ToolCall], can_ask: bool
    ) -> list[ToolMessage | Referral | None]:
        """For each call: what the model is told in its place, or why a person is asked."""
        screened: list[ToolMessage | Referral | None] = []
        passed: list[ToolCall] = []
        for call in calls:
            screened.append(await self._screen(call, passed, can_ask))
            passed += [] if isinstance(screened[-1], ToolMessage) else [call]
        return screened

    async def _screen(
        self, call: ToolCall, before: Sequence[ToolCall], can_ask: bool
    ) -> ToolMessage | Referral | None:
        referral = None
        for guard in self.guards:
            decision = await guard.on_call(call, before, self.context)
            if isinstance(decision, Referral) and not can_ask:
                decision = Objection(f"{decision.reason} {say.NOBODY_TO_ASK}", "unwanted_action")
            if isinstance(decision, Objection):
                self._stopped(guard, "returned_call", decision)
                return not_run(call, say.RETURNED.format(reason=decision.reason), "returned")
            if decision and not referral:
                referral = decision
                self.emit(GuardEvent(guard=guard.name, action="asked_person", text=decision.reason))
        return referral

    async def verify(self, answer: str, can_retry: bool) -> Ending | str:
        """How the run ends, or else the reminder with which the model gets another turn."""
        self.emit(AnswerEvent(text=answer))
        verdicts: list[tuple[Guard, Verdict]] = []
        reminders = self.context.memory.setdefault("reminders", {})
        for guard in self.guards:
            decision = await guard.on_answer(answer, self.context)
            if isinstance(decision, Objection):
                self._stopped(guard, "held_answer", decision)
                if can_retry and reminders.get(guard.name, 0) < decision.retries:
                    reminders[guard.name] = reminders.get(guard.name, 0) + 1
                    return decision.reason
                held = notice("objection", self.context.chinese, reason=decision.reason)
                decision = decision.otherwise or Verdict([held])
            verdicts += [(guard, decision)] if decision else []
        notices = [line for _, verdict in verdicts for line in verdict.notices]
        is_unvouched = not verdicts and self._tools_notices()
        if is_unvouched or not all(verdict.keeps_answer for _, verdict in verdicts):
            text = self.report(notices)
        elif _is_json(answer):
            text = answer
        else:
            text = "\n\n".join(dict.fromkeys([answer, *notices]))
        if verdicts and text != answer:
            self.emit(GuardEvent(guard=verdicts[0][0].name, action="changed_answer", text=text))
        is_whole = all(verdict.is_complete for _, verdict in verdicts) and not self._falls_short()
        return Ending("done" if is_whole else "incomplete", text)

    def status(self) -> Literal["done", "incomplete"]:
        """For a run that ends on a tool's result, with no answer to check."""
        is_whole = all(line["state"] in {"done", "unchecked"} for line in checklist(self.context))
        return "done" if is_whole else "incomplete"

    def stop_report(self, reason: str) -> str:
        """For a run that ends without an answer from the model."""
        left = [i for i in items(self.context) if i.is_requested and i.state != "done"]
        return self.report([reason, *(item.notice(self.context) for item in left)])

    def report(self, notices: Sequence[str]) -> str:
        calls = [c for c in self.context.ledger.calls if c.outcome in {"ok", "sent", "failed"}]
        found = [f"- {call.tool}: {call.result.text[:_SHOWN_CHARS]}" for call in calls]
        so_far = [notice("so far", self.context.chinese), *found[-_SHOWN_CALLS:]] if found else []
        parts = dict.fromkeys([*notices, *self._tools_notices(), "\n".join(so_far)])
        return "\n\n".join(filter(None, parts))

    def output(self) -> dict[str, Any]:
        receipts = [
            {"tool": call.tool, "args": call.ran_with, "outcome": call.outcome}
            for call in self.context.side_effects
        ]
        return {"checklist": checklist(self.context), "receipts": receipts}

    def _falls_short(self) -> bool:
        return any(self.context.policy(c.tool).falls_short(c) for c in self.context.side_effects)

    def _tools_notices(self) -> list[str]:
        """With or without guards, a mail that was only saved must not pass for a sent one."""
        context = self.context
        whole = (call for call in context.side_effects if call.succeeded)
        return list(
            filter(None, (context.policy(c.tool).notice(c, context.chinese) for c in whole))
        )

    def _stopped(
        self, guard: Guard, action: Literal["returned_call", "held_answer"], why: Objection
    ) -> None:
        self.faults.append(why.fault)
        self.emit(GuardEvent(guard=guard.name, action=action, text=why.reason, fault=why.fault))


def _is_json(answer: str) -> bool:
    """A program may be waiting to parse it, so nothing is added to it."""
    try:
        return isinstance(json.loads(answer), dict | list)
    except ValueError, RecursionError:
        return False
