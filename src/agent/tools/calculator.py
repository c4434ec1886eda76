"""The `calculator` tool: exact arithmetic over a syntax tree, never `eval`."""

import ast
import math
import operator
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal, DecimalException
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, Any

from langchain_core.tools import ToolException, tool

from agent.prompts import tools as say
from agent.tools.date_sums import date_sum
from agent.tools.notation import as_python, normalised

MAX_CHARS = 2000
MAX_DIGITS = 1000
_MAX_BITS = int(MAX_DIGITS * math.log2(10))
_TOO_LARGE = f"a number would have more than {MAX_DIGITS} digits"
_SHOWN_DIGITS = 20
_WORKING = Context(prec=50)
_EXACT = Context(prec=_MAX_BITS + MAX_DIGITS, rounding=ROUND_HALF_UP)


@tool(description=say.CALCULATOR)
def calculator(query: Annotated[str, say.EXPRESSION]) -> str:
    return f"{query.strip().rstrip('=? ')} = {calculate(query)}"


def calculate(expression: str) -> str:
    if len(expression) > MAX_CHARS:
        raise ToolException(f"the expression is longer than {MAX_CHARS} characters")
    if (dated := date_sum(written := normalised(expression))) is not None:
        return dated
    source = as_python(written)
    try:
        tree = ast.parse(source, mode="eval").body
        if isinstance(tree, ast.Compare):
            values = [_value(side, source) for side in (tree.left, *tree.comparators)]
            tests = zip(tree.ops, pairwise(values), strict=True)
            return str(all(_COMPARISONS[type(op)](*pair) for op, pair in tests)).lower()
        return _show(_value(tree, source))
    except ZeroDivisionError:
        raise ToolException("division by zero") from None
    except DecimalException, OverflowError:
        raise ToolException("the result is not a real number of a usable size") from None
    except SyntaxError, KeyError, TypeError, ValueError, RecursionError, MemoryError:
        raise ToolException(
            f"cannot calculate {expression!r}: use only numbers, + - * / ^ %, brackets, "
            f"comparisons and {', '.join(_FUNCTIONS)}, with a point for decimals"
        ) from None


def _value(node: ast.expr, source: str) -> Fraction:
    match node:
        case ast.Constant(value=int() | float()):
            # From the digits as written: the parsed float has already lost some.
            literal = Decimal(source.encode()[node.col_offset : node.end_col_offset].decode())
            if abs(literal.adjusted()) > MAX_DIGITS:
                raise ToolException(_TOO_LARGE)
            result = Fraction(literal)
        case ast.Name(id=name):
            result = _CONSTANTS[name]
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            result = _value(operand, source) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right) if _is_rate_of(left, right):
            # As on a desk calculator, 200 + 15% is 230.
            result = _value(left, source) * _OPERATORS[type(op)](1, _value(right, source))
        case ast.BinOp(left, op, right):
            result = Fraction(_OPERATORS[type(op)](_value(left, source), _value(right, source)))
        case ast.Call(func=ast.Name(id=name), args=args, keywords=[]):
            result = Fraction(_FUNCTIONS[name](*(_value(arg, source) for arg in args)))
        case _:
            raise SyntaxError
    if _bits(result) > _MAX_BITS:
        raise ToolException(_TOO_LARGE)
    return result


def _is_rate_of(amount: ast.expr, rate: ast.expr) -> bool:
    def is_percentage(node: ast.expr) -> bool:
        match node:
            case ast.BinOp(left, ast.Add() | ast.Sub(), _):
                return is_percentage(left)
            case ast.Call(func=ast.Name(id="percent")) | ast.Constant(value=1):
                return True
        return False

    # Beside 1, a percentage is a plain fraction: (1 + 5% + 2%) is 1.07.
    return isinstance(rate, ast.Call) and is_percentage(rate) and not is_percentage(amount)


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def _decimal(number: Fraction, context: Context = _WORKING) -> Decimal:
    return context.divide(number.numerator, number.denominator)


def _power(base: Fraction, exponent: Fraction) -> Fraction | Decimal:
    if exponent.denominator == 1 and _bits(base) * abs(exponent) <= _MAX_BITS:
        return base**exponent.numerator
    if base and abs(_decimal(abs(base)).log10() * _decimal(exponent)) > MAX_DIGITS:
        raise ToolException(_TOO_LARGE)
    if exponent.denominator == base.denominator == 1:
        return base**exponent.numerator
    return _rounded(_WORKING.power(_decimal(base), _decimal(exponent)))


def _rounded(approximation: Decimal) -> Decimal:
    # Dropping the last digits makes 27^(1/3) come to 3.
    return Context(prec=40).plus(approximation)


def _round(number: Fraction, places: Fraction = Fraction(0)) -> Decimal:
    if places.denominator != 1 or abs(places) > 100:
        raise ValueError
    return _EXACT.quantize(_decimal(number, _EXACT), Decimal(1).scaleb(-int(places)))


def _show(number: Fraction) -> str:
    exact = _decimal(number, _EXACT).normalize(_EXACT)
    if number.denominator == 1 or len(exact.as_tuple().digits) <= 36:
        return f"{exact:f}"
    digits = Context(prec=max(_SHOWN_DIGITS, exact.adjusted() + 3))
    return f"{digits.plus(exact):f}"


_CONSTANTS = {
    "pi": Fraction("3.14159265358979323846264338327950288419717"),
    "e": Fraction(_WORKING.exp(1)),
}
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
}
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "ceil": math.ceil,
    "floor": math.floor,
    "ln": lambda number: _rounded(_WORKING.ln(_decimal(number))),
    "log10": lambda number: _rounded(_WORKING.log10(_decimal(number))),
    "max": max,
    "mean": lambda *numbers: sum(numbers) / len(numbers),
    "min": min,
    "percent": lambda number: number / 100,
    "pow": _power,
    "round": _round,
    "sqrt": lambda number: _power(number, Fraction(1, 2)),
    "sum": lambda *numbers: sum(numbers),
}
