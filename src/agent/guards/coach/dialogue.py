"""The coach's questions and the model's replies. It only grows, so a prompt cache holds."""

import json
from functools import cache
from typing import Any
from uuid import uuid4

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolCall

from agent.guards import transcript
from agent.guards.checklist import rule
from agent.guards.coach import checks, schemas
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

    async def ask(self, cue: str, schema: Schema) -> dict[str, Any]:
        if (reply := await self.context.ask(self._prompt(cue), schema)) is None:
            raise UnusableError
        self._log.append({"calls": len(self.context.ledger.calls), "cue": cue, "reply": reply})
        return reply

    def forget(self) -> None:
        """Takes back the last exchange. A small model copies its own mistakes."""
        self._log.pop()

    async def says_yes(self, cue: str) -> bool:
        return bool((await self.ask(cue, schemas.choice([], ["yes", "no"])))["action"] == "yes")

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

    def _prompt(self, cue: str) -> list[BaseMessage]:
        context, opening = self.context, self._opening()
        room = context.room - _example_tokens() - estimate_tokens(opening) - _REPLY_TOKENS
        earlier = context.ledger.earlier_calls[-say.EARLIER_CALLS :]
        lines = transcript.fitted(
            list(map(transcript.call_line, [*earlier, *context.ledger.calls])), max(room, 300)
        )
        messages, shown = list(_examples()), 0
        for index, entry in enumerate([*self._log, {"calls": len(lines), "cue": cue}]):
            upto = len(earlier) + entry["calls"]
            parts = [opening] * (not index) + [say.RESULT.format(line=s) for s in lines[shown:upto]]
            messages.append(HumanMessage("\n".join([*parts, entry["cue"]])))
            messages += [_reply(entry["reply"])] if "reply" in entry else []
            shown = upto
        return messages

    def _opening(self) -> str:
        context = self.context
        looks = [spec.manual for name, spec in context.tools.items() if name not in context.actions]
        return say.opening(
            looks,
            [spec.manual for spec in context.actions.values()],
            checks.instructions(context),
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
