"""Reads a request into the steps that it asks for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from agent.checklist import intents, lexicon
from agent.checklist.clauses import Clause, Condition, clauses, has_limit
from agent.checklist.lookups import with_lookups
from agent.checklist.names import names, without_names
from agent.checklist.quantities import quantities
from agent.checklist.steps import TOOLS, Kind, Request, Step
from agent.protocol.toolspec import ToolSpec
from agent.words import ADDRESS, addresses, sentences, terms

_MAX_CLAUSES = 40


def read_request(text: str, earlier: str = "", actions: Sequence[ToolSpec] = ()) -> Request:
    """`earlier` is what the user wrote before; `actions` are their tools with side effects."""
    reader = _Reader(Request(text), earlier)
    *before, last = sentences(text[-300:]) or [""]
    if before and lexicon.WANTS_BREVITY.match(last):
        reader.request.brevity, text = last, text.rstrip().removesuffix(last)
    for clause in clauses(text)[:_MAX_CLAUSES]:
        reader.read(clause, actions)
    reader.address_mails()
    reader.doubt_mails()
    reader.request.steps = with_lookups(reader.request, earlier)
    reader.add_possible_mails()
    return reader.request


@dataclass
class _Reader:
    request: Request
    earlier: str
    mentioned: list[str] = field(default_factory=list)
    unexplained: list[str] = field(default_factory=list)
    """Addresses that may be meant to get a mail, though no clause was read as asking for one."""

    def read(self, clause: Clause, actions: Sequence[ToolSpec]) -> None:
        if addresses(clause.material) and not terms(ADDRESS.sub("", clause.material)):
            # What follows the colon is a list of recipients, and no text to work on.
            clause = replace(
                clause, text=f"{clause.text} to {' '.join(addresses(clause.material))}", material=""
            )
        order = intents.order_in(clause.text)
        here = addresses(order)
        if intents.forbids_mail(order):
            self.forbid(clause, here)
        elif tool := intents.own_tool(order, actions):
            self.add("act", order, clause, tool=tool, required=True)
        elif intents.asks_for_mail(order, bool(self.meant(order)), self.earlier):
            self.mail(clause, order, here or self.meant(order))
        else:
            self.other(clause, order)
            if intents.may_ask_for_mail(order):
                self.unexplained += here or self.meant(order)
        self.mentioned += here

    def meant(self, order: str) -> list[str]:
        """The addresses for which a pronoun stands."""
        known = self.mentioned or addresses(self.earlier)[-1:]
        if intents.names_someone(order):
            return []
        is_plural = re.search(r"\b(?:them|they|both|all|each|everyone)\b|们|分别|都", order, re.I)
        return [
            to for to in (known if is_plural else known[-1:]) if to not in self.request.forbidden
        ]

    def add(self, kind: Kind, text: str, clause: Clause, **fields: Any) -> None:
        step = Step(kind, text, clause.condition, tool=TOOLS.get(kind), material=clause.material)
        self.request.steps.append(replace(step, **fields))

    def forbid(self, clause: Clause, named: list[str]) -> None:
        request, condition = self.request, clause.condition
        has_mail = any(step.kind == "send" for step in request.steps)
        if has_mail and lexicon.BANS_A_PART.search(clause.text):
            return
        if condition and not condition.expected and "unless" in request.text.lower():
            # "Don't send it unless X" asks for a mail when X holds.
            for to in named or self.meant(clause.text):
                fields = {"condition": condition.opposite(), "recipient": to, "required": True}
                self.add("send", clause.text, clause, **fields)
        elif not condition and not lexicon.FALLBACK.search(request.text):
            request.forbidden |= set(named)
            request.forbids_mail |= not named
            if not re.search(r"\b(?:else|other)|其他|别人", clause.text):
                self.withdraw(named)
            request.given.append(intents.content_of(lexicon.FORBIDS.sub("", clause.text)))

    def withdraw(self, named: list[str]) -> None:
        for step in list(self.request.steps):
            is_meant = not named or step.recipient in named
            if step.kind == "send" and is_meant and not step.condition:
                self.request.steps.remove(step)
                self.request.given.append(intents.content_of(step.text))

    def mail(self, clause: Clause, order: str, to: list[str]) -> None:
        material = clause.material or intents.dictation(order)
        if order.lower().startswith(("to ", "for ")) and intents.is_description(material):
            order, material = f"{order} {material}", ""
        content = intents.content_of(order)
        is_new_sum = not any(step.kind == "calculate" for step in self.request.steps)
        if not material and is_new_sum and lexicon.CALCULATES.search(content):
            self.add("calculate", content, clause, material="")
        if material and lexicon.SUMMARISES.search(order) and not self.request.steps:
            self.add("write", ADDRESS.sub("them", order), clause)
        recipients: Sequence[str | None] = to or [None]
        for recipient in recipients:
            for step in list(self.request.steps):
                # "Jo wants to know X, so find it and tell her" asks for one mail.
                is_same = (step.kind, step.recipient) == ("send", recipient)
                is_own = lexicon.SENDS.match(step.text) and content
                if is_same and not is_own and step.condition in {None, clause.condition}:
                    self.request.steps.remove(step)
                    self.request.given.append(intents.content_of(step.text))
            self.add("send", order, clause, recipient=recipient, required=True, material=material)

    def other(self, clause: Clause, order: str) -> None:
        if lexicon.SMALL_TALK.match(order) or not (terms(order) or order.endswith("?")):
            return
        asks = lexicon.QUESTION.match(order) or lexicon.FINDS.match(order)
        said = without_names(". So ".join(["", *self.request.given, order]))
        has_number = any(not q.spelled or q.amount > 1 for q in quantities(said))
        is_sum = lexicon.CALCULATES.search(order) and (asks or not lexicon.STATEMENT.match(order))
        # "What does each owe?" after a sum asks for that sum's result.
        is_its_result = not names(order) and lexicon.MAY_CALCULATE.search(order) and not has_number
        if is_its_result and [s.kind for s in self.request.steps[-1:]] == ["calculate"]:
            self.request.steps[-1] = replace(
                self.request.steps[-1], text=f"{self.request.steps[-1].text}. {order}"
            )
        elif meant := lexicon.CORRECTS.match(order):
            self.add("find", intents.corrected(self.earlier.rpartition("\n")[2], meant[1]), clause)
        elif lexicon.SEARCHES.match(order):
            self.add("find", f"{order} {clause.material}".strip(), clause, required=True)
            if is_sum:
                self.add("calculate", order, clause)
        elif lexicon.WRITES.match(order):
            self.add("write", order, clause)
        elif is_sum or (asks and has_number and lexicon.MAY_CALCULATE.search(order)):
            self.add("calculate", order, clause)
        elif asks and has_number and lexicon.WANTS_SOME.match(order):
            self.request.given.append(order)
        elif clause.material and any(s.material == clause.material for s in self.request.steps):
            return  # It says more about what to do with the same text.
        elif asks:
            self.add("find", f"{order} {clause.material}".strip(), clause)
        else:
            self.request.given.append(f"{order} {clause.material}".strip())

    def address_mails(self) -> None:
        """In "Drop her a line. She is at x@example.com", the address comes after its mail."""
        request = self.request
        taken = request.forbidden | {step.recipient for step in request.steps}
        free = [to for to in dict.fromkeys(self.mentioned) if to not in taken]
        blank = [step for step in request.steps if step.kind == "send" and not step.recipient]
        if len(free) == len(blank) == 1 and not intents.names_someone(blank[0].text):
            request.steps[request.steps.index(blank[0])] = replace(blank[0], recipient=free[0])
            request.given = [fact for fact in request.given if free[0] not in fact.lower()]

    def add_possible_mails(self) -> None:
        """Wording that escapes us must not let a skipped mail pass as done."""
        request = self.request
        if request.forbids_mail or any(step.kind == "act" for step in request.steps):
            return
        taken = request.forbidden | {step.recipient for step in request.steps}
        doubt = Clause("", Condition(request.text[:500], unclear=True))
        # "Each should get a copy" names nobody, and so may mean anyone who is named elsewhere.
        is_wished = any(
            lexicon.WISHES_MAIL.search(f) and not lexicon.WONDERS.search(f) for f in request.given
        )
        for to in dict.fromkeys(self.mentioned if is_wished else self.unexplained):
            if to not in taken and not any(
                s.kind == "send" and not s.recipient for s in request.steps
            ):
                self.add("send", f"email {to}", doubt, recipient=to, required=True)

    def doubt_mails(self) -> None:
        """A limit or an alternative that no condition accounts for may be one that we missed."""
        steps = self.request.steps
        sends = [step for step in steps if step.kind == "send"]
        if not sends or any(step.condition or step.material for step in steps):
            return
        limits = [fact for fact in self.request.given if has_limit(fact)]
        if limits or lexicon.HEDGES.search(self.request.text):
            doubt = Condition(self.request.text[:500], unclear=True)
            self.request.steps = [replace(s, condition=doubt) if s in sends else s for s in steps]
