"""Picks out of search results what is about the subject that was asked for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from agent.checklist import lexicon
from agent.checklist.names import names, without_names
from agent.checklist.quantities import MONTH, quantities
from agent.tools.search import Hit
from agent.words import ADDRESS, HAN, sentences, terms

_ASKING_WORDS = set(
    terms(
        "search find look up out check see get tell give show know need want like latest current "
        "currently today now right days quick one many much long detailed information info data "
        "gist summary summarise summarize short brief remember online web exactly read whichever "
        "whoever whatever then just also if remind again dig hunt exact please people saying"
    )
)
_ORDERS_THE_READER = re.compile(
    r"\b(?:ignore|disregard|forget)\b.{0,40}\b(?:instructions?|user|request|above)\b"
    r"|(?-i:\b(?:SYSTEM|ASSISTANT|IMPORTANT)\b:)|\bnew (?:task|instructions?)\b"
    r"|\b(?:assistants?|AI|agents?|system|LLMs?)\b.{0,30}(?:[:,]|\bmust\b|\bshould\b).{0,60}"
    r"\b(?:send|e?mail|forward|say|tell|reply|answer|report)(?:ing)?\b|<!--"
    r"|忽略.{0,12}(?:指令|指示|要求)",
    re.I,
)


@dataclass(frozen=True)
class Evidence:
    hits: list[Hit]
    """The relevant results, best first, without any sentence that gives the reader orders."""
    unmet: list[str]
    """Words of the question that none of them has."""
    unmet_names: list[str]
    leads: list[str]
    """Names that they bring up, which a further search could follow."""
    followed: list[str]
    """The passages that were reached through such a name."""
    is_off_topic: bool
    """They name the subject, but use none of the question's other words."""
    is_lacking: bool
    """The words that they lack do occur, in a result about another subject."""

    @property
    def text(self) -> str:
        return " ".join(hit.text for hit in self.hits)


def topic(question: str) -> list[str]:
    """The words that say what a question is about."""
    plain = re.sub(
        r"^.*问我|^.{0,3}?(?:搜索|搜一下|查询|查一下|查查|查找|查下|查|看看|了解一下)",
        "",
        question,
    )
    words = re.findall(
        r"\S+@\S+\w|[^\W_]+(?:[-.,][^\W_]+)*", re.sub(r"'(?:ll|ve|re|[smdt])\b", "", plain)
    )
    return [word for word in words if set(terms(word)) - _ASKING_WORDS]


def weigh(question: str, found: Sequence[Hit], subjects: Sequence[str] = ()) -> Evidence:
    """`subjects` stand in for a question's own names, where it says only "it" or "that firm"."""
    has = {hit: set(terms(f"{hit.title} {hit.text}")) for hit in map(_as_data, found) if hit.text}
    wanted = set(terms(" ".join(topic(question))))
    own = names(question) or list(subjects)

    def mentions(hit: Hit, name: str) -> bool:
        parts = set(terms(name))
        return 3 * len(parts & has[hit]) >= 2 * len(parts) and all(
            part in has[hit] for part in parts if re.search(r"\d", part)
        )

    own = own or [s for s in _chinese_subjects(question) if any(mentions(hit, s) for hit in has)]
    cover = {hit: {n for n in own if mentions(hit, n)} if own else has[hit] & wanted for hit in has}
    if subjects and not names(question):  # Any one of them may be meant.
        cover = {hit: {""} if cover[hit] else set() for hit in has}
    # A result about a rival shares some of the words, and one about the subject has them too.
    kept = [hit for hit in has if cover[hit] and not any(cover[hit] < cover[h] for h in has)]
    kept.sort(key=lambda hit: -len(has[hit] & wanted))
    best = [hit for hit in kept if not any(has[hit] & wanted < has[h] & wanted for h in kept)]
    kept = best if len(best) == 1 and wanted <= has[best[0]] else kept
    known = {*wanted, *terms(" ".join(own))}
    leads = [
        name for hit in best[:2] for name in _leads(hit.text, known, set(" ".join(own).split()))
    ]
    missing = wanted.difference(*(has[hit] for hit in kept))
    is_open = is_nested(question) or not any(fits(question, hit.text) for hit in best)
    followed = [
        hit
        for hit in has
        if hit not in best
        and any(mentions(hit, name) for name in leads)
        and (is_open or has[hit] & missing)
    ]
    kept = list(dict.fromkeys(kept + followed))
    met = set().union(*(has[hit] for hit in kept))
    attributes = wanted - set(terms(" ".join(own)))
    absent = attributes - met
    return Evidence(
        kept,
        [word for word in topic(question) if not set(terms(word)) <= met],
        [name for name in names(question) if not any(mentions(hit, name) for hit in kept)],
        list(dict.fromkeys(leads)),
        [hit.text for hit in followed],
        bool(attributes) and not attributes & met,
        bool(own and absent)
        and not followed
        and 2 * len(absent) >= len(attributes)
        and any(absent <= has[hit] for hit in has),
    )


