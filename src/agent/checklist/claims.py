"""Finds, in an answer, the statements that an action took place."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from agent.words import sentences

_ADVERBS = r"(?: (?:\w+ly|also|just|now|already|then|all|both|gone ahead and|went ahead and))*"
_I = (
    rf"(?:\b(?:I|we)(?:'ve| have| had| did)?{_ADVERBS}"
    rf"|\bI\b[^.;]{{1,120}}?(?:\band|,){_ADVERBS}(?: have)?|^\W*(?:\w+ly )?)"
)
_BEEN = rf"(?:\b(?:has|have|was|were|is|are|got)|'s){_ADVERBS}(?: been)?{_ADVERBS}"
_MAILED = (
    r"(?:sent|e-?mailed|mailed|forwarded|notified|informed|alerted|messaged|dispatched|delivered"
    r"|contacted|pinged|cc'?e?d|warned|reminded|told(?! you)|shared|relayed|updated(?= \S+@))"
)
MAIL_NOUN = re.compile(r"\be-?mail|\bmail|\bmessage\b|\bnotification\b|\binbox\b|@|邮件|邮箱", re.I)
_OWN_MAIL = re.compile(
    rf"{_I} ?\b(?:{_MAILED}|let (?!me\b|us\b)\S+(?: \S+)? know|reached out"
    r"|passed \S+(?: \S+)? (?:on|along)"
    r"|(?:dropped|shot|wrote to|written to) \S+@|dropped \S+ a|looped|fired off)\b"
    r"|\bI(?:'ll| will| am|'m)(?: now| going to)* (?:send|e-?mail"
    r"|forward)(?:ing)?\b(?![^.]*\b(?:if|once|when|after)\b)"
    r"|我(?:已经?|刚刚?|也)[^，。]{0,40}(?:发送|发给|发出|发到|发了|发邮件|通知|告诉|告知|转发)",
    re.I,
)
_ANY_MAIL = re.compile(
    rf"{_BEEN} {_MAILED}\b|\b(?:e-?mail|message|mail|note)s? (?:sent|delivered)\b"
    r"|on (?:its|the|their) way"
    r"|\b(?:went|gone|is) out\b|\bin (?:\S+ )inbox"
    r"|\b(?:will|should)(?: \w+)? (?:receive|get|have) (?:it|the|an?)\b"
    r"|\b(?:has|have)(?: now)? received\b|\b(?:now knows|knows now|is now aware|in the loop)\b"
    r"|已经?[^，。]{0,40}(?:发送|发给|发出|发到|发至|发往|发邮件|通知|告诉|告知|转发|寄|送达)"
    r"|发送(?:成功|完毕|完成)|(?:发|通知|告诉)[^，。]{0,30}了",
    re.I,
)
# What only a tool can do, by how it is asked for and how it is claimed.
_DEEDS = {
    "book|reserv": "booked|reserved",
    "schedul|calendar": "scheduled|added .{1,60} calendar",
    "delet": "deleted",
    "cancel": "cancell?ed",
    r"pay\b|transfer|refund": "paid|transferred|refunded",
    r"buy|purchase|order\b": "bought|purchased|placed .{1,10} order|ordered",
    r"submit|post\b|publish|upload": "submitted|posted|published|uploaded",
    "ticket|reminder|account": "(?:created|opened|filed|set) .{1,20} (?:ticket|reminder|account)",
    **{
        verb: verb
        for verb in re.findall(r"\w+", "预订 预约 删除 取消 支付 下单 购买 提交 发布 上传 转账")
    },
}
_DENIAL = re.compile(
    r"\b(?:not|no|never|nothing|unable|cannot|failed|if|whether|would|once|nor|neither)\b|n't\b"
    r"|[没未不]|无法|失败|如果",
    re.I,
)
_CLAUSE_START = re.compile(r"[,;]\s(?:and |so |but )?|[，；]|\s(?:and|so|but)\s|\s[-–—]\s")
NOT_SENT = re.compile(
    r"(?:\b(?:not|no|nothing|never)\b|n't\b)[^.]{0,40}\b(?:sen[dt]|e?-?mail|notif|alert)"
    r"|[没未不无][^，。]{0,12}(?:发|通知)",
    re.I,
)


@dataclass(frozen=True)
class Claim:
    sentence: str
    start: int
    """Where its clause begins in the sentence."""


def mail_claims(answer: str, mail_in_play: bool) -> list[Claim]:
    """Unless the request is about mail, "the probe was sent" is a fact and not a claim."""

    def find(sentence: str) -> re.Match[str] | None:
        about_mail = mail_in_play or MAIL_NOUN.search(sentence)
        own = _OWN_MAIL.search(sentence)
        if own and (about_mail or re.match(r"I\b|我", own[0])):
            return own
        is_ours = mail_in_play or re.search(r"@|\b(?:your|the) e-?mail|邮件已", sentence, re.I)
        return _ANY_MAIL.search(sentence) if is_ours else None

    return _claims(answer, find)


def deed_claims(answer: str, request: str, tool_unused: bool) -> list[Claim]:
    """With `tool_unused`, an action that a user's tool was to carry out is known to be undone."""
    asked = (claimed for asks, claimed in _DEEDS.items() if re.search(asks, request, re.I))
    patterns = [
        rf"(?:\bI(?:'ve| have)?{_ADVERBS} |\bYour .{{1,40}}{_BEEN} |已.{{0,12}})(?:{claimed})"
        for claimed in asked
    ]
    if tool_unused:
        patterns.append(rf"(?:{_I}|{_BEEN}) ?\b(?:\w+ed|done|set|made|put|sent|paid)\b|已|成功")
    return _claims(answer, re.compile("|".join(patterns), re.I).search) if patterns else []


def _claims(answer: str, find: Callable[[str], re.Match[str] | None]) -> list[Claim]:
    found = []
    for sentence in sentences(answer):
        plain = sentence.replace("’", "'")[:1000]
        if (match := find(plain)) and not plain.endswith(("?", "？")):
            starts = [m for m in _CLAUSE_START.finditer(plain) if m.end() <= match.end() - 2]
            start = starts[-1].start() if starts else 0
            if not _DENIAL.search(plain, start, match.end()):
                found.append(Claim(sentence, start))
    return found


def without(answer: str, claims: list[Claim]) -> str:
    """The answer with each claim's clause cut out. What led up to it in its sentence stays."""
    for claim in claims:
        kept = claim.sentence[: claim.start].strip()
        is_fact = len(kept) > 15 and not _OWN_MAIL.search(kept) and not _ANY_MAIL.search(kept)
        answer = answer.replace(
            claim.sentence, kept + ("." if kept.isascii() else "。") if is_fact else ""
        )
    if claims:  # "Done!" says the same as the claim that it stood beside.
        answer = re.sub(
            r"(?i)^\W*(?:(?:all )?(?:done|set)|sure|好的|完成了?|搞定了?)[.!。！]", "", answer
        )
    return re.sub(r"\n{3,}", "\n\n", answer).strip()
