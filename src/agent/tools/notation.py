"""Turns arithmetic as people write it into Python's. What could mean two things is refused."""

import re
import unicodedata
from collections.abc import Callable

from langchain_core.tools import ToolException

SCALES = {
    **{"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12},
    **{"万亿": 10**12, "千万": 10**7, "百万": 10**6, "万": 10**4, "亿": 10**8, "千": 10**3},
}
_SCALE = "|".join(SCALES)
_CURRENCIES = "$€£¥₹"
_SYMBOLS = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "^": "**", "≥": ">=", "≤": "<=", "≠": "!="}
    | {"π": "pi"}
)
_RAISED = re.compile("[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_NUMBER = r"(?<![\d.a-z])(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_GROUPED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d]|,\d)")
_TAKE_SEVERAL = re.compile(r"(?:min|max|sum|mean|pow) ?$")

# Each with the way to write it.
_AMBIGUOUS = {
    r"#": "leave out the #",
    r"(?<![\d.])0[xob]\d": "write the product with *",
    r"[-/]0\d": "write a date as YYYY-MM-DD, and a number without a leading 0",
    r"% ?\(": "write 20% * (150) for a share, or 20 mod (150) for a remainder",
    r" % ?[-+]|%[-+]\d": "write 10 mod -3 for a remainder, or 10% - 3 for a share less 3",
    r"\d% [\d.]": "write 15% * 80 for a share, or 15 mod 80 for a remainder",
    rf"\d ?(?:/|\*\*) ?{_NUMBER} ?(?:{_SCALE})": "bracket it, as in 1 / (2 million)",
    rf"/ ?(?:{_NUMBER}|\([^()]*\)) ?\(": "bracket it, as in 6 / (2 * 3) or (6 / 2) * 3",
    r"€ ?[1-9]\d{0,2}\.\d{3}(?!\d)|(?<![\d.])[1-9]\d{0,2}\.\d{3} ?€": (
        "leave out thousands separators and the currency"
    ),
}
_SPELLINGS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (f"[{_CURRENCIES}]", " "),
    (r"(?<![<>=!])=(?!=)", "=="),
    (r"(?<=[\d)%])\s*x\s*(?=[\d(])|\bof\b", "*"),
    (r"(?<![\w.])0+(?=\d)", ""),
    (r"(?<=[\d)])(?<!log10)\s*\(", "*("),
    (rf"({_NUMBER})\s*({_SCALE})", lambda found: f"({found[1]}*{SCALES[found[2]]})"),
    # With an operand after it, % is the remainder.
    (rf"({_NUMBER})\s*(?:%|percent)(?!\s*[\d(.a-z])", r"percent(\1)"),
    (r"\bmod\b", "%"),
]


def normalised(expression: str) -> str:
    """In lower case, with plain digits and signs."""
    raised = _RAISED.sub(lambda power: f"**({power[0]})", expression)
    if odd := [c for c in raised if unicodedata.category(c) == "No" and not _RAISED.match(c)]:
        raise ToolException(f"{odd[0]} is ambiguous: write it with plain digits")
    text = unicodedata.normalize("NFKC", raised).translate(_SYMBOLS).lower()
    return " ".join(text.split()).rstrip("=? ")


def as_python(source: str) -> str:
    if len(signs := sorted(set(source) & set(_CURRENCIES))) > 1:
        raise ToolException(
            f"{' and '.join(signs)} cannot be mixed: convert one, and drop the signs"
        )
    source = _without_separators(source)
    for pattern, advice in _AMBIGUOUS.items():
        if found := re.search(pattern, source):
            raise ToolException(f"{found[0].strip()!r} is ambiguous: {advice}")
    for pattern, replacement in _SPELLINGS:
        source = re.sub(pattern, replacement, source)
    return source.strip()


def _without_separators(source: str) -> str:
    """1,200 is one number, except where the comma may as well part a function's arguments."""
    takes_several = [False]
    for index, char in enumerate(source):
        if char == "(":
            takes_several.append(bool(_TAKE_SEVERAL.search(source, max(0, index - 6), index)))
        elif char == ")" and takes_several[1:]:
            takes_several.pop()
        elif takes_several[-1] and (found := re.match(r"\d,\d{3}(?!\d)", source[index:][:6])):
            raise ToolException(
                f"{found[0]!r} is ambiguous: leave out thousands separators, and put a space "
                "after each argument's comma"
            )
    return _GROUPED.sub(lambda number: number[0].replace(",", ""), source)
