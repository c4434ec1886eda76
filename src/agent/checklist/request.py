"""Reads a request into the steps that it asks for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from agent.checklist import intents, lexicon
from agent.checklist.clauses import Clause, Condition, clauses
from agent.checklist.evidence import topic
from agent.checklist.names import names, without_names
from agent.checklist.quantities import quantities
from agent.protocol.toolspec import ToolSpec
from agent.words import ADDRESS, addresses, terms

Kind = Literal["find", "calculate", "write", "send", "act"]

_MAX_CLAUSES = 40
_TOOLS = {"find": "network_search", "calculate": "calculator", "send": "email"}


@dataclass(frozen=True)
class Step:
    kind: Kind
    text: str
    condition: Condition | None = None
    recipient: str | None = None
    tool: str | None = None
    required: bool = False
    """The user asked for the action itself, so a run that lacks it is not done."""
    material: str = ""
    """The content, where the request itself supplies it."""
    optional: bool = False
    """A look-up that may help, but that later steps can do without."""


@dataclass
class Request:
    text: str
    steps: list[Step] = field(default_factory=list)
    forbidden: set[str] = field(default_factory=set)
    """Addresses that must get no mail."""
    forbids_mail: bool = False
    """No address may, except those that a step names."""
    given: list[str] = field(default_factory=list)
    """What the request states, as against what it asks."""


def read_request(text: str, earlier: str = "", actions: Sequence[ToolSpec] = ()) -> Request:
    """`earlier` is what the user wrote before; `actions` are their tools with side effects."""
    reader = _Reader(Request(text), earlier, addresses(earlier)[-1:])
    for clause in clauses(text)[:_MAX_CLAUSES]:
        reader.read(clause, actions)
    return reader.finish()


@dataclass
class _Reader:
    request: Request
    earlier: str
    known: list[str]
    """The addresses last mentioned, for which a pronoun stands."""

    def read(self, clause: Clause, actions: Sequence[ToolSpec]) -> None:
        order = intents.order_in(clause.text)
        here = addresses(order)
        if intents.forbids_mail(order):
            self.forbid(clause, here)
        elif tool := intents.own_tool(order, actions):
            self.add("act", order, clause, tool=tool, required=True)
        elif intents.asks_for_mail(order, self.earlier):
            self.mail(clause, order, here or ([] if intents.names_someone(order) else self.known))
        else:
            self.other(clause, order)
        self.known = here or self.known

    def add(self, kind: Kind, text: str, clause: Clause, **fields: object) -> None:
        step = Step(kind, text, clause.condition, tool=_TOOLS.get(kind))
        self.request.steps.append(replace(step, **fields))  # type: ignore[arg-type]

    def has(self, kind: Kind) -> bool:
        return any(step.kind == kind for step in self.request.steps)

    def new_names(self, text: str) -> list[str]:
        seen = set(terms(" ".join(s.text for s in self.request.steps if s.kind == "find")))
        return [name for name in names(text) if not set(terms(name)) <= seen]

    def forbid(self, clause: Clause, named: list[str]) -> None:
        request, condition = self.request, clause.condition
        if condition and not condition.expected and "unless" in request.text.lower():
            # "Don't send it unless X" asks for a mail when X holds.
            for to in named or self.known:
                fields = {"condition": condition.opposite(), "recipient": to, "required": True}
                self.add("send", clause.text, clause, **fields)
        elif not condition:
            request.forbidden |= set(named)
            request.forbids_mail |= not named
            if not re.search(r"\b(?:else|other)|其他|别人", clause.text):
                request.steps = [
                    step
                    for step in request.steps
                    if step.kind != "send"
                    or step.condition
                    or (named and step.recipient not in named)
                ]
            ban = lexicon.FORBIDS.search(clause.text)
            if ban and ban.start() > 12:  # "Find the price without emailing anyone".
                before = clause.text[: ban.start()].strip()
                self.other(Clause(before), intents.order_in(before))

    def mail(self, clause: Clause, order: str, to: list[str]) -> None:
        dictated = lexicon.DICTATED.search(order)
        material = clause.material or (dictated[1].strip(" ?") if dictated else "")
        content = intents.content_of(order)
        if not material and not lexicon.SOCIAL.match(order):
            is_first = not self.request.steps and not lexicon.POINTS_BACK.search(content)
            is_subject = lexicon.DEFINITE.search(content) and len(terms(content)) > 1
            has_names = (
                names(f"So {content}") if self.has("send") else self.new_names(f"So {content}")
            )
            is_stated = (
                self.request.given
                and set(terms(" ".join(has_names))) <= set(terms(" ".join(self.request.given)))
                and len(set(terms(content)) - set(terms(" ".join(self.request.given)))) < 2
            )
            if is_subject and (is_first or has_names) and not is_stated:
                self.add("find", content, clause, optional=bool(re.search(r"\babout\b", order)))
            if lexicon.CALCULATES.search(content) and not self.has("calculate"):
                self.add("calculate", content, clause)
        recipients: Sequence[str | None] = to or [None]
        for recipient in recipients:
            # "Jo wants to know X, so find it and tell her" asks for one mail.
            self.request.steps = [
                step
                for step in self.request.steps
                if (step.kind, step.recipient) != ("send", recipient)
                or (lexicon.VERB_FIRST.match(step.text) and content)
                or step.condition not in {None, clause.condition}
            ]
            self.add("send", order, clause, recipient=recipient, required=True, material=material)

    def other(self, clause: Clause, order: str) -> None:
        if lexicon.SMALL_TALK.match(order) or not (terms(order) or order.endswith("?")):
            return
        asks = lexicon.QUESTION.match(order) or lexicon.FINDS.match(order)
        numbers = len(
            [q for q in quantities(without_names(order)) if not q.spelled or q.amount > 1]
        )
        numbers += len(quantities(without_names(". So ".join(["", *self.request.given]))))
        is_sum = lexicon.CALCULATES.search(order) and (asks or not lexicon.STATEMENT.match(order))
        if asks and self.has("find") and not topic(order):
            return  # "Look it up" adds nothing to a look-up that is already there.
        if lexicon.SEARCHES.match(order):
            self.add("find", self.spelled_out(order, clause), clause, required=True)
            if is_sum:
                self.add("calculate", order, clause)
        elif lexicon.WRITES.match(order):
            is_summary = lexicon.SUMMARISES.search(order) is not None
            needs_facts = is_summary or lexicon.DEFINITE.search(order)
            if (
                needs_facts
                and self.new_names(order)
                and not clause.material
                and not self.has("find")
            ):
                self.add("find", intents.content_of(order), clause, optional=not is_summary)
            self.add("write", order, clause, material=clause.material)
        elif is_sum or (asks and numbers and lexicon.MAY_CALCULATE.search(order)):
            has_facts = self.has("find") or self.earlier or numbers > 1
            if self.new_names(order) or not has_facts:
                self.add("find", self.spelled_out(order, clause), clause)
            self.add("calculate", order, clause)
        elif not asks:
            self.request.given.append(order)
        elif self.new_names(order) or not lexicon.REPORTS.match(order) or not self.request.steps:
            self.add("find", self.spelled_out(order, clause), clause)

    def spelled_out(self, order: str, clause: Clause) -> str:
        """A look-up with the words that it leaves to its context: "look it up", "and X?"."""
        if clause.material:
            return f"{order} {clause.material}"
        if not names(order) and not self.has("find") and self.request.given:
            context = next((fact for fact in self.request.given if names(f"So {fact}")), None)
            if context or len(terms(order)) < 3:
                return f"{ADDRESS.sub('', context or self.request.given[-1])}: {order}"
        previous = self.earlier.rpartition("\n")[2]
        if (
            previous
            and names(order)
            and len(terms(order)) <= len(terms(" ".join(names(order)))) + 1
        ):
            for name in names(previous):
                previous = previous.replace(name, "")
            return f"{order} {previous}"
        return order

    def finish(self) -> Request:
        request = self.request
        if not request.steps and (subject := next(filter(names, request.given), None)):
            self.add("find", subject, Clause(subject), optional=True)
        # "Before you email Jo, look up X": a mail with nothing to say yet comes last.
        first = request.steps[0] if request.steps else None
        if first and first.kind == "send" and not first.material:
            request.steps.sort(key=lambda step: step.kind == "send")
        request.steps = list(self.with_lookups_for_conditions())
        return request

    def with_lookups_for_conditions(self) -> Iterator[Step]:
        """A condition that nothing before it looks into needs a look-up of its own."""
        stated = quantities(without_names(". So ".join(["", *self.request.given])))
        informed = bool(self.earlier or stated)
        looked_up = set(terms(" ".join(s.text for s in self.request.steps if s.kind == "find")))
        for step in self.request.steps:
            named = (
                set(terms(" ".join(names(f"So {step.condition.text}"))))
                if step.condition
                else set()
            )
            if step.condition and (not informed or not named <= looked_up):
                looked_up |= named
                subject = " ".join([step.condition.text, *filter(names, self.request.given)])
                yield Step("find", subject, tool=_TOOLS["find"])
            informed = informed or bool(step.condition) or step.kind in {"find", "calculate"}
            yield step
