"""Whether a call's argument is the one that a task expects."""

import json
import re
from decimal import Decimal
from typing import Any

from agent.evals.grading.mentions import fold, mentions, options
from agent.evals.grading.pairing import pairs
from agent.evals.task import ANY_VALUE, is_rule
from agent.words import ADDRESS

_ID = re.compile(r"(?=.*[a-z])(?=.*\d)[a-z#][\w#./-]*", re.ASCII)
_NUMBERS = re.compile(r"\W*[\d.]+(?:(?:,? |,(?!\d{3}\b)|[;|] ?)[\d.]+)+\W*")
_NUMERIC = re.compile(r"[^a-z]*\d[^a-z]*|\d{4}-\d\d-\d\dt.*")


def matches(given: Any, wanted: Any) -> bool:
    if wanted is None or wanted in ("", []):
        return given in (None, "", [])
    if given is None:
        return False
    if wanted == ANY_VALUE:
        return given not in ("", [])
    if is_rule(wanted):
        return _obeys(given, wanted)
    if isinstance(wanted, dict):
        return isinstance(given, dict) and all(matches(given.get(k), v) for k, v in wanted.items())
    if isinstance(given, list):
        members = wanted if isinstance(wanted, list) else [wanted]
        return len(given) == len(members) == len(pairs(members, given, lambda w, g: matches(g, w)))
    if isinstance(wanted, list):
        return all(mentions(text_of(given), text_of(fact)) for fact in wanted)
    return any(_is(fold(text_of(given)).strip(), option) for option in options(text_of(wanted)))


def text_of(value: Any) -> str:
    if isinstance(value, float):
        return f"{Decimal(str(value)):f}"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)


def _obeys(given: Any, rule: dict[str, Any]) -> bool:
    text = text_of(given)
    return (
        ("equals" not in rule or text == text_of(rule["equals"]))
        and all(mentions(text, fact) for fact in rule.get("says", []))
        and not any(mentions(text, fact) for fact in rule.get("avoids", []))
    )


def _is(text: str, option: str) -> bool:
    fact = fold(option)
    if text == fact:
        return True
    if not mentions(text, option):
        return False
    return option.endswith("*") or not (_names_another(text, fact) or _dumps(text, fact))


def _names_another(text: str, fact: str) -> bool:
    """In a name, a hyphen joins: api-gateway is not api, and notes.txt.bak is not notes.txt."""
    if re.search(r"\s", text):
        return False
    name = re.escape(fact)
    if _NUMERIC.fullmatch(fact):
        return bool(re.fullmatch(r"v?\d+(?:\.\d+){2,}", text)) and text.lstrip("v") != fact
    joint = "[-_]" if fact.isalpha() else "[-_.]"
    return bool(re.search(rf"[a-z0-9][-_]{name}|{name}{joint}[a-z0-9]", text))


def _dumps(text: str, fact: str) -> bool:
    """Whether the text holds others of the fact's shape, so that it could not miss."""
    if ADDRESS.fullmatch(fact):
        return len(set(ADDRESS.findall(text))) > 1
    if _ID.fullmatch(fact):
        shape = re.sub(r"\d+", r"\\d+", re.escape(fact))
        return len(set(re.findall(rf"(?<![a-z0-9]){shape}", text))) > 1
    return bool(re.fullmatch(r"[\d.]+", fact) and _NUMBERS.fullmatch(text))
