# SPDX-License-Identifier: MIT
"""Writes a compiled equation as the body of a C function.

Each intermediate value gets the narrowest of three types (64, 128 or 1024 bits) that can hold its
largest possible value.
"""

import operator
from functools import reduce

from . import integers, rationals
from .integers import Node
from .supply import Formula

_WIDE = 1024
_TYPES = {64: "uint64_t", 128: "oa_uint128"}
_INFIX = {"add": "+", "multiply": "*", "and": "&", "or": "|"}


def _width(*nodes: Node) -> int:
    bits = max(node.highest for node in nodes).bit_length()
    return 64 if bits <= 64 else 128 if bits <= 128 else _WIDE


class _Body:
    def __init__(self, *results: Node) -> None:
        self.lines: list[str] = []
        self._names: dict[Node, str] = {}
        self._wide_names: dict[Node, str] = {}
        for node in integers.in_order(*results):
            if _width(node, *node.operands) == _WIDE:
                self._add_wide(node)
            else:
                self._declare(node, self._expression(node), _width(node, *node.operands))

    def narrow(self, node: Node) -> str:
        if node.is_constant:
            return f"UINT64_C({node.highest})"
        if node.operands and node not in self._names:
            self._declare(node, f"oa_wide_low({self._wide_names[node]})", 128)
        return node.c_input or self._names[node]

    def in_128_bits(self, node: Node) -> str:
        """Returns a C expression of type oa_uint128 for `node`, an intermediate value.

        A 64-bit value is wrapped in oa_widen(). On a 32-bit machine oa_uint128 is a struct, so C
        would not convert an integer to it implicitly.
        """
        return f"oa_widen({self.narrow(node)})" if _width(node) == 64 else self.narrow(node)

    def wide(self, node: Node) -> str:
        if node not in self._wide_names:
            narrow = self.in_128_bits(node)
            self.lines.append(f"oa_wide_set({self._declare_wide(node)}, {narrow});")
        return self._wide_names[node]

    def _declare(self, node: Node, expression: str, expression_width: int) -> None:
        if _width(node) < expression_width:
            expression = f"oa_low({expression})"
        self._names[node] = name = f"x{len(self._names)}"
        self.lines.append(f"const {_TYPES[_width(node)]} {name} = {expression};")

    def _declare_wide(self, node: Node) -> str:
        name = f"w{len(self._wide_names)}"
        self.lines.append(f"struct oa_wide {name};")
        self._wide_names[node] = f"&{name}"
        return f"&{name}"

    def _expression(self, node: Node) -> str:
        if _width(node, *node.operands) == 128:
            return f"oa_{node.operation}128({', '.join(map(self.in_128_bits, node.operands))})"
        a, b = map(self.narrow, node.operands)
        if node.operation in _INFIX:
            return f"{a} {_INFIX[node.operation]} {b}"
        if node.operation == "divide" and node.operands[1].is_constant:
            return f"{a} / {b}"
        return f"oa_{node.operation}64({a}, {b})"

    def _add_wide(self, node: Node) -> None:
        a, b = map(self.wide, node.operands)
        result = self._declare_wide(node)
        self.lines.append(f"oa_wide_{node.operation}({result}, {a}, {b});")

    def call(self, function: str, *arguments: Node) -> str:
        if _width(*arguments) == _WIDE:
            return f"oa_wide_{function}({', '.join(map(self.wide, arguments))})"
        convert = self.narrow if function == "exact" else self.in_128_bits
        return f"oa_{function}({', '.join(map(convert, arguments))})"


def _last_step(formula: Formula) -> tuple[str, tuple[Node, ...]]:
    """Chooses the function in oa_exact.h that converts formula.value to the counter's type.

    Returns the function's name without "oa_", and its arguments.
    """
    value = formula.value
    if not formula.is_float:
        whole = rationals.truncate(rationals.clamp_percentage(value) if formula.is_percentage
                                   else value).plus
        return "exact" if _width(whole) == 64 else "saturated", (whole,)
    if formula.is_percentage:
        return "percentage", (value.above_zero, value.divisor)
    if value.minus is integers.ZERO:
        return "ratio", (value.plus, value.divisor)
    return "signed_ratio", (value.plus, value.minus, value.divisor)


def function_body(formula: Formula) -> tuple[str, int, int]:
    """Returns the C statements that compute a counter's value, and two masks of their inputs.

    The masks tell the driver which hardware counters it must collect to compute the value. In the
    first mask, bit i is set if the statements read the counter register t->registers[i], where `t`
    is the struct oa_totals with the measured counts. The second mask has a flag of the C enum
    oa_input for each group of hardware counters that they read.
    """
    with formula.place.errors_in("equation"):
        function, arguments = _last_step(formula)
        body = _Body(*arguments)
    result = body.call(function, *arguments)
    return ("".join(f"   {line}\n" for line in (*body.lines, f"return {result};")),
            reduce(operator.or_, (node.register_mask for node in arguments)),
            reduce(operator.or_, (node.input_mask for node in arguments)))
