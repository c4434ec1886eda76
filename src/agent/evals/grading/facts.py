"""Whether a text states a fact: it mentions the fact, and does not deny it."""

import re
from collections.abc import Iterator, Sequence

from agent.evals.grading.mentions import UNSPACED, fold, mentions, options

_NOT = (
    r"\b(?:not|never|neither|nor|no longer|(?:is|are|was|were|has|have|had) no|rather than"
    r"|instead of|nicht|kein\w*|pas|jamais|não|nunca|non|niet|geen|не)\b"
    r"|n't|\bno(?= (?:es|son|fue|era|está|están|ha sido)\b)"
)
_LINKS = (
    "be been a an the yet actually really exactly currently equal to at on in "
    "es son fue era está están ha sido el la le les de der die das um am é foi è o"
)
# Only these may stand between a "not" and its fact: "not below 50" leaves 50 standing.
_BEFORE = re.compile(
    rf"(?:{_NOT})(?: (?:{'|'.join(_LINKS.split())})\b)* +|(?:不是|并非|不等于|不为|尚未|没有|未) *"
)
_AFTER = re.compile(
    r" (?:is|was) (?:wrong|incorrect|not (?:the )?(?:right|correct))\b"
    r"| ?(?:ではな|ではありません|じゃな|[이가] 아[니닙]|是错的|不对|不正确)"
)
_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}，。;]+")
_LONGEST_FACT = 12


def states(text: str, fact: str) -> bool:
    folded = fold(text)
    return any(_affirms(folded, option) for option in options(fact))


def _affirms(text: str, fact: str) -> bool:
    if not mentions(text, fact):
        return False
    denials = sorted(_denials(text, fact))
    # Of a figure, the last word counts. A word may hold for one thing and not for the next.
    if denials and re.search(r"\d", fact):
        return mentions(text[denials[-1][1] :], fact)
    for start, end in denials:
        text = text[:start] + "\n" * (end - start) + text[end:]
    return mentions(text, fact)


def _denials(text: str, fact: str) -> Iterator[tuple[int, int]]:
    """Where the fact stands right after a "not", or right before an "is wrong"."""
    words = [word.span() for word in _WORD.finditer(text)]
    for mark in _BEFORE.finditer(text):
        yield from _leading(text, [word for word in words if word[0] >= mark.end()], fact)
    for mark in _AFTER.finditer(text):
        yield from _leading(text, [word for word in words if word[1] <= mark.start()][::-1], fact)


def _leading(text: str, words: Sequence[tuple[int, int]], fact: str) -> Iterator[tuple[int, int]]:
    """The fewest of the first words that hold the fact, if it needs the very first."""

    def span(some: Sequence[tuple[int, int]]) -> tuple[int, int]:
        return (min(some)[0], max(some)[1]) if some else (0, 0)

    for count in range(1, min(len(words), _LONGEST_FACT) + 1):
        if mentions(text[slice(*span(words[:count]))], fact):
            if not mentions(text[slice(*span(words[1:count]))], fact):
                yield span(words[:count])
            return
