# SPDX-License-Identifier: MIT
"""Expression trees over non-negative integers, in which each node knows its largest value.

Those bounds hold for any 64-bit counter values, so a C type that is chosen from them cannot
overflow. Equal expressions are the same Python object, so the generated code computes a repeated
subexpression only once.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from . import limits
from .errors import EquationError

UINT64_MAX = (1 << 64) - 1


@dataclass(frozen=True, eq=False)
class Node:
    operation: str  # "constant", "input" or a key of _RULES
    highest: int
    operands: tuple["Node", ...] = ()
    c_input: str = ""
    # register_mask and input_mask say which hardware counters the expression reads. Bit i of
    # register_mask is set if it reads the counter register registers[i] in the C struct oa_totals.
    # input_mask has a flag of the C enum oa_input for each group of hardware counters that it
    # reads.
    register_mask: int = 0
    input_mask: int = 0

    @property
    def is_constant(self) -> bool:
        return self.operation == "constant"


def _all_ones(a: int, b: int) -> int:
    return (1 << max(a, b).bit_length()) - 1


# Each operation has two functions. The first computes its result. The second computes an upper
# bound on the result from upper bounds on the operands.
_RULES: dict[str, tuple[Callable[[int, int], int], Callable[[int, int], int]]] = {
    "add": (lambda a, b: a + b, lambda a, b: a + b),
    "subtract": (lambda a, b: max(a - b, 0), lambda a, b: a),
    "multiply": (lambda a, b: a * b, lambda a, b: a * b),
    "divide": (lambda a, b: a // b if b else 0, lambda a, b: a if b else 0),
    "min": (min, min),
    "max": (max, max),
    "provided": (lambda a, b: a if b else 0, lambda a, b: a if b else 0),
    "and": (lambda a, b: a & b, min),
    "or": (lambda a, b: a | b, _all_ones),
}


@cache
def constant(value: int) -> Node:
    return Node("constant", value)


@cache
def c_input(expression: str, bits: int = 64, register_mask: int = 0, input_mask: int = 0) -> Node:
    return Node("input", (1 << bits) - 1, (), expression, register_mask, input_mask)


ZERO = constant(0)
ONE = constant(1)


@cache
def _combine(operation: str, a: Node, b: Node) -> Node:
    evaluate, bound = _RULES[operation]
    if a.is_constant and b.is_constant and not evaluate(a.highest, b.highest) >> 64:
        return constant(evaluate(a.highest, b.highest))
    highest = bound(a.highest, b.highest)
    if operation == "divide" and b.is_constant:
        highest = evaluate(a.highest, b.highest)
    if highest.bit_length() > limits.INTERMEDIATE_BITS:
        raise EquationError("an intermediate value can exceed the limit of "
                            f"{limits.INTERMEDIATE_BITS} bits; simplify the equation")
    if highest == 0:
        return ZERO
    return Node(operation, highest, (a, b), "", a.register_mask | b.register_mask,
                a.input_mask | b.input_mask)


def add(a: Node, b: Node) -> Node:
    return b if a is ZERO else a if b is ZERO else _combine("add", a, b)


def subtract(a: Node, b: Node) -> Node:
    """Returns a - b, or 0 if b is larger than a."""
    return a if b is ZERO else ZERO if a is b else _combine("subtract", a, b)


def multiply(a: Node, b: Node) -> Node:
    return b if a is ONE else a if b is ONE else _combine("multiply", a, b)


def divide(a: Node, b: Node) -> Node:
    """Returns a / b rounded down, or 0 if b is 0."""
    return a if b is ONE else _combine("divide", a, b)


def minimum(a: Node, b: Node) -> Node:
    if a is b or (b.is_constant and a.highest <= b.highest):
        return a
    return b if a.is_constant and b.highest <= a.highest else _combine("min", a, b)


def maximum(a: Node, b: Node) -> Node:
    return b if a is ZERO or a is b else a if b is ZERO else _combine("max", a, b)


def provided(a: Node, condition: Node) -> Node:
    """Returns an expression that equals `a` when the condition is not 0, and 0 otherwise."""
    if condition.is_constant:
        return a if condition.highest else ZERO
    return _combine("provided", a, condition)


def bitwise(operation: str, a: Node, b: Node) -> Node:
    if max(a.highest, b.highest) >> 128:
        raise EquationError(f"an operand of {operation.upper()} can exceed the limit of 128 bits")
    return _combine(operation, a, b)


def in_order(*results: Node) -> list[Node]:
    """Returns all operations that the results depend on, ordered so that operands come first."""
    done: dict[Node, None] = {}
    pending = list(reversed(results))
    while pending:
        node = pending[-1]
        missing = [operand for operand in node.operands if operand.operands and operand not in done]
        if missing:
            pending.append(missing[0])
        elif pending.pop().operands:
            done[node] = None
        if max(len(done), len(pending) - len(results)) > limits.EQUATION_STEPS:
            raise EquationError("with its references it takes more than the limit of "
                                f"{limits.EQUATION_STEPS} steps; simplify the equation")
    return list(done)
