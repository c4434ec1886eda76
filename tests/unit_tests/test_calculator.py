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
        ("max(1,200, 950)", "1200"),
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
