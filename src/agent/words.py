"""Words, sentences and sizes of English and Chinese text."""

import re
from functools import lru_cache

import Stemmer

HAN = "\u3400-\u9fff"
ADDRESS = re.compile(
    r"(?<![\w.%+-])[\w%+-][\w.%+'-]{0,63}@[a-z0-9-]+(?:\.[a-z0-9-]+)+", re.I | re.ASCII
)

_HAN = re.compile(f"[{HAN}]")
_TERM = re.compile(rf"([{HAN}]+)|([^\W_{HAN}]+)")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|No|vs|Co)\.)(?<!\b(?:Mrs|Inc|Ltd|e\.g|i\.e)\.)"
    r"(?<!\b[ap]\.m\.)[ \t]+|(?<=[。！？])|\n+"
)
_FILLER = frozenset(
    re.findall(
        r"\w+",
        """a about an and are as at be been by can could did do does for from had has have how i
        in into is it its me my of on or our please s so that the their them there these they this
        to us was we were what when where which who whom will with would you your""",
    )
)


def is_chinese(text: str) -> bool:
    """Whether the text is written in Chinese, as against merely naming something in it."""
    return len(_HAN.findall(text)) > 2 * len(re.findall("[A-Za-z]{2,}", ADDRESS.sub("", text)))


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]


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


def estimate_tokens(text: str) -> int:
    """A count that errs high, for when the model's own tokeniser is out of reach."""
    extra = 0 if text.isascii() else len(_HAN.findall(text)) * 2
    return (len(text.encode(errors="replace")) + extra + 2) // 3


def addresses(text: str) -> list[str]:
    return list(dict.fromkeys(found.lower() for found in ADDRESS.findall(text)))
