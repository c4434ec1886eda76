"""The calculations that a step could mean, built from the figures at hand.

A small model mistypes digits and picks odd operators, so it chooses among these.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import permutations, product

from agent.checklist.quantities import Quantity, unit_asked_for

_MAX_MIXED = 3
_AVERAGE = r"average|\bmean\b|平均[值数分]"
# Each cue admits its operators. With no cue, a product is the usual meaning.
_CUES = {
    "+": r"\b(?:total|sum|combined|altogether|together|in all|plus|add\w*|increase\w*|raise|rises?"
    r"|tip|tax|vat|surcharge|markup|on top|both|includ\w+)\b|总|一共|合计|加|涨",
    "-": r"\b(?:difference|minus|subtract|off|discount\w*|left|remain\w*|than|sav\w+|gap|reduc\w+"
    r"|less|cut|short\w*|still|change|deduct|older|between|by how|more|fewer|drop|fall|fell|grow"
    r"|grew)\b|差"
    r"|比|剩|减|降",
    "/": r"\b(?:divid\w+|split\w*|shar\w+|each(?! (?:day|week|month|year))|per|apiece|among|ratio"
    r"|(?<!by )how many(?! more| fewer)|how long)\b"
    r"|平均|除|每|分",
    "*": r"\b(?:times|multipl\w+|for|cost\w*|each|per|buy\w*|pay|price|would|total|of)\b"
    r"|买|乘|多少钱|总",
}
_FACTORS = {
    r"double|twice|两倍": "* 2",
    r"\bhal[fv]|一半": "/ 2",
    r"triple": "* 3",
    r"\b(?:a|per|full|whole|one) year|annual|yearly|[一每全]年": "* 12",
}


def candidates(question: str, found: Sequence[Quantity], stated: Sequence[Quantity]) -> list[str]:
    """Those that use every number that the request states, if any do."""
    if len(found) > 1 and re.search(_AVERAGE, question, re.I):
        return _sums(question, found)
    # With three figures the question's words seldom name both operators.
    cues = f"{question} times" if len(found) + len(stated) > 2 and stated else question
    if len(found) == len(stated) == 2 and found[0].kind and not (stated[0].kind or stated[1].kind):
        # Two prices and two counts: "two adults and three children".
        a, b, m, n = (_digits(figure.amount) for figure in (*found, *stated))
        return list(dict.fromkeys([f"{m} * {a} + {n} * {b}", f"{n} * {a} + {m} * {b}"]))
    sums = _sums(cues, [*found, *stated]) or _sums(
        f"{question} plus minus times", [*found, *stated]
    )
    needed = {_digits(figure.amount) for figure in stated}
    whole = [s for s in sums if needed <= set(re.findall(r"[\d.]+", s))]
    with_found = [s for s in whole if len(re.findall(r"[\d.]+", s)) > len(stated)]
    every = {_digits(figure.amount) for figure in found}
    with_all = [s for s in with_found if every <= set(re.findall(r"[\d.]+", s))]
    needs_all = re.search(r"\b(?:plus|and|both)\b|和|加", question, re.I)
    return (with_all if needs_all else []) or with_found or whole or sums


def _sums(question: str, figures: Sequence[Quantity]) -> list[str]:
    def says(cue: str) -> bool:
        return re.search(cue, question, re.I) is not None

    rates = [f"{_digits(f.amount)}%" for f in figures if f.kind == "share"]
    amounts = _in_one_unit([f for f in figures if f.kind != "share"], question)
    operators = [operator for operator, cue in _CUES.items() if says(cue)] or ["*"]
    if len(amounts) > 1 and says(_AVERAGE):
        return [f"({' + '.join(amounts)}) / {len(amounts)}"]
    if len(amounts) == 2 and not rates and says(r"percent|what (?:share|fraction)|百分|增长率"):
        pairs = list(permutations(amounts))
        if says(r"\bby\b|grow|grew|increas|decreas|chang|r[io]se|f[ae]ll|drop|增|降"):
            low, high = sorted(amounts, key=Decimal)
            rise, fall = (f"({high} - {low}) / {base} * 100" for base in (low, high))
            if says(r"decreas|f[ae]ll|drop|declin|降|减"):
                return [fall]
            return [rise] if says(r"grow|grew|increas|r[io]se|增|涨") else [rise, fall]
        return [
            f"{part} / {whole} * 100" for part, whole in pairs if Decimal(part) <= Decimal(whole)
        ]
    if (
        len(figures) == 2
        and "+" in operators
        and [f.kind is None for f in figures] == [False, True]
        and not says(r"\b(?:plus|add\w*|sum)\b|加")
    ):
        operators = ["*" if operator == "+" else operator for operator in operators]  # A count.
    if len({f.kind for f in figures}) == 1 and figures[0].kind and "/" not in operators:
        operators = [operator for operator in operators if operator != "*"] or ["+"]
    kinds = [figure.kind for figure in figures if figure.kind != "share"]
    if len(amounts) == _MAX_MIXED and kinds.count(None) == 1 and len(set(kinds)) == 2:
        count = amounts.pop(kinds.index(None))
        sums = list(_with_count(amounts, count, operators))
    else:
        sums = list(_combinations(amounts, operators))
    if says(r"\bhow many\b") and len(amounts) == 2 and kinds[0] == kinds[1]:
        low, high = sorted(amounts, key=Decimal)  # A count of things is seldom a small fraction.
        sums = [s for s in sums if s != f"{low} / {high}" or low == high]
    if rates:
        signs = [operator for operator in operators if operator in "+-"]
        signs = ["-"] if says(r"\boff\b|discount|reduc|折|降|减") else signs
        signs = ["*"] if says(r"(?:%|percent) of\b") or not signs else signs
        sums = [f"{_grouped(s)} {sign} {rate}" for s in sums for sign in signs for rate in rates]
    factors = [factor for cue, factor in _FACTORS.items() if says(cue)]
    if len(figures) == 1 and (unit := unit_asked_for(question, figures[0])):
        factors.append(f"* {_digits(figures[0].value / figures[0].amount)} / {_digits(unit)}")
    scaled = [f"{_grouped(s)} {factor}" for s in sums for factor in factors]
    return list(dict.fromkeys(scaled + [s for s in sums if " " in s]))


def _in_one_unit(figures: Sequence[Quantity], question: str) -> list[str]:
    """Their digits. 2 km beside 300 m becomes 2 and 0.3."""
    if len(figures) > 1 and len({f.kind for f in figures}) == 1 and all(f.amount for f in figures):
        unit = unit_asked_for(question, figures[0]) or figures[0].value / figures[0].amount
        return [_digits(figure.value / unit) for figure in figures]
    return [_digits(figure.amount) for figure in figures]


def _combinations(amounts: Sequence[str], operators: Sequence[str]) -> Iterator[str]:
    if len(amounts) == 1:
        yield amounts[0]
    if len(amounts) > _MAX_MIXED:
        yield " + ".join(amounts)
    # A passage may hold a figure that has nothing to do with the question.
    for first, second in permutations(amounts[:6], 2):
        for operator in operators:
            if operator != "-" or Decimal(first) >= Decimal(second):
                yield f"{first} {operator} {second}"
    for a, b, c in permutations(amounts[: _MAX_MIXED + 1], _MAX_MIXED):
        for one, other in product(operators, repeat=2):
            yield f"{a} {one} {b} {other} {c}"
            if one in "+-" and other in "*/":
                yield f"({a} {one} {b}) {other} {c}"


def _with_count(pair: Sequence[str], count: str, operators: Sequence[str]) -> Iterator[str]:
    """Two amounts of one kind and a bare count, which can scale them but not be added to them."""
    for first, second in permutations(pair):
        for scale in ("*", "/") if "/" in operators else ("*",):
            part = Decimal(second) * Decimal(count) if scale == "*" else Decimal(0)
            if "+" in operators:
                yield f"{second} {scale} {count} + {first}"
                yield f"({first} + {second}) {scale} {count}"
            if "-" in operators and Decimal(first) >= max(part, Decimal(second)):
                yield f"{first} - {second} {scale} {count}"
            if "-" in operators and Decimal(first) >= Decimal(second):
                yield f"({first} - {second}) {scale} {count}"
            yield f"{first} {scale} {count}"


def _grouped(expression: str) -> str:
    return f"({expression})" if " " in expression else expression


def _digits(number: Decimal) -> str:
    return f"{round(number, 9).normalize():f}" if number % 1 else str(int(number))
