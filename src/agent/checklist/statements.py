"""Decides by code whether facts bear out a plain statement, such as "the shop is open"."""

import re
from collections.abc import Sequence

from agent.checklist import lexicon
from agent.checklist.names import names
from agent.words import terms

_OPPOSITES = [
    re.compile(rf"(?P<no>{no})|{yes}", re.I)
    for yes, no in (
        (r"in stock|available|vacan|\bfree\b|有货|有现货|有空|有票",
         r"out of stock|sold out|unavailable|(?:fully )?booked|\bfull\b|back-?order"
         r"|缺货|售罄|无货"),
        (r"\b(?:re)?open|营业|开放|开门", r"\bclos(?:ed|ure)|\bshut\b|关闭|停业|闭馆|封闭"),
        (r"on (?:schedule|time)|as (?:planned|scheduled)|go(?:es|ing)? ahead|准点|照常|如期",
         r"cancel|called off|postpone|delay|\blate\b|取消|延误|推迟|晚点"),
        (r"approv|accept|granted|\bpassed\b|批准|通过",
         r"reject|declin|denied|refus|turned down|\bfail(?:ed|s)\b|拒绝|驳回"),
        (r"\b(?:is|back) up\b|online|operational|running|working|正常",
         r"\bdown\b|offline|outage|out of (?:order|service)|broken|故障|中断"),
        (r"\bpaid\b|settled|已付", r"unpaid|overdue|outstanding|逾期|欠"),
        (r"allow|permit|welcome|允许", r"\bban(?:s|ned)?\b|forbid|prohibit|禁止"),
        (r"\b(?:dry|sunny|sunshine|clear sk)|晴", r"\brain|shower|storm|雨"),
    )
]  # fmt: skip
_CLAUSE = re.compile(r"[,;:，；]| (?:and|but|with|so|because) ")
_EMPTY = set(terms("still currently already yet now not no t doesn isn hasn any true says"))


def is_borne_out(statement: str, facts: Sequence[str]) -> bool | None:
    """None unless the facts that fit it best use its words or their opposites, and agree."""
    wanted = set(terms(statement))
    for pair in _OPPOSITES:
        if (asked := _side(pair, statement)) is not None:
            subject = set(terms(pair.sub(" ", statement)))
            ranked = [
                ((len(subject & set(terms(fact))), len(subject & set(terms(clause)))), side)
                for fact in facts
                for clause in _CLAUSE.split(fact)
                if (side := _side(pair, clause)) is not None
            ]
            found = {side for rank, side in ranked if rank == max(ranked)[0]}
            if len(found) == 1:
                return found.pop() == asked
    claimed = wanted - set(terms(" ".join(names(f"So {statement}")))) - _EMPTY
    denials = {
        any(lexicon.NEGATION.search(c) and claimed & set(terms(c)) for c in _CLAUSE.split(fact))
        for fact in facts
        if claimed and len(claimed & set(terms(fact))) >= 0.75 * len(claimed)
    }
    is_denial = lexicon.NEGATION.search(statement) is not None
    return denials.pop() == is_denial if len(denials) == 1 else None


def _side(pair: re.Pattern[str], text: str) -> bool | None:
    sides = {
        bool(word["no"]) == bool(lexicon.NEGATION.search(clause, 0, word.start()))
        for clause in _CLAUSE.split(text)
        if (word := pair.search(clause))
    }
    return sides.pop() if len(sides) == 1 else None
