from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_core.tools import ToolException

from agent.tools.calculator import calculate


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("0.1 + 0.2", "0.3"),
        ("1,200 × 15%", "180"),
        ("15% of $80", "12"),
        ("200 + 15%", "230"),
        ("100 * (1 + 5%)^2", "110.25"),
        ("2^10 =", "1024"),
        ("10 % 3", "1"),
        ("1/3*3", "1"),
        ("（３＋４）÷２", "3.5"),
        ("27^(1/3)", "3"),
        ("round(2.675, 2)", "2.68"),
        ("2 * 10⁶", "2000000"),
        ("5⁻¹ + 3²", "9.2"),
        ("10 mod -3", "-2"),
        ("200 + 15% - 3", "227"),
        ("$5 + $3", "8"),
        ("3 million / (2 thousand)", "1500"),
        ("2027-01-02 + 45", "2027-02-16 (Tuesday)"),
        ("2027-01-31 + 1 month - 2 weeks", "2027-02-14 (Sunday)"),
        ("2027-03-01 - 2027-01-02", "58 days"),
        ("2027-01-02 + 60 days > 2027-03-01", "true"),
        ("13:50 + 95 minutes", "15:25"),
        ("2027-01-02 23:00 + 2 hours", "2027-01-03 01:00 (Sunday)"),
        ("12345678901234567890.12 + 0.01", "12345678901234567890.13"),
        ("7.3 billion > 5 billion", "true"),
        ("36.4亿 ≥ 50亿", "false"),
        ("1 < 2 < 2", "false"),
    ],
)
def test_takes_what_models_write(expression, result):
    assert calculate(expression) == result


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("9**9**9", "1000 digits"),
        ("1e999999999", "1000 digits"),
        ("0.5^(9^99)", "1000 digits"),
        ("1/0", "division by zero"),
        ("sqrt(-1)", "not a real number"),
        ("max(1,200)", "ambiguous"),
        ("0,125 * 8", "cannot calculate"),
        ("sum(100,200, 300)", "ambiguous"),
        ("max(abs(1), 1,200, 950)", "ambiguous"),
        ("20% (150)", "20% [*]"),
        ("15% 80", "15% [*]"),
        ("1/2 million", "bracket it"),
        ("1 million 200 thousand", "cannot calculate"),
        ("3万5千", "cannot calculate"),
        ("6/2(1+2)", "bracket it"),
        ("10 % -3", "mod"),
        ("$5 + €3", "cannot be mixed"),
        ("5€50", "cannot calculate"),
        ("€1.200 * 2", "ambiguous"),
        ("1½ + 1", "plain digits"),
        ("10₂", "plain digits"),
        ("5 # + 3", "ambiguous"),
        ("1/2/2027 + 3", "YYYY-MM-DD"),
        ("2027-02-30 + 1", "YYYY-MM-DD"),
        ("2027-01 + 1", "YYYY-MM-DD"),
        ("(2027-01-02 + 1) * 2", "YYYY-MM-DD"),
        ("13:50 + 95", "minutes"),
        ("3,5 + 1", "cannot calculate"),
        ("open('x').read()", "cannot calculate"),
        ("(" * 900 + "1" + ")" * 900, "cannot calculate"),
        ("1+" * 2000, "longer than"),
    ],
)
def test_refuses_with_the_cause(expression, cause):
    with pytest.raises(ToolException, match=cause):
        calculate(expression)


money = st.decimals(-(10**9), 10**9, places=2)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(money, money, money)
def test_is_exact(a, b, c):
    result = calculate(f"({a:,f}) × ({b:,f}) - ({c:,f})")
    assert Fraction(result) == Fraction(a) * Fraction(b) - Fraction(c)


RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
WIDE = str.maketrans("0123456789", "０１２３４５６７８９")
whole = st.integers(0, 10**7)
# Each is a way to write a number, with the value that it is meant to have.
operands = st.one_of(
    whole.map(lambda n: (f"{n:,}", Fraction(n))),
    whole.map(lambda n: (str(n).translate(WIDE), Fraction(n))),
    whole.map(lambda n: (f"${n // 100}.{n % 100:02}", Fraction(n, 100))),
    whole.map(lambda n: (f"{n} million", Fraction(n * 10**6))),
    whole.map(lambda n: (f"{n}万", Fraction(n * 10**4))),
    st.integers(0, 12).map(lambda n: (f"7{str(n).translate(RAISED)}", Fraction(7**n))),
    st.tuples(whole, whole).map(lambda p: (f"({p[0]}% of {p[1]})", Fraction(p[0] * p[1], 100))),
)
SIGNS = {"+": Fraction.__add__, "−": Fraction.__sub__, "×": Fraction.__mul__}


def joined(parts):
    (left, a), sign, (right, b), space = parts
    return f"({left}{space}{sign}{space}{right})", SIGNS[sign](a, b)


expressions = st.recursive(
    operands,
    lambda inner: st.tuples(
        inner, st.sampled_from(sorted(SIGNS)), inner, st.sampled_from(["", " "])
    ).map(joined),
    max_leaves=5,
)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(expressions)
def test_what_is_written_has_the_value_that_it_was_built_from(expression):
    written, meant = expression
    assert abs(Fraction(calculate(written)) - meant) <= abs(meant) / 10**19


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.dates(date(1900, 1, 1), date(2200, 1, 1)), st.integers(0, 9999))
def test_dates_agree_with_their_ordinals(day, count):
    later = date.fromordinal(day.toordinal() + count)
    assert calculate(f"{day} + {count} days").startswith(str(later))
    assert calculate(f"{later} - {day}") == f"{count} days"