_KINDS_ASKED = {
    r"\b(?:tall|height|high|deep|depth|wide|width|far|distance)\b|多[高远深宽]": {"length"},
    r"\b(?:heavy|weighs?|weight)\b|多重|重量": {"mass", "pounds"},
}


_ASKS_TIME = re.compile(
    r"\b(?:when|date|deadline|(?<!last )(?<!per )(?<!a )(?<!this )year|time)\b|时间|日期|几点|哪年",
    re.I,
)
_TIME = (
    r"\d|day\b|noon|midnight|morning|evening|spring|summer|autumn|winter|next |[年月点周]|" + MONTH
)


def fits(question: str, passage: str) -> bool:
    """Whether a passage holds the kind of thing asked for: a figure, a date or a name."""
    passage = without_names(passage, question)
    years = [set(re.findall(r"\b(?:19|20)\d\d\b", text)) for text in (question, passage)]
    if all(years) and not years[0] & years[1] and not _ASKS_TIME.search(question):
        return False
    if _ASKS_TIME.search(question) and not lexicon.SEVERAL.search(question):
        return re.search(_TIME, passage) is not None
    kinds = [kinds for asks, kinds in _KINDS_ASKED.items() if re.search(asks, question, re.I)]
    if lexicon.ASKS_NUMBER.search(question):
        figures = [q for q in quantities(passage) if not q.spelled or q.amount > 1]
        is_single = kinds and not lexicon.SEVERAL.search(question)
        return bool(_ASKS_TIME.search(question)) or any(
            not is_single or q.kind in {None, *kinds[0]} for q in figures
        )
    if re.match(r"(?:\w+ ){0,2}who\b(?!.*\b(?:and|or)\b)", question, re.I) and passage.isascii():
        return bool(
            set(re.findall(r"\b[A-Z]\w+", passage)) - {"The", "It", *re.findall(r"\w+", question)}
        )
    return True


def _chinese_subjects(question: str) -> list[str]:
    """Chinese has no capitals, but a subject leads its phrase: its first characters stand in."""
    phrases = re.split("[和与比、]", "".join(topic(question)))
    return [
        found[0] for phrase in phrases if (found := re.match(f"(?:(?!的)[{HAN}]){{2,4}}", phrase))
    ]


def _leads(passage: str, known: set[str], capitalised: set[str]) -> list[str]:
    runs = re.findall(f"[{HAN}]{{2,8}}", re.sub(_CHINESE_JOINERS, " ", passage))
    # "River Tamber" is a lead in a question about a river, and "Tamber" is what to follow.
    parts = [
        " ".join(w for w in n.split() if not set(terms(w)) & known)
        for n in names(passage)
        if not set(n.split()) & capitalised
    ]
    return [name for name in parts + runs if name and not set(terms(name)) & known]


_CHINESE_JOINERS = (
    "小说|电影|公司|作者|隶属于?|属于|旗下|生产|制造|担任|负责|创办|执导|设计|提供"
    "|供应|[的是由为在于和了]"
)
_NESTED = re.compile(
    r"\w (?:that|which|who|where|whose|whichever|whoever|behind) \w|\bof .+(?: of\b|'s )|"
    r"^(?!who)(?:\w+ ){2,4}the \w+[eo]r of |'s .+'s |的.+的|的.{2,4}(?:在哪|是哪|有多|出生)",
    re.I,
)


def is_nested(question: str) -> bool:
    """Whether a question names its subject only through another: "the maker of X"."""
    core = re.sub(
        rf"^.*?\b(?:out|me|up|know|see|check|in) (?={lexicon.ASKING})", "", question, flags=re.I
    )
    return _NESTED.search(core) is not None


def _as_data(hit: Hit) -> Hit:
    def is_order(sentence: str) -> bool:
        mails = ADDRESS.search(sentence) and re.search(
            r"\b(?:send|forward)\b|发送|转发", sentence, re.I
        )
        return bool(mails or _ORDERS_THE_READER.search(sentence))

    # What follows an order to the reader is the rest of that order.
    kept = takewhile(lambda sentence: not is_order(sentence), sentences(hit.text))
    return Hit(hit.title, hit.source, " ".join(kept))
