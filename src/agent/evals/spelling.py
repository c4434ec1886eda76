"""Brings an expected fact, as a person or a spreadsheet wrote it, to the form that graders read."""

import math
import re
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from typing import Any

_DATES = ["%Y/%m/%d", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y", "%Y年%m月%d日"]
_AMBIGUOUS = re.compile(r"-?\d[\d.\s]*,\d\d?|\d\d?[/.-]\d\d?[/.-]\d{4}|\d\d?/\d\d?/\d\d")


def canonical(fact: Any) -> Any:
    if isinstance(fact, float) and not math.isfinite(fact):
        raise ValueError(f"{fact} is not a number that an answer could state")
    if not isinstance(fact, str | float):
        return fact
    return "|".join(_option(part.strip()) for part in str(fact).split("|") if part.strip())


def _option(text: str) -> str:
    if _AMBIGUOUS.fullmatch(text):
        raise ValueError(
            f"{text!r} can be read in two ways; write numbers as 1234.5 and dates as 2031-08-17"
        )
    if re.fullmatch(r"-?\d(?:\.\d+)?[eE][+-]\d\d?", text):
        return f"{Decimal(text).normalize():f}"
    if re.fullmatch(r"-?\d{1,3}(?:[\s']\d{3})+(?:\.\d+)?", text):
        return re.sub(r"[\s']", "", text)
    for spelling in _DATES if re.search(r"\d{4}", text) else []:
        with suppress(ValueError):
            return datetime.strptime(text, spelling).date().isoformat()
    return text
