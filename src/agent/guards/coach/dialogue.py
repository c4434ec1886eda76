"""The coach's questions and the model's replies. It only grows, so a prompt cache holds."""

import json
from functools import cache
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolCall

from agent.guards import transcript
from agent.guards.checklist import rule
from agent.guards.coach import checks, days, schemas
from agent.guards.context import Ask, GuardContext
from agent.prompts import coach as say
from agent.prompts.coach_asides import Aside
from agent.prompts.coach_examples import DIALOGUE
from agent.protocol.toolspec import Schema
from agent.words import estimate_tokens

Step = dict[str, Any]
Calls = list[ToolCall]

_REPLY_TOKENS = 1000


class UnusableError(Exception):
    pass


class Dialogue:
    def __init__(self, context: GuardContext) -> None:
        self.context, self.memory = context, context.memory
        self._log: list[dict[str, Any]] = context.memory.setdefault("dialogue", [])
        self._week = days.week(
            checks.instructions(context), context.ledger.request, context.tools.values()
        )

    async def ask(self, cue: str, schema: Schema, shows_failures: bool = False) -> dict[str, Any]:
        hidden = set() if shows_failures else self._dead_ends()
        named = days.with_named_days(schema, self._week)
        if (reply := await self.context.ask(self._prompt(cue, hidden), named)) is None:
            raise UnusableError
        self._log.append({"calls": len(self.context.ledger.calls), "cue": cue, "reply": reply})
        return days.with_plain_dates(reply, self._week)

    def forget(self) -> None:
        """Takes back the last exchange. A small model copies its own mistakes."""
        self._log.pop()

    async def aside(self, aside: Aside, text: str) -> str:
        if (word := await ask_aside(self.context.ask, aside, text)) is None:
            raise UnusableError
        return word

    def decline(self, step: Step, state: str, reason: str) -> Calls:
        rule(self.context, step["key"], state, reason)
        return []

    def wait(self, step: Step, reason: str) -> Calls:
        self.memory["question"] = reason
        return self.decline(step, "waiting", reason)

    def _dead_ends(self) -> set[int]:
        """The failed look-ups, by position. A model that has just read one thinks of no other."""
        context, calls = self.context, self.context.ledger.calls
        looks = [i for i, call in enumerate(calls) if call.tool not in context.actions]
        failed = {index for index in looks if not calls[index].succeeded}
        is_needed = any(step["if"] for step in self.memory["plan"]) or not context.requirements
        return set() if len(failed) == len(calls) and is_needed else failed

    def _prompt(self, cue: str, hidden: set[int]) -> list[BaseMessage]:
        context, opening = self.context, self._opening()
        room = context.room - _example_tokens() - estimate_tokens(opening) - _REPLY_TOKENS
        earlier = context.ledger.earlier_calls[-say.EARLIER_CALLS :]
        lines = transcript.fitted(
            list(map(transcript.call_line, [*earlier, *context.ledger.calls])), max(room, 300)
        )
        kept = {i: line for i, line in enumerate(lines) if i - len(earlier) not in hidden}
        entries = [e for e in self._log if not ("calls" in e["reply"] and e["calls"] in hidden)]
        messages, shown = list(_examples()), 0
        for index, entry in enumerate([*entries, {"calls": len(lines), "cue": cue}]):
            upto = len(earlier) + entry["calls"]
            results = [say.RESULT.format(line=kept[i]) for i in range(shown, upto) if i in kept]
            messages.append(
                HumanMessage("\n".join([*[opening] * (not index), *results, entry["cue"]]))
            )
            messages += [_reply(entry["reply"])] if "reply" in entry else []
            shown = upto
        return messages

    def _opening(self) -> str:
        context = self.context
        looks = [spec.manual for name, spec in context.tools.items() if name not in context.actions]
        return say.opening(
            looks,
            [spec.manual for spec in context.actions.values()],
            f"{checks.instructions(context)}\n{say.week(self._week) if self._week else ''}",
            transcript.earlier_turns(context),
            context.ledger.request,
        )


async def ask_aside(ask: Ask, aside: Aside, text: str) -> str | None:
    pairs = [(given, {"thought": why, "action": word}) for given, why, word in aside.examples]
    words = list(dict.fromkeys(word for *_, word in aside.examples))
    prompt = [*conversation(aside.question, pairs), HumanMessage(text)]
    reply = await ask(prompt, schemas.choice([], words))
    return str(reply["action"]) if reply else None


def calls_of(tool: str, proposed: list[dict[str, Any]]) -> Calls:
    distinct = [args for index, args in enumerate(proposed) if args not in proposed[:index]]
    return [ToolCall(name=tool, args=args, id=f"call_{uuid4().hex[:24]}") for args in distinct]


def conversation(system: str, pairs: list[tuple[str, dict[str, Any]]]) -> list[BaseMessage]:
    turns = ((HumanMessage(asked), _reply(reply)) for asked, reply in pairs)
    return [SystemMessage(system), *(message for turn in turns for message in turn)]


def _reply(reply: dict[str, Any]) -> AIMessage:
    return AIMessage(json.dumps(reply, ensure_ascii=False))


@cache
def _examples() -> list[BaseMessage]:
    return conversation(say.SYSTEM, DIALOGUE)


@cache
def _example_tokens() -> int:
    return sum(estimate_tokens(message.text) for message in _examples())
