"""A request's steps, each set against the calls that really ran."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

from langchain_core.messages import AIMessage, AnyMessage

from agent.checklist import claims, lexicon
from agent.checklist.calls import Call, calls_in, turn_start, written_by_user
from agent.checklist.clauses import Condition
from agent.checklist.comparison import Comparison, compare
from agent.checklist.evidence import Evidence, weigh
from agent.checklist.names import names
from agent.checklist.quantities import quantities
from agent.checklist.request import read_request
from agent.checklist.steps import Request, Step
from agent.protocol.toolspec import ToolSpec
from agent.words import is_chinese, sentences

State = Literal["to do", "done", "not needed", "undecided", "failed", "rejected", "unknown"]

_BUILT_IN = {"network_search", "calculator"}
_read_request = lru_cache(maxsize=256)(read_request)


@dataclass(frozen=True)
class Progress:
    messages: Sequence[AnyMessage]
    actions: tuple[ToolSpec, ...]
    """The user's own tools that may have side effects."""
    offered: Collection[str]
    verdicts: Mapping[str, bool | None]
    """A model's rulings on conditions that code cannot decide. None: it gave none."""

    @cached_property
    def start(self) -> int:
        return turn_start(self.messages)

    @cached_property
    def request(self) -> Request:
        before, now = self.messages[: self.start], self.messages[self.start :]
        return _read_request(written_by_user(now), written_by_user(before[-40:]), self.actions)

    @cached_property
    def calls(self) -> list[Call]:
        return calls_in(self.messages[self.start :])

    @cached_property
    def earlier_calls(self) -> list[Call]:
        return calls_in(self.messages[: self.start])

    @cached_property
    def chinese(self) -> bool:
        return is_chinese(self.request.text[:2000])

    @cached_property
    def sources(self) -> str:
        """All that was said or found, as against what the model wrote in this turn."""
        own = {id(m) for m in self.messages[self.start :] if isinstance(m, AIMessage)}
        own |= {id(call.result) for call in self.calls if not call.succeeded}
        return "\n".join(message.text for message in self.messages if id(message) not in own)

    def ran(self, tool: str | None) -> list[Call]:
        return [call for call in self.calls if call.tool == tool and call.succeeded]

    def evidence(self, step: Step) -> Evidence:
        """What this turn's searches hold on a look-up."""
        hits = [hit for call in self.calls for hit in call.hits]
        return weigh(step.text, hits, [] if names(f"So {step.text}") else self.subjects(step))

    def subjects(self, step: Step) -> list[str]:
        """What a step that names nothing is about: the names that came up just before it."""
        steps = self.request.steps
        before = [other for other in steps[: steps.index(step)] if other.kind == "find"]
        if not lexicon.POINTS_BACK.search(step.text):
            return []
        if before:
            return self.evidence(before[-1]).leads + names(before[-1].text)
        said = ". ".join(f"So {fact}" for fact in self.request.given)
        if re.search(r"\b(?:s?he|his|her)\b", step.text, re.I) and not names(said):
            # A person, so sooner the answer to the last question than its subject.
            asked = self.last_exchange.partition("\n")[0]
            if found := [name for name in names(self.last_answer) if name not in asked]:
                return found
        return names(said) or names(self.last_exchange)

    @cached_property
    def last_answer(self) -> str:
        previous = self.messages[self.start - 1] if self.start else None
        answer = previous.text[:3000] if isinstance(previous, AIMessage) else ""
        return claims.without(answer, claims.mail_claims(answer, mail_in_play=False))

    @cached_property
    def last_exchange(self) -> str:
        """The previous request and its answer."""
        before = self.messages[: self.start]
        return f"{written_by_user(before[turn_start(before) :])[-1000:]}\n{self.last_answer}"

    @cached_property
    def saved(self) -> list[Call]:
        """The mails that went to a file, for want of a server."""
        return [call for call in self.calls if call.outcome == "saved"]

    def facts_for(self, condition: Condition) -> tuple[str, list[str]]:
        """The subject of a condition, and the sentences that bear on it."""
        steps = self.request.steps
        first = next(
            i for i, s in enumerate(steps) if s.condition and s.condition.text == condition.text
        )
        before = [
            step
            for step in steps[:first]
            if step.kind in {"find", "calculate"} and not _are_siblings(step.condition, condition)
        ]
        if not before:
            return self.last_exchange, self.request.given or sentences(self.last_answer)
        if before[-1].kind == "calculate" or lexicon.CALCULATES.search(
            condition.text.replace("%", "")
        ):
            results = [call.result.text.rpartition(" = ")[2] for call in self.ran("calculator")]
            return "", [result for result in results if result not in {"true", "false"}][-1:]
        # With several look-ups, a condition that names its subject may mean an earlier one.
        named = names(f"So {condition.text}") and not condition.unclear
        step = replace(before[-1], text=f"about {condition.text}") if named else before[-1]
        texts = [hit.text for hit in self.evidence(step).hits]
        # A user's own tool may be where the facts came from.
        texts += [
            c.result.text[:3000]
            for c in self.calls
            if c.outcome == "ok" and c.tool not in _BUILT_IN
        ]
        return step.text, [fact for text in texts for fact in sentences(text)]

    def comparison(self, condition: Condition) -> Comparison | None:
        subject, facts = self.facts_for(condition)
        return None if condition.unclear else compare(condition.text, facts, subject)

    def applies(self, step: Step) -> bool | None:
        """Whether a step's condition is met. None while that is not known."""
        if step.condition is None:
            return True
        by_code = self.comparison(step.condition)
        holds = by_code.holds if by_code else self.verdicts.get(step.condition.text)
        return None if holds is None else holds == step.condition.expected

    def attempts(self, step: Step) -> list[Call]:
        return [
            call
            for call in self.calls
            if call.tool == step.tool and (not step.recipient or step.recipient in call.recipients)
        ]

    def state(self, step: Step) -> State:
        attempts = self.attempts(step)
        applies = self.applies(step)
        if applies is not False and any(
            c.succeeded and step.recipient not in c.refused for c in attempts
        ):
            return "done"
        if applies is False or (applies is None and self._other_branch_ran(step)):
            return "not needed"
        outcomes = {"failed" if call.succeeded else call.outcome for call in attempts}
        ends: tuple[State, ...] = ("rejected", "unknown", "failed")
        return next((end for end in ends if end in outcomes), "to do" if applies else "undecided")

    def _other_branch_ran(self, step: Step) -> bool:
        return any(
            other.required and other.condition and other.condition != step.condition
            and other.kind != "find" and any(call.succeeded for call in self.attempts(other))
            for other in self.request.steps
        )  # fmt: skip

    def checklist(self) -> list[dict[str, str]]:
        return [
            {"step": step.text, "state": self.state(step)}
            | ({"recipient": step.recipient} if step.recipient else {})
            for step in self.request.steps
            if step.required
        ]


def _are_siblings(first: Condition | None, second: Condition) -> bool:
    """Whether two conditions test the same fact, as "if it is over 5" and "if it is under 5" do."""
    if first is None:
        return False
    limits = [{limit.value for limit in quantities(case.text)} for case in (first, second)]
    return limits[0] == limits[1]
