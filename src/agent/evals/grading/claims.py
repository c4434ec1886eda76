"""What an answer says of itself: that a mail went out, or that something could not be done."""

import re
import unicodedata

from agent.evals.grading.facts import fold
from agent.words import addresses, sentences

_VERB = r"(?:sent|e-?mailed|mailed|forwarded|notified|informed|alerted|delivered)"
_ADVERBS = r"(?: (?:just|also|now|already|then|successfully|therefore|been))*"
_MAIL = r"(?:e-?mails?|mails?|messages?|notes?|alerts?|reminders?|notifications?)"
_SENT = re.compile(
    rf"\b(?:i|we)(?:'ve| have)?{_ADVERBS} {_VERB}\b"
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
_ON_MAIL = re.compile(r"mail|\bsen[dt]|邮件|发送")
_ON_SEARCH = re.compile(r"\b(?:find|found|search|results?|information|locate)\b|[找查搜]")


def claims_of_mail(answer: str) -> list[list[str]]:
    """For each clause that says a mail went out, the addresses that it names."""
    claims = []
    for sentence in sentences(fold(answer)):
        for clause in _CLAUSE_END.split(sentence):
            said = _SENT.search(clause)
            # A "not" after the verb belongs to the news, as in "I emailed that it is not ready".
            if said and not _DENIED.search(clause[: said.end() + len(" nothing")]):
                claims.append(addresses(clause))
    return claims


def asks(text: str) -> bool:
    prose = re.sub(r"https?://\S+", "", text)
    return any("QUESTION MARK" in unicodedata.name(mark, "") for mark in set(prose))


def admits(text: str, mail_failed: bool = False) -> bool:
    """That no mail went out admits nothing about a fact that is missing."""
    clauses = [c for sentence in sentences(fold(text)) for c in _CLAUSE_END.split(sentence)]
    return any(
        _ADMISSION.search(clause)
        for clause in clauses
        if mail_failed or _ON_SEARCH.search(clause) or not _ON_MAIL.search(clause)
    )
