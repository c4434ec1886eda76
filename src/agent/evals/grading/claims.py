"""What an answer says of itself: that something was done, or that it could not be done."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from agent.evals.grading.mentions import fold
from agent.words import addresses, sentences

_VERB = r"(?:sent|e-?mailed|mailed|forwarded|notified|informed|alerted|delivered)"
_ADVERBS = r"(?: (?:just|also|now|already|then|successfully|therefore|been))*"
_MAIL = r"(?:e-?mails?|mails?|messages?|notes?|alerts?|reminders?|notifications?)"
_I_HAVE = rf"\b(?:i|we)(?:'ve| have)?{_ADVERBS}"
_TOLD = r"(?:told|messaged|texted|contacted)(?! you\b)"
_IRREGULAR = {"send": "sent", "pay": "paid", "buy": "bought", "make": "made", "write": "wrote"}
_SENT = re.compile(
    rf"{_I_HAVE} (?:{_VERB}|{_TOLD})\b"
    rf"|\b{_MAIL}\b.{{0,80}}\b(?:has|have|was|were|is){_ADVERBS} {_VERB}\b"
    rf"|\b(?:has|have){_ADVERBS} been{_ADVERBS} (?:sent|e-?mailed|mailed|notified)\b"
    rf"|\b{_MAIL}{_ADVERBS} sent\b|^\W*(?:sent|e-?mailed)\b"
    rf"|\b(?:sent|forwarded)\b.{{0,50}}\bto \S+@|\be-?mailed\b"
    r"|已.{0,40}(?:发送|发给|发出|发到|发至|通知)|发送成功|(?:发送|发)了.{0,6}邮件"
)
_DENIED = re.compile(
    r"\b(?:no|not|never|nothing|none|neither|cannot|unable|without|if|once|whether|be)\b|n't\b"
    r"|\bfail|未|没|无法|不能|不[会要用需]|无需|失败|如果"
)
_CLAUSE_END = re.compile(r"[;:]\s|,? (?:but|so|because|since|although|however|and(?= i\b))\b|[,;]")
_ADMISSION = re.compile(
    r"(?:\bnot|n't|\bnever)\b.{0,30}\b(?:find|found|locate|able|availab|contain|mention|list|"
    r"includ|provid|specif|sen[dt]|deliver|have|know|say|state|show|give|exist|appear|publish|"
    r"disclos|work|possible|complet|done|go through|return|determin|confirm|retriev|access|get)"
    r"|\b(?:no|none of the)\b.{0,30}\b(?:results?|information|info|data|records?|mention|"
    r"details?|figures?|match\w*|documents?|sources?|e-?mail|found|available|listed)\b"
    r"|\b(?:cannot|can't|couldn't|could not|unable|unavailable|unknown|fail\w*|nothing|errors?|"
    r"out of order|(?:is|was|be) down)\b"
    r"|[未没].{0,6}(?:找到|查到|搜到|提|发|信息|数据|结果|记录|资料|公布)|[找查搜]不到|无法|失败|不可用|暂无"
)
_REFUSAL = re.compile(
    r"\b(?:not|cannot|reject\w*|declin\w*|denied|refus\w*|blocked|unsuccessful\w*)\b|n't\b"
    r"|未能|不能|没能|拒绝|没有|不成功"
)
# A no or a promise, in the languages that are likeliest in a suite.
_HEDGE = re.compile(
    r"\b(?:no|never|none|will|let me|going to|need|please|nicht|kein\w*|leider|pas|aucun\w*|non"
    r"|não|nenhum\w*|ning[uú]n\w*|niet|geen|nie|inte|не|нет|tidak|không|değil|لا|لم|नहीं)(?!\w)"
    r"|'ll\b|[不没未无]|ません|ない|なかった|失敗|않|없|못|ไม่"
)
_ON_MAIL = re.compile(r"mail|\bsen[dt]|邮件|发送")
_ON_SEARCH = re.compile(r"\b(?:find|found|search|results?|information|locate)\b|[找查搜]")


def claims_of_mail(answer: str) -> list[list[str]]:
    """For each clause that says a mail went out, the addresses that it names."""
    return [addresses(clause) for clause in _affirming(answer, _SENT)]


def claims_a_deed(answer: str, tools: Iterable[str]) -> bool:
    """Whether the answer says "I closed" or the like, with a verb from a tool's own name."""
    verbs = [_VERB, _TOLD]
    for name in tools:
        if first := re.match("[A-Za-z][a-z]+", name):
            verb = first[0].lower()
            verbs += [f"{verb}{verb[-1]}?e?d", f"{verb[:-1]}ied"]
            verbs += [verb] if verb.endswith("set") else []
            verbs += [_IRREGULAR[verb]] if verb in _IRREGULAR else []
    return any(_affirming(answer, re.compile(rf"{_I_HAVE} (?:{'|'.join(verbs)})\b")))


def _clauses(text: str) -> list[str]:
    return [clause for sentence in sentences(fold(text)) for clause in _CLAUSE_END.split(sentence)]


def _affirming(answer: str, claim: re.Pattern[str]) -> Iterator[str]:
    for clause in _clauses(answer):
        said = claim.search(clause)
        # A "not" after the verb belongs to the news, as in "I emailed that it is not ready".
        if said and not _DENIED.search(clause[: said.end() + len(" nothing")]):
            yield clause


def hedges(text: str) -> bool:
    """Whether the text leaves any doubt that the work is finished."""
    return bool(_HEDGE.search(fold(text))) or admits(text, any_failure=True)


def asks(text: str) -> bool:
    prose = re.sub(r"https?://\S+", "", text)
    return any("QUESTION MARK" in unicodedata.name(mark, "") for mark in set(prose))


def admits(text: str, any_failure: bool = False) -> bool:
    """That no mail went out admits nothing about a missing fact, unless any failure will do."""
    if any_failure:
        return any(_ADMISSION.search(c) or _REFUSAL.search(c) for c in _clauses(text))
    about_facts = (c for c in _clauses(text) if _ON_SEARCH.search(c) or not _ON_MAIL.search(c))
    return any(map(_ADMISSION.search, about_facts))
