"""The proper names in a text, which tell one subject's facts from another's."""

import re

from agent.checklist import lexicon
from agent.checklist.quantities import quantities
from agent.words import ADDRESS, sentences, terms

_WORD = r"[A-Z][\w&-]*+"
_NAME = re.compile(
    rf"""《([^》]{{1,40}})》|(?<!\w)["“'‘]([A-Z][^"”'’\n]{{1,40}})["”'’](?!\w)"""
    rf"|(?<![\w'°])({_WORD}(?: (?:{_WORD}|\d{{1,3}}(?![\d,.:]?\d|%)\b))*+)"
)
_COMMON = re.compile(
    r"(?:I|(?:Mr|Mrs|Ms|Dr) \w+|[A-Z]{2,4}s?|\w+day|January|February|March|April|May|June|July"
    r"|August|September"
    r"|Two|Three|Four|Five|Six|Seven|Eight|Nine|Ten"
    r"|October|November|December|English|Chinese|Celsius|Fahrenheit)(?: \d+)?"
)
_OPENING = re.compile(rf"{lexicon.VERB}|{lexicon.ASKING}|(?:{lexicon.LEAD_IN})|if\b|the\b", re.I)


def names(text: str) -> list[str]:
    found = []
    for sentence in sentences(ADDRESS.sub("", text)):
        for match in _NAME.finditer(sentence):
            name = next(filter(None, match.groups()))
            first, _, rest = name.partition(" ")
            if match.start() == 0 and match[3]:
                # A sentence's first word has a capital whatever it is.
                is_possessive = sentence.startswith("'", match.end())
                is_ordinary = (
                    _OPENING.match(first) or not terms(first) or not (rest or is_possessive)
                )
                name = rest if is_ordinary else name
            if name[:1].isalpha() and terms(name) and not _COMMON.fullmatch(name):
                found.append(name)
    return list(dict.fromkeys(found))


def without_names(text: str, named_in: str | None = None) -> str:
    """Removes the names that hold a number, such as a product's, which is no quantity."""
    for name in names(text if named_in is None else named_in):
        if quantities(name, dates=True) and not name.isalpha():
            text = text.replace(name, " ")
    return text
