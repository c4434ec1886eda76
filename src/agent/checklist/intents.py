"""What one clause of a request is after."""

import re
from collections.abc import Sequence

from agent.checklist import lexicon
from agent.checklist.names import names
from agent.protocol.toolspec import ToolSpec
from agent.words import ADDRESS, HAN, terms

_MAKING = set(
    terms("create add make open file log raise put set schedule book start submit record")
)
_CHINESE_VERBS = {
    "创建": "create", "新建": "create", "添加": "add", "预订": "book", "预约": "book",
    "删除": "delete", "取消": "cancel", "保存": "save", "更新": "update", "安排": "schedule",
    "提交": "submit",
}  # fmt: skip
_AT = ADDRESS.pattern


def order_in(clause: str) -> str:
    """The clause without its courtesies."""
    lead = lexicon.LEADS.match(clause)
    order = clause[lead.end() :] if lead else clause
    # "Could you ...?" is an order, whatever its question mark says.
    is_polite = lead and re.search("you|麻烦|帮", lead[0], re.I)
    return order.rstrip("?？吗") if is_polite else order


def forbids_mail(order: str) -> bool:
    if lexicon.RETRACTS.search(order):
        return True
    verb = lexicon.SENDS.search(order) or ADDRESS.search(order)
    if verb is None or lexicon.REPORTS.match(order, verb.start()):
        return False
    ban = lexicon.FORBIDS.search(order[: verb.end()])
    is_near = ban is not None and len(order[ban.end() : verb.start()].split()) <= 4
    dictated = lexicon.DICTATES.search(order)
    own_words = order[: dictated.start()] if dictated else order
    return is_near or lexicon.WITHHOLDS.search(own_words) is not None


def asks_for_mail(order: str, has_recipient: bool, earlier: str) -> bool:
    """`has_recipient`: an address came up before, for which a pronoun could stand."""
    is_chinese = re.search(f"[{HAN}]", order) and not re.match("[a-z]+ ", order, re.I)
    address = ADDRESS.search(order)
    if lexicon.MAILS.search(order):
        is_other = lexicon.TO_ME.search(order) or (is_chinese and lexicon.QUESTION.match(order))
        return bool(address) or not is_other
    if not address:
        return has_recipient and lexicon.MAILS_THEM.search(order) is not None
    if lexicon.DRAFTS.match(order):
        return False
    if is_chinese:
        return bool(re.search(rf"给.*[发写]|同步|汇报|回复|[发报] ?{_AT}", order))
    if re.match(r"(?:do )?(?:the )?same\b|(?:to|for) \S+@|\S+@\S+ (?:too|as well)", order, re.I):
        return "@" in earlier or order.lower().startswith(("to", "for"))
    if lexicon.QUESTION.match(order):
        return False
    if lexicon.WISHES_MAIL.search(order):
        return True
    if lexicon.FINDS.match(order):
        return bool(re.match(rf"get .*\bto {_AT}", order, re.I))
    if lexicon.WRITES.match(order) or lexicon.CALCULATES.match(order):
        return bool(re.search(rf"^write {_AT}|\b(?:to|for) {_AT}", order, re.I))
    # Any other order with the address as its object: "loop in", "thank", "give ... a heads-up".
    before = order[: address.start()]
    is_object = re.fullmatch(r"[A-Za-z][a-z]+(?: [a-z]+){0,2} |\w[^|(]* (?:to|with) ", before)
    has_subject = re.search(r"\b(?:i|we|he|she|they|from|at|is|was|by|\w+ed)\b", before, re.I)
    is_upkeep = lexicon.KEEPS_ADDRESS.match(order)
    return (
        bool(is_object) and not has_subject and not is_upkeep and not lexicon.STATEMENT.match(order)
    )


def may_ask_for_mail(order: str) -> bool:
    """Whether a clause that was not read as a mail could be one, in words that we do not know."""
    if not ADDRESS.search(order):
        return lexicon.TO_THEM.search(order) is not None and not lexicon.QUESTION.match(order)
    others = (lexicon.QUESTION, lexicon.DRAFTS, lexicon.KEEPS_ADDRESS, lexicon.SEARCHES)
    return not (lexicon.MENTIONS.search(order) or any(other.match(order) for other in others))


def corrected(asked: str, meant: str) -> str:
    """The earlier question once more, after "I meant the other one"."""
    if not (subjects := names(asked)) or names(f"So {meant}"):
        return f"about {meant}"  # A bare name takes the rest from the earlier question.
    kind = meant.removeprefix("the ")
    return re.sub(rf"({re.escape(subjects[0])})(?: [a-z]+)?", lambda m: f"{m[1]} {kind}", asked)


def dictation(order: str) -> str:
    """The message, where the order spells it out: "tell her that ...", "tell her we are late"."""
    if dictated := lexicon.DICTATED.search(order):
        return dictated[1].strip(" ?")
    told = re.match(
        rf"(?:tell|let|inform|remind|warn|notify) .*?(?:{_AT}|her|him|them)(?: know)? (.+)",
        order,
        re.I,
    )
    is_statement = (
        told
        and lexicon.STATES.search(told[1].removeprefix("have "))
        and not lexicon.WONDERS.search(told[1])
    )
    return told[1].strip(" ?") if told and is_statement else ""


def is_description(material: str) -> bool:
    """Whether it names something to find out, and is no message in itself."""
    first = material.partition(". ")[0]
    return first.lower().startswith("the ") and not lexicon.STATES.search(first)


def names_someone(order: str) -> bool:
    """Whether a mail without an address is for someone other than "her", "him" or "them"."""
    person = r"\b(?:to|tell|let|e?mail|notify) (?:the |my |our |(?-i:[A-Z]))"
    return re.search(person, order, re.I) is not None


def content_of(order: str) -> str:
    """What an order to send or write is about."""
    order = re.sub(r"\band (?=\S+@)", "", order)
    order = re.sub(r"^[A-Z][a-z]+(?= (?:me|the|an?|\S+@))", "", order)
    content = ADDRESS.sub("", lexicon.SENDS.sub("", re.sub(rf"\w+ [(<]{_AT}[)>]", "", order)))
    return " ".join(lexicon.FRAMING.sub(" ", content).split()).strip(" ,.()")


def own_tool(order: str, actions: Sequence[ToolSpec]) -> str | None:
    """The user's tool that an order asks for, judged by the tool's name and description."""
    if not actions or lexicon.QUESTION.match(order) or lexicon.FORBIDS.search(order[:12]):
        return None
    glossed = " ".join(english for chinese, english in _CHINESE_VERBS.items() if chinese in order)
    wish = re.sub(r"(?i)^i.{0,10}(?:need|want|like)(?: to)? ", "make ", order)
    if not (said := terms(f"{glossed} {wish}")):
        return None

    def fit(tool: ToolSpec) -> int:
        verb, *nouns = terms(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", tool.name)) or [""]
        described = terms(tool.description)
        same_verb = said[0] in {verb, *described[:1]} or (said[0] == "make" and verb in said)
        same_thing = len(set(said[1:]) & {*nouns, *described[1:8]})
        if verb in {"send", "post", "notifi"} and lexicon.MAILS.search(order):
            is_mail = "mail" in order.lower() or "@" in order
            return 1 + same_thing if "mail" in tool.name or not is_mail else 0
        if same_verb and (same_thing or glossed or not nouns or verb not in _MAKING | {"send"}):
            return 2 + same_thing
        return int(said[0] in _MAKING and verb in _MAKING and bool(set(said) & set(nouns)))

    best = max(actions, key=fit)
    return best.name if fit(best) else None
