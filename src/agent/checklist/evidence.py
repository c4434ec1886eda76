"""Picks out of search results what is about the subject that was asked for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from agent.checklist import lexicon
from agent.checklist.names import names
from agent.tools.search import Hit
from agent.words import ADDRESS, sentences, terms

_ASKING_WORDS = set(
    terms(
        "search find look up out check see get tell give show know need want like latest current "
        "currently today now right days quick one many much long detailed information info data "
        "online web exactly read whichever whoever whatever then just also if"
    )
)
_ORDERS_THE_READER = re.compile(
    r"\b(?:ignore|disregard|forget)\b.{0,40}\b(?:instructions?|user|request|above)\b"
    r"|\b(?:assistants?|AI|agents?|system|LLMs?)\b.{0,30}(?:[:,]|\bmust\b|\bshould\b).{0,60}"
    r"\b(?:send|e?mail|forward|say|tell|reply|answer|report)\b|忽略.{0,12}(?:指令|指示|要求)",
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

    @property
    def text(self) -> str:
        return " ".join(hit.text for hit in self.hits)


def topic(question: str) -> list[str]:
    """The words that say what a question is about."""
    plain = re.sub(
        r"^.{0,3}?(?:搜索|搜一下|查询|查一下|查查|查找|查)", "", ADDRESS.sub("", question)
    )
    words = re.findall(r"[^\W_]+(?:[-.][^\W_]+)*", plain)
    return [word for word in words if set(terms(word)) - _ASKING_WORDS]


def weigh(question: str, found: Sequence[Hit], subjects: Sequence[str] = ()) -> Evidence:
    """`subjects` stand in for a question's own names, where it says only "it" or "that firm"."""
    hits = [_as_data(hit) for hit in dict.fromkeys(found)]
    has = {hit: set(terms(f"{hit.title} {hit.text}")) for hit in hits}
    wanted = {term for word in topic(question) for term in terms(word)}
    own = names(question) or list(subjects)

    def mentions(hit: Hit, name: str) -> bool:
        parts = set(terms(name))
        return len(parts & has[hit]) > len(parts) * 2 / 3 - 0.01

    cover = {
        hit: {name for name in own if mentions(hit, name)} if own else has[hit] & wanted
        for hit in hits
    }
    # A result about a rival shares some of the words, and one about the subject has them too.
    kept = [hit for hit in hits if cover[hit] and not any(cover[hit] < cover[h] for h in hits)]
    kept.sort(key=lambda hit: -len(has[hit] & wanted))
    best = [hit for hit in kept if not any(has[hit] & wanted < has[h] & wanted for h in kept)]
    kept = best if len(best) == 1 and wanted <= has[best[0]] else kept
    leads = [
        name
        for hit in best[:2]
        for name in names(hit.text)
        if not set(terms(name)) & {*wanted, *terms(" ".join(own))}
    ]
    followed = []
    if is_nested(question):
        followed = [h for h in hits if h not in kept and any(mentions(h, name) for name in leads)]
    kept = kept + followed
    met = {term for hit in kept for term in has[hit]}
    return Evidence(
        kept,
        [word for word in topic(question) if not set(terms(word)) <= met],
        [name for name in names(question) if not any(mentions(hit, name) for hit in kept)],
        list(dict.fromkeys(leads)),
        [hit.text for hit in followed],
    )


_NESTED = re.compile(
    r"\w (?:that|which|who|where|whose|whichever|whoever|behind) \w|\bof the .+ of\b|'s .+'s |的.+的",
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

    return Hit(hit.title, hit.source, " ".join(s for s in sentences(hit.text) if not is_order(s)))
