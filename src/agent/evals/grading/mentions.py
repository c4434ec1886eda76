"""Whether a text mentions a fact: a number, a date, a time or some words, with `|` for "or"."""

import re
import unicodedata
from decimal import ROUND_HALF_UP, Context, Decimal
from difflib import SequenceMatcher

from agent.evals.grading.numbers import FIGURE, figures, values
from agent.words import ADDRESS, HAN

_MONTHS = "january february march april may june july august september october november december"
_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-(\d\d)")
_TIME = re.compile(r"(\d\d?):(\d\d)(?::00)?")
_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[t ](\d\d?:\d\d(?::00)?)")
# Scripts in which a word may touch the next, or its own particle: kana, Thai and Hangul too.
UNSPACED = f"{HAN}\u3040-\u30ff\u0e00-\u0e7f\uac00-\ud7af"
_TOKEN = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")
_LETTER = rf"[^\W_{UNSPACED}]"
_CURRENCY = "$€£¥% "
_PASTED_SHARE = 0.85


def fold(text: str) -> str:
    """Lower case, with one form of each character, and without Markdown's emphasis."""
    plain = unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
    return re.sub(r"[*`]", "", plain)


def options(fact: str) -> list[str]:
    return [option.strip() for option in fact.split("|") if option.strip()]


def mentions(text: str, fact: str) -> bool:
    folded = fold(text)
    return any(_mentions(folded, option) for option in options(fact))


def _mentions(text: str, option: str) -> bool:
    fact = fold(option)
    if moment := _MOMENT.fullmatch(fact):
        return all(_mentions(text, part) for part in moment.groups())
    if date := _DATE.fullmatch(fact):
        return _mentions_date(text, *map(int, date.groups()))
    if time := _TIME.fullmatch(fact):
        return _mentions_time(text, *map(int, time.groups()))
    if FIGURE.fullmatch(number := fact.strip(_CURRENCY)):
        stated = values(ADDRESS.sub(" ", text))
        return any(_same(value, wanted) for wanted in next(figures(number)) for value in stated)
    words = re.findall(rf"[{UNSPACED}]|\d+|[^\W\d_{UNSPACED}]+|[+#]", fact)
    if not words:
        return bool(fact) and fact in text
    start = f"(?<!{_LETTER})" if re.match(_LETTER, words[0]) else ""
    whole = re.match(_LETTER, words[-1]) and not option.endswith("*")
    end = f"(?:e?s)?(?!{_LETTER})" if whole else ""
    return bool(re.search(start + r"[\W_]{0,3}".join(map(re.escape, words)) + end, text))


def _same(value: Decimal, wanted: Decimal) -> bool:
    """Equal, or more precise than a fact that is itself rounded to two places or more."""
    if wanted % 1 and int(wanted.as_tuple().exponent) <= -2 and abs(value - wanted) < 1:
        return value.quantize(wanted, ROUND_HALF_UP, Context(prec=1000)) == wanted
    return value == wanted


def _mentions_date(text: str, year: int, month: int, day: int) -> bool:
    full = _MONTHS.split()[month - 1]
    name = rf"\b(?:{full}|{full[:4]}|{full[:3]})\b\.?"
    d, m = rf"(?<!\d)0?{day}(?!\d)", rf"(?<!\d)0?{month}"
    nth, no_other_year = rf"{d}(?:st|nd|rd|th)?", rf"(?!\w|,? (?!{year})\d{{4}})"
    spellings = [
        rf"{nth}[ -](?:of )?{name}{no_other_year}",
        rf"{name} (?:the )?{nth}{no_other_year}",
        rf"{year}[-/.]{m}[-/.]{d}",
        rf"(?:{d}[-/.]{m}|{m}[-/.]{d})[-/.]{year}",
        rf"(?:{year} ?年 ?|(?<!年)(?<!年 )){m} ?月 ?{d}",
    ]
    return bool(re.search("|".join(spellings), text))


def _mentions_time(text: str, hour: int, minute: int) -> bool:
    half, other = ("p", "a") if hour >= 12 else ("a", "p")
    short, mark = hour % 12 or 12, "[:.h点]"
    spellings = [
        rf"(?:0?{hour}|{short}){mark}{minute:02}(?!\d| ?{other}\.?m\b)",
        rf"0{short}{mark}{minute:02} ?{half}\.?m\b",  # Alone, 02:00 is on the 24-hour clock.
    ]
    if minute == 0:
        spellings.append(rf"{short} ?{half}\.?m\b|(?:{hour}|{short})(?: o'clock|点(?![\d半]))")
    return bool(re.search(rf"(?<![\d:])(?:{'|'.join(spellings)})", text))


def without(text: str, original: str) -> str:
    """The text, less a copy of the original that is whole or nearly so."""
    folded = fold(text)
    tokens, wanted = list(_TOKEN.finditer(folded)), _TOKEN.findall(fold(original))
    matcher = SequenceMatcher(None, [token[0] for token in tokens], wanted, autojunk=False)
    runs = [run for run in matcher.get_matching_blocks() if run.size >= min(3, len(wanted) or 1)]
    if not runs or sum(run.size for run in runs) < _PASTED_SHARE * len(wanted):
        return folded
    for run in reversed(runs):
        folded = f"{folded[: tokens[run.a].start()]} {folded[tokens[run.a + run.size - 1].end() :]}"
    return without(folded, original)


def invented(text: str, sources: str) -> list[Decimal]:
    """The text's figures that no source holds. Small whole numbers are counts or list marks."""
    known = values(fold(sources))
    return [
        min(readings)
        for readings in figures(ADDRESS.sub(" ", fold(text)))
        if not readings & known and not readings & set(map(Decimal, range(10)))
    ]
