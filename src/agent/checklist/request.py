"""Reads a request into the steps that it asks for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from agent.checklist import lexicon
from agent.checklist.clauses import Clause, Condition, clauses
from agent.checklist.names import names, without_names
from agent.checklist.quantities import quantities
from agent.protocol.toolspec import ToolSpec
from agent.words import ADDRESS, addresses, terms

Kind = Literal["find", "calculate", "write", "send", "act"]

_MAX_STEPS = 40
_MAKING = set(
    terms("create add make open file log raise put set schedule book start submit record save new")
)
_ZH_VERBS = {
    "创建": "create", "新建": "create", "添加": "add", "预订": "book", "预约": "book", "删除": "delete",
    "取消": "cancel", "保存": "save", "更新": "update", "安排": "schedule", "提交": "submit",
}  # fmt: skip


@dataclass(frozen=True)
class Step:
    kind: Kind
    text: str
    condition: Condition | None = None
    recipient: str | None = None
    tool: str | None = None
    required: bool = False
    """The user asked for the action itself, so a run that lacks it is not done."""
    dictated: bool = False
    """The request itself holds the content, so nothing need be found for it."""


@dataclass
class Request:
    text: str
    steps: list[Step] = field(default_factory=list)
    forbidden: set[str] = field(default_factory=set)
    """Addresses that must get no mail."""
    forbids_mail: bool = False
    """No address may, except those that a step names."""
    given: list[str] = field(default_factory=list)
    """Facts that the request states."""


def read_request(text: str, earlier: str = "", actions: Sequence[ToolSpec] = ()) -> Request:
    """`earlier` is what the user wrote before; `actions` are their tools with side effects."""
    request = Request(text)
    known = addresses(earlier)[-1:]
    for clause in clauses(text)[:_MAX_STEPS]:
        order = _order(clause.text)
        here = addresses(order)
        if _forbids_mail(order):
            _forbid(request, clause, here or known)
        elif tool := _own_tool(order, actions, bool(here)):
            request.steps.append(Step("act", order, clause.condition, tool=tool, required=True))
        elif _asks_for_mail(order, bool(here)):
            request.steps += _mail_steps(request, clause, order, here or _meant(order, known))
        else:
            request.steps += _other_steps(request, clause, order, bool(earlier))
        known = here or known
    request.steps = list(_with_lookups_for_conditions(request, bool(earlier)))
    return request


def _order(clause: str) -> str:
    lead = lexicon.LEADS.match(clause)
    order = clause[lead.end() :] if lead else clause
    # "Could you ...?" is an order, whatever its question mark says.
    return order.rstrip("?？吗") if lead and re.search("you|请|麻烦|帮", lead[0], re.I) else order


def _forbids_mail(order: str) -> bool:
    verb = lexicon.SENDS.search(order) or ADDRESS.search(order)
    if verb is None:
        return False
    ban = lexicon.FORBIDS.search(order[: verb.end()])
    is_near = ban is not None and len(order[ban.end() : verb.start()].split()) <= 4
    return is_near or lexicon.POSTPONES.search(order) is not None


def _forbid(request: Request, clause: Clause, meant: list[str]) -> None:
    if clause.condition and not clause.condition.expected and "unless" in request.text.lower():
        # "Don't send it unless X" asks for a mail when X holds.
        condition = clause.condition.opposite()
        request.steps += [Step("send", clause.text, condition, to, "email", True) for to in meant]
    elif not clause.condition:
        named = addresses(clause.text)
        request.forbidden |= set(named)
        request.forbids_mail |= not named
        if not named and not re.search(r"\b(?:else|other)|其他|别人", clause.text):
            request.steps = [s for s in request.steps if s.kind != "send" or s.condition]
        ban = lexicon.FORBIDS.search(clause.text)
        if ban and ban.start() > 12:  # "Find the price without emailing anyone".
            before = Clause(clause.text[: ban.start()].strip())
            request.steps += _other_steps(request, before, _order(before.text), False)


def _asks_for_mail(order: str, has_address: bool) -> bool:
    if lexicon.DRAFTS.match(order) and not lexicon.MAILS.search(order):
        return False
    if not has_address:
        is_asking = lexicon.QUESTION.match(order) and not order.isascii()
        return (
            bool(lexicon.MAILS.search(order)) and not is_asking and not lexicon.TO_ME.search(order)
        )
    if lexicon.MAILS.search(order):
        return True
    if not order.isascii() and not re.match("[a-z]+ ", order, re.I):
        return bool(re.search("给.*[发写]|同步|汇报", order))
    if lexicon.QUESTION.match(order):
        return False
    if lexicon.WISHES_MAIL.search(order):
        return True
    if lexicon.FINDS.match(order):
        return bool(re.match(rf"get .*\bto {ADDRESS.pattern}", order, re.I))
    if lexicon.WRITES.match(order) or lexicon.CALCULATES.match(order):
        return bool(
            re.search(rf"^write (?:.*\bto )?{ADDRESS.pattern}|\bfor {ADDRESS.pattern}", order, re.I)
        )
    # Any other order that has an address as its object: "loop in", "thank", "give ... a heads-up".
    return not lexicon.STATEMENT.match(order) and not re.search(r"\bfrom \S+@", order)


def _meant(order: str, known: list[str]) -> list[str]:
    """The address that a pronoun stands for. Someone named otherwise may have another."""
    someone = re.search(r"\b(?:to|tell|let|e?mail|notify) (?:the|my|our|(?-i:[A-Z]))", order, re.I)
    return [] if someone else known


def _mail_steps(request: Request, clause: Clause, order: str, to: list[str]) -> list[Step]:
    dictated = clause.has_material or lexicon.DICTATES.search(order) is not None
    content = ADDRESS.sub("", lexicon.SENDS.sub("", order))
    content = re.sub(r"^(?:\W|know\b|about\b|with\b)+|(?:\W|\b(?:to|and|both|know))+$", "", content)
    steps = []
    covered = {term for step in request.steps for term in terms(step.text)}
    is_new = any(set(terms(name)) - covered for name in names(f"x {content}")) or (
        not covered and not lexicon.POINTS_BACK.search(content) and len(terms(content)) > 1
    )
    is_definite = re.match(rf"(?:the|{lexicon.ASKING})\b|[^,]{{1,40}}'s? |把|将", content, re.I)
    is_statement = re.search(r"\b(?:is|are|was|has|have|will)\b", content) and not re.match(
        lexicon.ASKING, content
    )
    follows_suit = any(step.kind == "send" for step in request.steps) and names(f"x {content}")
    if not dictated and is_definite and not is_statement and (is_new or follows_suit):
        steps.append(Step("find", content, clause.condition, tool="network_search"))
    if not dictated and lexicon.CALCULATES.search(content):
        if not any(step.kind == "calculate" for step in request.steps):
            steps.append(Step("calculate", content, clause.condition, tool="calculator"))
    dictated = dictated or bool(is_statement)
    recipients: Sequence[str | None] = to or [None]
    return steps + [
        Step("send", order, clause.condition, recipient, "email", True, dictated)
        for recipient in recipients
    ]


def _other_steps(request: Request, clause: Clause, order: str, follows_up: bool) -> list[Step]:
    def step(kind: Kind, required: bool = False) -> Step:
        tool = {"find": "network_search", "calculate": "calculator"}.get(kind)
        return Step(kind, order, clause.condition, None, tool, required, clause.has_material)

    if lexicon.SMALL_TALK.match(order) or not terms(order):
        return []
    numbers = [q for q in quantities(without_names(order)) if not q.spelled or q.amount > 1]
    asks = lexicon.QUESTION.match(order) or lexicon.FINDS.match(order)
    prior = {term for s in request.steps if s.kind == "find" for term in terms(s.text)}
    new_names = [name for name in names(order) if not set(terms(name)) <= prior]
    given = quantities(without_names(" ".join(request.given)))
    if lexicon.SEARCHES.match(order):
        return [step("find", True)] + [step("calculate")] * bool(lexicon.CALCULATES.search(order))
    if lexicon.WRITES.match(order):
        is_elsewhere = lexicon.SUMMARISES.search(order) and not (prior or clause.has_material)
        return [step("find")] * bool(is_elsewhere and new_names) + [step("write")]
    may_calculate = asks and lexicon.MAY_CALCULATE.search(order) and (numbers or given)
    if may_calculate or (
        lexicon.CALCULATES.search(order) and (asks or not lexicon.STATEMENT.match(order))
    ):
        has_facts = prior or follows_up or len(numbers) + len(given) > 1 or not asks
        return [step("find")] * bool(new_names or not has_facts) + [step("calculate")]
    if not asks:
        request.given.append(order)
        return []
    is_repeat = (
        re.match(r"tell me|give me|show me|let me know|告诉我", order, re.I) and not new_names
    )
    return [] if is_repeat and (prior or lexicon.POINTS_BACK.search(order)) else [step("find")]


def _with_lookups_for_conditions(request: Request, follows_up: bool) -> Iterator[Step]:
    """A condition that nothing before it looks into needs a look-up of its own."""
    informed = follows_up or bool(quantities(without_names(" ".join(request.given))))
    for step in request.steps:
        if step.condition and not informed:
            yield Step("find", step.condition.text, tool="network_search")
        informed = informed or bool(step.condition) or step.kind in {"find", "calculate"}
        yield step


def _own_tool(order: str, actions: Sequence[ToolSpec], has_address: bool) -> str | None:
    """The user's tool that an order asks for, judged by the tool's name and description."""
    if not actions or lexicon.QUESTION.match(order) or lexicon.FORBIDS.search(order[:12]):
        return None
    glossed = " ".join(english for zh, english in _ZH_VERBS.items() if zh in order)
    said = terms(
        f"{glossed} {re.sub(r'^i.{0,10}(need|want|like)( to)? ', 'make ', order, flags=re.I)}"
    )
    if not said:
        return None

    def fit(tool: ToolSpec) -> int:
        verb, *nouns = terms(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tool.name)) or [""]
        described = terms(tool.description)
        same_verb = said[0] in {verb, *described[:1]} or (said[0] == "make" and verb in said)
        same_thing = len(set(said[1:]) & {*nouns, *described[1:8]})
        if verb in {"send", "post"} and not has_address and lexicon.MAILS.search(order):
            return 1 + same_thing if "mail" not in order.lower() or "mail" in tool.name else 0
        if same_verb and (same_thing or not nouns or verb not in _MAKING | {"send"}):
            return 2 + same_thing
        return int(said[0] in _MAKING and verb in _MAKING and bool(set(said) & set(nouns)))

    best = max(actions, key=fit)
    return best.name if fit(best) else None
