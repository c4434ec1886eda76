"""The numbers in a text, however they are spelled."""

import re
from collections.abc import Iterator
from decimal import Decimal

from agent.tools.notation import SCALES

_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}
_SCALES = SCALES | _SHORT_SCALES | {"十亿": 10**9, "百亿": 10**10, "千亿": 10**11}
_SCALE = "|".join(sorted(_SCALES, key=len, reverse=True))
FIGURE = re.compile(
    r"(?P<sign>(?<![\w)%])[-−]|\b(?:minus|negative) |零下|负)?(?<![\d.])"
    r"(?P<digits>\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<!\w)\.\d+)"
    rf"(?:[ -]?(?P<scale>{_SCALE})(?![a-z克米瓦]))?"
)
_SPACED = re.compile(r"(?<![\d.,])\d{1,3}(?:[ ']\d{3})+(?:\.\d+)?(?!\d)")
_DECIMAL_COMMA = re.compile(r"(?<![\d.,])-?(?:\d{1,3}(?:[. ]\d{3})+|\d+),\d\d?(?!,?\d)")

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = (
    {word: value for value, word in enumerate(_SMALL.split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
    | {digit: value for value, digit in enumerate("零一二三四五六七八九")}
    | {"两": 2, "〇": 0}
)
_PLACES = {"hundred": 100, "十": 10, "百": 100, "千": 1000}
_GROUPS = {word: scale for word, scale in SCALES.items() if word.isascii() or word in "万亿"}
_WORD = "|".join(sorted(filter(str.isascii, _VALUES | _PLACES | _GROUPS), key=len, reverse=True))
_SPELLED = re.compile(
    rf"(?<!\d )(?<!\d)\b(?:{_WORD})\b(?:(?:[ -]| and | point )(?:{_WORD})\b)*"
    r"|(?<!\d)[零〇一二两三四五六七八九十][零〇一二两三四五六七八九十百千万亿点]*"
)


def figures(text: str) -> Iterator[set[Decimal]]:
    """For each number written in digits, the values that it may stand for."""
    for found in FIGURE.finditer(text):
        value = Decimal(found["digits"].replace(",", ""))
        readings = {value * _SCALES.get(found["scale"], 1)}
        if found["scale"] in _SHORT_SCALES:
            readings.add(value)  # 340 m may be metres.
        yield {-reading for reading in readings} if found["sign"] else readings


def values(text: str) -> set[Decimal]:
    """Every value that the lower-case text states, in digits or in words."""
    joined = " ".join(re.sub("[ ']", "", spaced) for spaced in _SPACED.findall(text))
    for found in _DECIMAL_COMMA.findall(text):
        joined += "\n" + re.sub("[. ]", "", found).replace(",", ".")
    written = {value for readings in figures(f"{text}\n{joined}") for value in readings}
    return written | {_spelled(words) for words in _SPELLED.findall(text)}


def _spelled(words: str) -> Decimal:
    total = group = digit = Decimal(0)
    decimals: int | None = None
    for word in re.findall(r"[a-z]+|\w", words):
        if word in {"point", "点"}:
            decimals = 0
        elif word in _VALUES:
            decimals = None if decimals is None else decimals + 1
            digit += Decimal(_VALUES[word]).scaleb(-(decimals or 0))
        elif word in _PLACES:
            group, digit = group + (digit or 1) * _PLACES[word], Decimal(0)
        elif word in _GROUPS:
            total += (group + digit or 1) * _GROUPS[word]
            group, digit, decimals = Decimal(0), Decimal(0), None
    return total + group + digit
