"""Cuts a request into clauses, each with the condition that it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from agent.checklist import lexicon
from agent.checklist.comparison import comparator
from agent.checklist.quantities import quantities
from agent.words import addresses, sentences, terms

_EDGE_CHARS = 3000  # Instructions stand at the start or the end of a long paste.

_MASK = "“…”"
_QUOTED = re.compile(r'```.*?```|"[^"\n]{25,}"|“[^”]{16,}”|「[^」]{8,}」', re.S)
_BOUNDARY = re.compile(
    r"(?<![Ll]);|[；，]|(?<=[Ll]);\s|\s[-–—]+\s|(?<![Tt]o)[:：]\s"
    r"|,? (?:and |but )?(?=then\b|otherwise\b|or else\b|after(?:wards| that)\b)"
    rf"|,? (?:and|but) (?=(?:{lexicon.LEAD_IN})*(?:{lexicon.VERB}|{lexicon.ASKING}|if\b|not\b|don"
    r"|do not))"
    rf"|, (?=(?:{lexicon.LEAD_IN})*(?:{lexicon.VERB}|{lexicon.ASKING}|if\b|not\b|don|do not|else\b"
    r"|anything\b))"
    r"|,? and (?=to \S+@\S+ (?:if|otherwise))"
    r"|(?P<before_address>,? and (?!(?:the|an?|its|their|also)\b)(?=(?:[^\s@]+ ){1,6}[^\s@]+@))"
    r"|\s?(?:->|=>|→)\s?|(?=前提是)"
    r"|(?=然后|接着|最后[把将再发]|否则)|并且?(?=[把将发告通写算计总])"
    r"|(?<=[^不别])再(?=[把将发告通写算计查搜])|(?<=后)(?=发)",
    re.I,
)
_IF = (
    r"(?:only |but only )?(?:if|in case|in the event that|provided(?: that)?|as long as|assuming)\b"
    r"|only when\b|unless\b"
)
_LEADING_IF = re.compile(
    rf"(?:{lexicon.LEAD_IN})*(?P<word>{_IF}|should(?= (?:it|the|they|there|that)\b)"
    r"|如果|前提是|若是?|要是|假如|倘若|只有|一旦|除非|(?=[^，写说]{2,30}的话)"
    r"|(?=[^，]{0,20}\d[^，]{0,6}时$)"
    r"|when(?:ever)?(?= (?:the|it|they)\b.*\d))\s*",
    re.I,
)
_CONSEQUENCE = re.compile(
    rf", | (?=(?:please |just )?(?:{lexicon.SEND_VERB}|search|look up|write|do nothing)\b)"
    r"|[就则才]",
    re.I,
)
_TRAILING_IF = re.compile(rf",? (?P<word>{_IF}|when(?:ever)?\b)\s*", re.I)
_NOT_A_CONDITION = re.compile(
    r"(?:possible|you (?:can|could|would|don.t mind|like)|that.s ok|needed|necessary|可以|方便)\b",
    re.I,
)
_WHETHER = re.compile(
    r"\b(?:check|see|know|out|ask\w*(?: \S+)?|tell me|wonder\w*|confirm|even)$", re.I
)
_ELSE = re.compile(r"(?:otherwise|or else|else|failing that|否则|不然|反之)(?:的话)?[ ,]*", re.I)
_SAME_CASE = re.compile(r"in (?:that|which) case[ ,]*", re.I)
_ANY_CASE = re.compile(
    r"finally|lastly|either way|in (?:any|either|both)|regardless|whatever|最后|无论|不管", re.I
)
_ECHO = {"not", "no", "yes", "isn", "aren", "doesn", "don", "didn", "hasn", "wasn", "t", "true"}
_ECHO |= {"case", "是", "不是", "没有", "有", "否"}


@dataclass(frozen=True)
class Condition:
    text: str
    expected: bool = True
    unclear: bool = False
    """The request seems to set a condition, but it could not be read. `text` is the request."""

    def opposite(self) -> "Condition":
        return replace(self, expected=not self.expected)


@dataclass(frozen=True)
class Clause:
    text: str
    condition: Condition | None = None
    material: str = ""
    """The text to work on, where it comes with the clause after a colon or in quotes."""


def clauses(request: str) -> list[Clause]:
    found: list[Clause] = []
    latest: Condition | None = None
    for sentence, material in _instructions(request):
        current: Condition | None = None
        if found and found[-1].text.endswith("?") and has_limit(found[-1].text):
            # "Over 30? Then tell her."
            is_consequence = re.match(r"then\b|那就", sentence, re.I)
            current = latest = Condition(found[-1].text) if is_consequence else latest
            current = current if is_consequence else None
        pieces, first = list(_pieces(sentence)), len(found)
        if len(pieces) > 1 and _is_bare_test(pieces[0]) and "@" in pieces[1]:
            pieces[0] = f"if {pieces[0][:1].lower()}{pieces[0][1:]}"
        for piece in pieces:
            if other := _ELSE.match(piece):
                current, piece = latest and latest.opposite(), piece[other.end() :]
            elif same := _SAME_CASE.match(piece):
                current, piece = latest, piece[same.end() :]
            elif _ANY_CASE.match(piece):
                current = None
            piece, word, test = _detach_condition(piece)
            if test and not _NOT_A_CONDITION.match(test):
                current = Condition(test)
                if set(terms(test)) <= _ECHO:  # "If so" and "if not" point back.
                    current = latest or Condition(found[-1].text if found else test)
                    current = current.opposite() if lexicon.NEGATION.search(test) else current
                latest = current
                if word.lower() in {"unless", "除非"}:
                    current = current.opposite()
            if piece.strip(" ,.。"):
                found.append(Clause(piece.strip(" ,.。"), current, material))
                is_dangling = False
            else:
                is_dangling = bool(test and word)
        if is_dangling and len(found) > first:  # "Tell her, but only if ..."
            found[-1] = replace(found[-1], condition=current)
    return found


def _instructions(request: str) -> list[tuple[str, str]]:
    """The sentences that speak to the agent, each with any text that it hands over."""
    if len(request) > 2 * _EDGE_CHARS:
        request = f"{request[:_EDGE_CHARS]}\n{request[-_EDGE_CHARS:]}"
    request = request.replace("’", "'")
    if pasted := _beside_pasted_text(request):
        order, text = pasted
        return [(sentence, material or text) for sentence, material in _instructions(order)]
    quotes = iter(_QUOTED.findall(request))
    found: list[tuple[str, str]] = []
    handing_over = False
    quoted = ""
    for sentence in sentences(_QUOTED.sub(_MASK, request)):
        if not found or found[-1][0] != _MASK:  # A quote on its own serves the next sentence.
            quoted = ""
        quoted += " ".join(next(quotes, "").strip('"“”`「」') for _ in range(sentence.count(_MASK)))
        sentence = re.sub(r"^(?:[-*•]|\d{1,2}[.)、])\s*", "", sentence)
        colon = re.search(r"：|:(?:\s|$)", sentence)
        head = sentence[: colon.start()] if colon else ""
        if handing_over and not lexicon.RESUMES.match(sentence):
            found[-1] = (found[-1][0], f"{found[-1][1]} {sentence.replace(_MASK, quoted)}".strip())
        elif colon and lexicon.HANDS_OVER.search(head) and not re.search(r"\b(?:to|at)$", head):
            handing_over = True
            found.append((head, sentence[colon.end() :].replace(_MASK, quoted)))
        else:
            handing_over = False
            found.append((sentence, quoted))
    if len(found) > 1 and found[-1][0] == _MASK:  # With none after it, it serves those before.
        *orders, (_, quoted) = found
        return [(order, material or quoted) for order, material in orders]
    return found


def _beside_pasted_text(request: str) -> tuple[str, str] | None:
    """The order and the text, where a paragraph before or after a text says what to do with it."""
    first, *rest = re.split(r"\n\s*\n", request.strip())
    for order, others in [(first, rest), (rest[-1], [first, *rest[:-1]])] if rest else []:
        text = "\n".join(others)
        is_all = not any(map(lexicon.RESUMES.match, sentences(text))) and ":" not in order[-1:]
        if lexicon.WORKS_ON_TEXT.search(order) and len(text) > len(order) and is_all:
            return order, text
    return None


def _is_bare_test(piece: str) -> bool:
    """A condition without its "if": "Under 60: mail her", "Bad reviews, tell him"."""
    is_test = has_limit(piece) or lexicon.OPINION.search(piece)
    is_marked = _LEADING_IF.match(piece) or lexicon.VERB_FIRST.match(piece) or "@" in piece
    return (
        bool(is_test)
        and len(piece.split()) <= 5
        and not is_marked
        and not lexicon.STATES.search(piece)
    )


def has_limit(text: str) -> bool:
    return comparator(text) is not None and bool(quantities(text))


def _pieces(sentence: str) -> Iterator[str]:
    start = 0
    for boundary in _BOUNDARY.finditer(sentence):
        piece, rest = sentence[start : boundary.start()], sentence[boundary.end() :]
        # Any verb may bring in an address, unless it belongs to the order already begun.
        if boundary["before_address"] and (lexicon.SENDS.search(piece) or "@" in piece):
            continue
        # What a mail should say may hold verbs of its own.
        dictated = lexicon.SENDS.search(piece) and lexicon.DICTATES.search(piece)
        goes_on = ";" in boundary[0] or lexicon.NEXT_ORDER.match(rest)
        if piece.strip() and (goes_on or not dictated):
            yield piece.strip()
            start = boundary.end()
    yield sentence[start:].strip()


def _detach_condition(piece: str) -> tuple[str, str, str]:
    """The piece without its condition, the word that brought that in, and the condition."""
    if leading := _LEADING_IF.match(piece):
        rest = piece[leading.end() :]
        split = _CONSEQUENCE.search(rest)
        test, order = (rest[: split.start()], rest[split.end() :]) if split else (rest, "")
        return order, leading["word"], test.strip(" ,.。").removesuffix("的话")
    # "Anything over 5 goes to x@example.com".
    rule = re.match(
        r"(.+?) ?((?:\b(?:should|must|goes|go|gets|means|is|are|to(?= \S+@))\b|的[发报]).*)", piece
    )
    is_rule = rule and "@" in rule[2] and not lexicon.VERB_FIRST.match(piece)
    sets_a_case = rule and (has_limit(rule[1]) or lexicon.OPINION.match(rule[1]))
    if rule and is_rule and sets_a_case and not _TRAILING_IF.search(piece):
        return f"Send it {' '.join(addresses(rule[2]))}", "", rule[1][:1].lower() + rule[1][1:]
    if rule and re.fullmatch(
        r"anything (?:else|less|more|\w+er)|all others?|the rest", rule[1], re.I
    ):
        return f"Send it {rule[2]}", "", "not"
    trailing = _TRAILING_IF.search(piece)
    if trailing and trailing["word"].lower().startswith("when"):
        # Mostly "when" asks for a time, or only says what comes first.
        test = piece[trailing.end() :]
        is_test = comparator(test) or lexicon.OPINION.search(test)
        trailing = trailing if is_test and "@" in piece[: trailing.start()] else None
    if trailing and not _WHETHER.search(order := piece[: trailing.start()]):
        is_part_of_message = re.search(r"\b(?:that|saying|say)$", order) or (
            lexicon.DICTATES.search(order)
            and re.match(r"(?:he|she|you|I|we)\b", piece[trailing.end() :])
        )
        if not is_part_of_message:
            return order, trailing["word"], piece[trailing.end() :].strip(" ,.?!")
    return piece, "", ""
