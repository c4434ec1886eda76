"""The calculator's arithmetic on dates and times of day."""

import operator
import re
from calendar import monthrange
from datetime import datetime, timedelta
from typing import Any

from langchain_core.tools import ToolException

_DATE, _TIME = r"\d{4}-\d\d?-\d\d?", r"\d\d?:\d\d(?::\d\d)?"
_MOMENT = rf"{_DATE}(?:[ t]{_TIME})?|{_TIME}"
_SPAN = r"([-+]) ?(\d{1,7})(?: ?(minute|min|hour|day|week|month|year)s?)? ?"
_LOOKS_DATED = re.compile(
    rf"(?<![\d.])(?:{_DATE}|\d+:\d|\d\d?([-/.])\d\d?\1\d{{4}}|\d{{4}}/\d\d?/\d\d?)(?![\d.]*\.)"
)
_LENGTHS = {"min": 1, "minute": 1, "hour": 60, "day": 1440, "week": 10080}
_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}
_SOME_DAY = datetime(2000, 1, 1)
_HOW = (
    "write a date as YYYY-MM-DD and a time as HH:MM, as in 2027-01-02 + 45 days, 13:50 + 95 "
    "minutes or 2027-03-01 - 2027-01-02. For plain numbers, put spaces around each operator"
)


def date_sum(source: str) -> str | None:
    """None if the expression, in lower case, holds nothing like a date or a time."""
    if not _LOOKS_DATED.search(source):
        return None
    side = rf"((?:{_MOMENT}) ?(?:{_SPAN.replace('(', '(?:').replace('(?:?:', '(?:')})*)"
    try:
        if two := re.fullmatch(rf"{side}(-|[<>=]=|[<>]) ?{side}", source):
            if ("-" in two[1][:5]) != ("-" in two[3][:5]):
                raise ValueError
            first, second = _moment(two[1]), _moment(two[3])
            if two[2] == "-":
                return _length(first - second)
            return str(_COMPARISONS[two[2]](first, second)).lower()
        if re.fullmatch(side, source):
            return _shown(_moment(source), source)
    except ValueError, OverflowError:
        pass
    raise ToolException(f"cannot calculate {source!r}: {_HOW}")


def _moment(source: str) -> datetime:
    start = re.match(_MOMENT, source)
    written = start[0] if start else ""
    numbers: list[Any] = [] if "-" in written else list(_SOME_DAY.timetuple()[:3])
    numbers += map(int, re.findall(r"\d+", written))
    moment = datetime(*numbers)
    for sign, digits, unit in re.findall(_SPAN, source[len(written) :]):
        count = int(sign + digits)
        if not unit and ":" in written:
            raise ValueError  # Beside a time, a bare number could be any unit.
        if unit in {"month", "year"}:
            year, month = divmod(
                moment.year * 12 + moment.month - 1 + count * (12 if unit == "year" else 1), 12
            )
            day = min(moment.day, monthrange(year, month + 1)[1])
            moment = moment.replace(year, month + 1, day)
        else:
            moment += timedelta(minutes=count * _LENGTHS[unit or "day"])
    return moment


def _shown(moment: datetime, source: str) -> str:
    time = moment.time().isoformat("seconds" if moment.second else "minutes")
    if not re.match(_DATE, source):
        days = (moment - _SOME_DAY).days
        return f"{time} ({days:+} days)" if days else time
    has_time = ":" in source or time != "00:00"
    return f"{moment.date()}{f' {time}' * has_time} ({moment:%A})"


def _length(span: timedelta) -> str:
    if not span.seconds:
        return f"{span.days} days"
    count, rest = divmod(int(span.total_seconds()), 60)
    return f"{int(span.total_seconds())} seconds" if rest else f"{count} minutes"
