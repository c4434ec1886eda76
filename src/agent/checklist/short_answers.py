"""The bare answers that a question could have, for a user who wants no sentence."""

import re

from agent.checklist import lexicon
from agent.checklist.names import names
from agent.checklist.quantities import MONTH, quantities
from agent.words import terms

_MAX_CHOICES = 40
_DATE = re.compile(rf"(?:\d\d? )?(?:{MONTH})\w*(?: \d\d?,?)? \d{{4}}|\b\d{{4}}\b")


def short_answers(question: str, found: str) -> list[str]:
    """Empty where the answer need not be a name, a date, a figure, yes or no."""
    if re.search(r"\bor\b", question) and len(named := names(f"So {question}")) > 1:
        return named
    if not re.search(rf"\b{lexicon.ASKING}", question, re.I):
        return ["yes", "no"] if lexicon.YES_OR_NO.match(question) else []
    if re.search(r"^when\b|\b(?:what|which) (?:year|date)\b", question, re.I):
        years = re.findall(r"\b\d{4}\b", found)
        choices = years if "year" in question else _DATE.findall(found)
    elif re.search(r"\bhow \w+", question, re.I) or lexicon.ASKS_NUMBER.search(question):
        choices = [figure.text for figure in quantities(found)]
    elif re.search(r"\b(?:who|whom|whose|where)\b|\bname\b", question, re.I):
        choices = names(found)
    else:
        return []
    asked = set(terms(question))
    return [c for c in dict.fromkeys(choices) if not set(terms(c)) <= asked][:_MAX_CHOICES]
