# SPDX-License-Identifier: MIT
"""Implements the operators of the XML's equations on exact fractions.

Each fraction is made of expressions on non-negative integers (integers.py). Floating point is used
only for a result's final division, so no precision is lost to cancellation or to repeated rounding.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from . import integers as n
from .errors import EquationError
from .integers import ONE, ZERO, Node


@dataclass(frozen=True)
class Value:
    """The fraction (plus - minus) / divisor, which is defined as 0 if the divisor is 0.

    All three parts are non-negative; having both `plus` and `minus` allows negative values.
    """
    plus: Node
    minus: Node = ZERO
    divisor: Node = ONE
    # How the value scales with the amount of work measured: doubling every hardware counter
    # multiplies the value by 2 ** degree. So a count has degree 1, and a ratio has degree 0. The
    # degree is None if the value follows no such rule. Unless a counter's XML says otherwise, its
    # values from two measurements may be added together only if its degree is 1.
    degree: int | None = 0

    @property
    def above_zero(self) -> Node:
        return n.subtract(self.plus, self.minus)

    @property
    def below_zero(self) -> Node:
        return n.subtract(self.minus, self.plus)


def literal(number: Fraction) -> Value:
    return Value(n.constant(number.numerator), ZERO, n.constant(number.denominator))


def truncate(a: Value) -> Value:
    return Value(n.divide(a.above_zero, a.divisor), degree=a.degree)


def clamp_percentage(a: Value) -> Value:
    limit = n.multiply(a.divisor, n.constant(100))
    return Value(n.minimum(a.above_zero, limit), ZERO, a.divisor, a.degree)


def saturate(a: Value) -> Value:
    return Value(n.minimum(truncate(a).plus, n.constant(n.UINT64_MAX)), degree=a.degree)


def _over_one_divisor(a: Value, b: Value) -> tuple[Value, Value]:
    degree = a.degree if a.degree == b.degree else None
    if a.divisor is b.divisor:
        return replace(a, degree=degree), replace(b, degree=degree)

    # The common divisor is the product of the two divisors. A fraction with a zero divisor counts
    # as 0, so if either divisor were 0, both results would count as 0, and one of them wrongly.
    # Avoid that by using 1 in place of a zero divisor. expand() then sets that fraction's numerator
    # to 0, so that it keeps its value.
    a_divisor, b_divisor = n.maximum(a.divisor, ONE), n.maximum(b.divisor, ONE)

    def expand(value: Value, factor: Node) -> Value:
        return Value(n.multiply(n.provided(value.plus, value.divisor), factor),
                     n.multiply(n.provided(value.minus, value.divisor), factor),
                     n.multiply(a_divisor, b_divisor), degree)

    return expand(a, b_divisor), expand(b, a_divisor)


def _add(a: Value, b: Value) -> Value:
    a, b = _over_one_divisor(a, b)
    return replace(a, plus=n.add(a.plus, b.plus), minus=n.add(a.minus, b.minus))


def _subtract(a: Value, b: Value) -> Value:
    return _add(a, replace(b, plus=b.minus, minus=b.plus))


def _multiply(a: Value, b: Value) -> Value:
    return Value(n.add(n.multiply(a.plus, b.plus), n.multiply(a.minus, b.minus)),
                 n.add(n.multiply(a.plus, b.minus), n.multiply(a.minus, b.plus)),
                 n.multiply(a.divisor, b.divisor),
                 None if a.degree is None or b.degree is None else a.degree + b.degree)


def _divide(a: Value, b: Value) -> Value:
    degree = None if b.degree is None else -b.degree
    if b.minus is ZERO:
        return _multiply(a, Value(b.divisor, ZERO, b.plus, degree))
    return _multiply(a, Value(n.provided(b.divisor, b.above_zero),
                              n.provided(b.divisor, b.below_zero),
                              n.add(b.above_zero, b.below_zero), degree))


def _extreme(pick: Callable[[Node, Node], Node], a: Value, b: Value) -> Value:
    a, b = _over_one_divisor(a, b)
    return replace(a, plus=pick(n.add(a.plus, b.minus), n.add(b.plus, a.minus)),
                   minus=n.add(a.minus, b.minus))


def _greater(a: Value, b: Value) -> Value:
    difference = _subtract(a, b)
    return Value(n.minimum(n.provided(difference.above_zero, difference.divisor), ONE))


def _differ(a: Value, b: Value) -> Value:
    return Value(n.maximum(_greater(a, b).plus, _greater(b, a).plus))


def _not(truth: Value) -> Value:
    return Value(n.subtract(ONE, truth.plus))


def is_nonzero(a: Value) -> Value:
    return _differ(a, Value(ZERO))


def both(a: Value, b: Value) -> Value:
    return Value(n.minimum(is_nonzero(a).plus, is_nonzero(b).plus))


def _bitwise(operation: str, a: Value, b: Value) -> Value:
    return Value(n.bitwise(operation, truncate(a).plus, truncate(b).plus), degree=None)


def _power_of_two(a: Value) -> Value:
    exponent = truncate(a).plus
    if not exponent.is_constant or exponent.highest > 63:
        raise EquationError("a shift must be by a constant from 0 to 63")
    return Value(n.constant(1 << exponent.highest))


OPERATORS: dict[str, Callable[[Value, Value], Value]] = {
    "FADD": _add,
    "FSUB": _subtract,
    "FMUL": _multiply,
    "FDIV": _divide,
    "FMIN": lambda a, b: _extreme(n.minimum, a, b),
    "FMAX": lambda a, b: _extreme(n.maximum, a, b),
    "UADD": lambda a, b: truncate(_add(a, b)),
    "USUB": lambda a, b: truncate(_subtract(a, b)),
    "UMUL": lambda a, b: truncate(_multiply(a, b)),
    "UDIV": lambda a, b: truncate(_divide(truncate(a), truncate(b))),
    "UMIN": lambda a, b: truncate(_extreme(n.minimum, a, b)),
    "UMAX": lambda a, b: truncate(_extreme(n.maximum, a, b)),
    "UGT": _greater,
    "ULT": lambda a, b: _greater(b, a),
    "UGTE": lambda a, b: _not(_greater(b, a)),
    "ULTE": lambda a, b: _not(_greater(a, b)),
    "==": lambda a, b: _not(_differ(a, b)),
    "&&": both,
    "AND": lambda a, b: _bitwise("and", a, b),
    "OR": lambda a, b: _bitwise("or", a, b),
    "<<": lambda a, b: _multiply(truncate(a), _power_of_two(b)),
    ">>": lambda a, b: truncate(_divide(truncate(a), _power_of_two(b))),
}
