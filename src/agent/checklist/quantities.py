"""Numbers with their scales and units, so that code, not a model, compares them."""

import re
from dataclasses import dataclass
from decimal import Decimal

from agent.tools.calculator import SCALES
from agent.words import ADDRESS

_UNITS = {
    "mass": {
        "1e-6": "mg milligram 毫克", "0.001": "g gram 克", "1": "kg kilo kilogram 公斤 千克",
        "0.5": "斤", "1000": "tonne ton 吨", "0.45359237": "lb", "0.028349523": "oz ounce",
    },
    "length": {
        "0.001": "mm millimetre millimeter 毫米", "0.01": "cm centimetre centimeter 厘米",
        "1": "m metre meter 米", "1000": "km kilometre kilometer 公里 千米",
        "0.0254": "inch inches", "0.3048": "ft foot feet", "0.9144": "yard", "1609.344": "mile",
    },
    "time": {
        "0.001": "ms millisecond 毫秒", "1": "sec second 秒", "60": "min minute 分钟",
        "3600": "h hr hour 小时", "86400": "day 天", "604800": "week 周",
        "2629800": "month 个月", "31557600": "year 年",
    },
    "volume": {"0.001": "ml millilitre milliliter 毫升", "1": "l litre liter 升"},
    "data": {
        "1e3": "kb kilobyte", "1e6": "mb megabyte", "1e9": "gb gigabyte", "1e12": "tb terabyte",
    },
    "power": {
        "1": "w watt 瓦", "1e3": "kw kilowatt 千瓦", "1e6": "mw megawatt", "1e9": "gw gigawatt",
    },
    "energy": {"1": "wh", "1e3": "kwh", "1e6": "mwh", "1e9": "gwh"},
    "speed": {"1": "km/h kph", "1.609344": "mph", "3.6": "m/s", "1.852": "knot"},
    "share": {"1": "% ％ percent"},
    "celsius": {"1": "°c ℃ celsius 摄氏度"},
    "fahrenheit": {"1": "°f ℉ fahrenheit 华氏度"},
    "dollars": {"1": "$ dollar usd 美元", "0.01": "cent"},
    "euros": {"1": "€ euro eur 欧元"},
    "pounds": {"1": "£ pound gbp 英镑", "0.01": "pence"},
    "yuan": {"1": "¥ ￥ yuan rmb cny 元 块"},
}  # fmt: skip
_UNIT = {
    name: (kind, Decimal(factor))
    for kind, factors in _UNITS.items()
    for factor, names in factors.items()
    for name in names.split()
}
_SCALE = SCALES | {"k": 10**3, "bn": 10**9, "mn": 10**6, "hundred": 100, "dozen": 12}
_SPELLED = {
    word: number
    for number, word in enumerate(
        re.findall(r"\w+", "zero one two three four five six seven eight nine ten eleven twelve")
    )
} | {"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60}
_SPELLED |= {digit: number for number, digit in enumerate("零一二三四五六七八九十")} | {"两": 2}
MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|(?:Sept?|Nov|Dec)(?:ember)?|Oct(?:ober)?)\b"
)
_CALENDAR = re.compile(
    rf"\b\d{{1,2}}(?:st|nd|rd|th)? (?:of )?{MONTH}(?:,? \d{{4}})?"
    rf"|\b{MONTH} \d{{1,4}}\b(?:, \d{{4}})?"
    r"|\d{1,4}[-/]\d\d?[-/]\d{1,4}|\d\d?:\d\d|\b(?:in|since|of|for) (?:19|20)\d\d\b(?! ?[a-z%]+s\b)"
    r"|\d{4}年|\d\d?月(?:\d\d?[日号])?"
)


def _either(names: dict[str, object]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True)))


_QUANTITY = re.compile(
    r"(?P<sign>(?<![\w)])[-−]|\bminus (?=\d+ ?(?:°|degree))|零下)?(?P<currency>[$€£¥￥])? ?"
    r"(?:(?<![a-z\d.])(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,30}(?:\.\d{1,30})?)"
    rf"|(?<![a-z零一二三四五六七八九十百-])(?P<word>{_either({**_SPELLED})}"
    r"|(?:half )?an?(?= (?:hundred|thousand|\w+illion|dozen|hour|litre|liter|kilo|mile|met[re]"
    r"|week|day|minute|year|month)))"
    r"(?![a-z零一二三四五六七八九十百-]))"
    rf"(?: ?(?P<scale>{_either({**_SCALE})})(?![a-z克米瓦]))?"
    rf"(?:[ -]?(?:degrees )?(?P<unit>{_either({**_UNIT})})s?(?![a-z]))?",
    re.I,
)


@dataclass(frozen=True)
class Quantity:
    text: str
    number: Decimal
    """As written, before any scale."""
    amount: Decimal
    """With its scale, in the unit that it was written in."""
    kind: str | None
    value: Decimal
    """In the base unit of its kind."""
    spelled: bool


def quantities(text: str, dates: bool = False) -> list[Quantity]:
    """The text's quantities. The digits of dates and times count only with `dates`."""
    text = ADDRESS.sub(" ", text)
    return [
        _read(found) for found in _QUANTITY.finditer(text if dates else _CALENDAR.sub(" ", text))
    ]


def _read(found: re.Match[str]) -> Quantity:
    word = (found["word"] or "").lower()
    number = Decimal(found["digits"].replace(",", "") if not word else _SPELLED.get(word, 1))
    number /= 2 if word.startswith("half") else 1
    scale, unit = (found["scale"] or "").lower(), (found["unit"] or "").lower()
    if found["currency"] and unit == "m":
        scale = "million"
    amount = number * _SCALE.get(scale, 1) * (-1 if found["sign"] else 1)
    kind, factor = _UNIT.get(found["currency"] or unit, (None, Decimal(1)))
    value = amount * factor
    if kind == "fahrenheit":
        kind, value = "celsius", (value - 32) * 5 / 9
    return Quantity(found[0].strip(), number, amount, kind, value, bool(word))


def unit_asked_for(question: str, figure: Quantity) -> Decimal | None:
    """The size of the unit that a question wants a figure in, as in "... in metres"."""
    for word in re.findall(r"\b(?:in|to|into|many) ([a-z/]+)", question.lower()):
        kind, factor = _UNIT.get(word) or _UNIT.get(word.removesuffix("s"), ("", Decimal(1)))
        if (
            kind
            and kind == figure.kind
            and figure.amount
            and factor != figure.value / figure.amount
        ):
            return factor
    return None


def unsupported(text: str, sources: str, strict: bool = False) -> list[str]:
    """The text's figures that the sources hold in no spelling, unit or rounding."""
    known = quantities(sources, dates=True)
    exact = {figure for k in known for figure in (k.number, abs(k.amount), k.value)}

    def is_rounded(figure: Quantity) -> bool:
        exponent = figure.number.normalize().as_tuple().exponent
        slack = min(Decimal(1).scaleb(int(exponent)) / 2 / figure.number, Decimal("0.05"))
        return any(
            abs(mine - theirs) <= abs(mine) * slack
            for k in known
            for mine, theirs in (
                (figure.value, k.value),
                (figure.amount, k.amount),
                (figure.amount, k.amount * 100),
            )
        )

    return [
        figure.text
        for figure in quantities(text, dates=True)[:200]
        # Honest prose is full of small counts, which claim little and count only if `strict`.
        if not figure.spelled
        and figure.number
        and (strict or figure.amount > 12 or figure.amount % 1 or figure.kind)
        and not {abs(figure.amount), figure.value} & exact
        and not is_rounded(figure)
    ]
