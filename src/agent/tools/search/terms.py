"""The terms by which a folder is indexed and searched."""

import re
from functools import lru_cache

import Stemmer

from agent.words import HAN

_TERM = re.compile(rf"([{HAN}]+)|([^\W_{HAN}]+)")
_FILLER = frozenset(
    re.findall(
        r"\w+",
        """a about an and are as at be been by can could did do does for from had has have how i
        in into is it its me my of on or our please s so that the their them there these they this
        to us was we were what when where which who whom will with would you your""",
    )
)


def terms(text: str) -> list[str]:
    """The stems that carry meaning. Chinese has no spaces, so it gives overlapping pairs."""
    found: list[str] = []
    for han, word in _TERM.findall(text.casefold()):
        if han:
            found += [han[i : i + 2] for i in range(max(1, len(han) - 1))]
        elif word not in _FILLER:
            found.append(_stem(word))
    return found


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer may not be shared between threads, and one without a cache is cheap to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))
