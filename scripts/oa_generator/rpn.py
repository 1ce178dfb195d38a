# SPDX-License-Identifier: MIT
"""Parses the XML's equations, which are in reverse Polish notation (RPN).

It checks that every token is valid, and that an equation leaves exactly one value on the stack.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from . import limits
from .errors import EquationError, quote
from .rationals import OPERATORS
from .xml_tree import parse_integer

BANKS = ("A", "B", "C", "PEC", "GPU_TIME", "GPU_CLOCK", "PERFCNT",
         "REGISTER", "WALL_TIME", "SPANS", "STATUS")


@dataclass(frozen=True)
class Read:
    bank: str
    index: int

    def __str__(self) -> str:
        return f"{self.bank} {hex(self.index) if self.bank == 'REGISTER' else self.index} READ"


@dataclass(frozen=True)
class Name:
    """An operand written as $symbol: a property of the GPU, or another counter."""
    symbol: str


@dataclass(frozen=True)
class Operator:
    token: str


Step = Fraction | Read | Name | Operator


@dataclass(frozen=True)
class Equation:
    text: str
    steps: tuple[Step, ...]
    reads: tuple[Read, ...]
    names: tuple[str, ...]


def _literal(token: str) -> Fraction | None:
    if token in ("true", "false"):
        return Fraction(token == "true")
    is_decimal = re.fullmatch(r"[0-9]{1,32}\.[0-9]{1,32}", token)
    value = Fraction(token) if is_decimal else parse_integer(token)
    if value is not None and max(value.numerator, value.denominator) >> 64:
        raise EquationError(f"{token} does not fit in 64 bits")
    return None if value is None else Fraction(value)


@cache
def parse(text: str) -> Equation:
    words = text.split()
    if len(words) > limits.EQUATION_TOKENS:
        raise EquationError(f"longer than the limit of {limits.EQUATION_TOKENS} tokens")

    steps: list[Step] = []
    depth = 0
    tokens = iter(words)
    for token in tokens:
        if token in OPERATORS:
            if depth < 2:
                raise EquationError(f"stack underflow: {token} needs two operands and has {depth}")
            steps.append(Operator(token))
            depth -= 1
            continue
        if token in BANKS:
            index = parse_integer(next(tokens, ""))
            if index is None or next(tokens, "") != "READ":
                raise EquationError(f"{token} must be followed by an index and READ")
            steps.append(Read(token, index))
        elif token == "READ":
            raise EquationError("READ must follow a bank and an index, as in 'A 5 READ'")
        elif token.startswith("$"):
            steps.append(Name(token[1:]))
        elif (value := _literal(token)) is not None:
            steps.append(value)
        else:
            raise EquationError(f"unknown token {quote(token)}")
        depth += 1
    if depth != 1:
        raise EquationError(f"leaves {depth} values on the stack instead of one")

    return Equation(" ".join(words), tuple(steps),
                    tuple(step for step in steps if isinstance(step, Read)),
                    tuple(step.symbol for step in steps if isinstance(step, Name)))
