"""The form of a text: its script, size, addresses, ids and figures. Never its meaning."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Any

HAN = "\u3400-\u9fff"
# Chinese, Japanese and Korean put no space around an address, so their letters end one, unless a
# whole part of it is written in them.
_UNSPACED = f"{HAN}\u3040-\u30ff\uac00-\ud7af"
_LETTER = rf"(?:[^\W{_UNSPACED}]|[\u0300-\u036f\u0900-\u0dff])"
_IN_NAME = rf"(?:{_LETTER}|[.%+'&=!#$^~/-])"
_LABEL = rf"(?:(?:{_LETTER}|-){{1,63}}|[{_UNSPACED}]{{1,63}})"
ADDRESS = re.compile(
    rf"(?:(?<!{_LETTER})(?<!{_LETTER}[.%+'&=!#$^~/-])(?:{_LETTER}|[%+-]){_IN_NAME}{{0,63}}"
    rf"|(?<![{_UNSPACED}])[{_UNSPACED}]{{1,64}})"
    rf"@(?:{_LETTER}|-){{1,63}}(?:\.(?:{_LETTER}|-){{1,63}})+"
    rf"|(?<!\w)[\w.+-]{{1,64}}@[{_UNSPACED}]{{1,63}}(?:\.{_LABEL})+"
)

_ASCII_ADDRESS = re.compile(r"[!-~]{1,64}@[!-~]+")
_HAN = re.compile(f"[{HAN}]")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|No|vs|Co)\.)(?<!\b(?:Mrs|Inc|Ltd|e\.g|i\.e)\.)"
    r"(?<!\b[ap]\.m\.)[ \t]+|(?<=[。！？])|\n+"
)
# Only ASCII bounds a word here, since Chinese and Japanese put no space around one.
_EDGE = "[a-z0-9]"
_LONGEST_BOUNDED, _AROUND, _SAMPLE = 200, 260, 10_000
_HAN_LEADS = bytes(range(0xE3, 0xEA))  # In UTF-8.
_NUMBER = re.compile(r"\d+(?:[.,']\d+)*")
_IDENTIFIER = re.compile(r"[\w%+'-]+(?:[.@:/,][\w-]+)*", re.ASCII)


def is_chinese(text: str) -> bool:
    """Whether the text is written in Chinese, as against merely naming something in it."""
    sample = text if len(text) <= 2 * _SAMPLE else f"{text[:_SAMPLE]} {text[-_SAMPLE:]}"
    return len(_HAN.findall(sample)) > 2 * len(
        re.findall("[A-Za-z]{2,}", _ASCII_ADDRESS.sub("", sample))
    )


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]


def mentions(text: str, value: str) -> bool:
    """Whether the text holds the value whole, in any case. A number may be punctuated otherwise."""
    text, value = _folded(text), value.casefold().strip()
    if not value:
        return False
    if "@" in value and ADDRESS.fullmatch(value):
        return value in text and value in map(str.casefold, addresses(text))
    if value in text:
        # The look behind comes second, so that the search can skip ahead to the value.
        before = rf"(?<!{_EDGE}.{{{len(value)}}})" if re.match(_EDGE, value) else ""
        after = rf"(?!{_EDGE})" if re.match(_EDGE, value[-1]) else ""
        if len(value) > _LONGEST_BOUNDED or re.search(
            f"{re.escape(value)}{before}{after}", text, re.S
        ):
            return True
    wanted = (
        _readings(value) if len(value) < _LONGEST_BOUNDED and _NUMBER.fullmatch(value) else set()
    )
    return any(number in _readings(found) for number in wanted for found in _like(number, text))


_folded = lru_cache(maxsize=16)(str.casefold)


def _like(number: Decimal, text: str) -> set[str]:
    """The text's numbers that have these digits, but for zeros at either end."""
    digits = "[.,']?".join(f"{number:f}".replace(".", "").strip("0") or "0")
    return set(
        re.findall(rf"(?<![\d])(?<!\d[.,'])(?:0[.,]0*)?{digits}(?:[.,']?0)*(?![.,']?\d)", text)
    )


def _readings(number: str) -> set[Decimal]:
    """With a point for decimals, and with a comma. 007 is a code, and not the number 7."""
    if re.match(r"0\d", number):
        return set()
    spellings = [re.sub("[,']", "", number), re.sub("[.']", "", number).replace(",", ".")]
    is_plain = bool(re.fullmatch(r"\d+(\.\d\d?)?", number))
    return {Decimal(one) for one in spellings[: 2 - is_plain] if one.count(".") < 2}


def is_identifier(value: str) -> bool:
    """An id, an address or an amount, as against a name or a phrase."""
    value = value.strip()
    return identifiers(value) == [value.lstrip("#")] or bool(ADDRESS.fullmatch(value))


def identifiers(text: str) -> list[str]:
    found = ADDRESS.findall(text) if "@" in text else []
    rest = ADDRESS.sub(" ", text) if found else text
    return found + [token for token in _IDENTIFIER.findall(rest) if re.search(r"[\d@]", token)]


def plain_values(value: Any) -> list[str]:
    """The texts and numbers in a JSON value."""
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return [text for one in inner for text in plain_values(one)]
    return [] if value is None or isinstance(value, bool) else [str(value)]


def has_question_mark(text: str) -> bool:
    return any(mark in text for mark in "?？؟\u037e՞፧")


def estimate_tokens(text: str) -> int:
    """A count that errs high, for when the model's own tokeniser is out of reach."""
    if text.isascii():
        return (len(text) + 2) // 3
    return _tokens_beyond_ascii(text)


@lru_cache(maxsize=16)  # Each step sizes the same long request several times.
def _tokens_beyond_ascii(text: str) -> int:
    data = text.encode(errors="replace")
    return (len(data) + 2 * (len(data) - len(data.translate(None, _HAN_LEADS))) + 2) // 3


def addresses(text: str) -> list[str]:
    # The pattern is slow, so it is shown only what lies around each @.
    spans: list[list[int]] = []
    for at in re.finditer("@", text):
        if spans and at.start() - _AROUND <= spans[-1][1]:
            spans[-1][1] = at.end() + _AROUND
        else:
            spans.append([max(0, at.start() - _AROUND), at.end() + _AROUND])
    words = " ".join(text[start:end] for start, end in spans)
    return list(dict.fromkeys(found.lower() for found in ADDRESS.findall(words)))
