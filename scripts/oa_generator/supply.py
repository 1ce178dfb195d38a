# SPDX-License-Identifier: MIT
"""Compiles each counter's equations, and finds the hardware configurations that measure it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from . import limits, rationals, rpn
from .catalog import Catalog, Counter
from .definitions import Alternative, CounterDefinition, SetDefinition
from .errors import EquationError, Place
from .hardware import Hardware
from .rationals import Value


@dataclass(frozen=True)
class Formula:
    """A compiled equation.

    `value` is the exact result, before a percentage is clamped to 0..100 and before the conversion
    to the counter's type.
    """
    place: Place = field(compare=False)
    text: str
    value: Value
    is_float: bool = False
    is_percentage: bool = False
    depth: int = 0

    def final_value(self) -> Value:
        value = rationals.clamp_percentage(self.value) if self.is_percentage else self.value
        return value if self.is_float else rationals.saturate(value)


def compile_equation(hardware: Hardware, equation: rpn.Equation,
                     references: Mapping[str, Formula]) -> Value:
    stack: list[Value] = []
    for step in equation.steps:
        if isinstance(step, rpn.Operator):
            right = stack.pop()
            stack.append(rationals.OPERATORS[step.token](stack.pop(), right))
        elif isinstance(step, rpn.Read):
            stack.append(hardware.total(step))
        elif isinstance(step, rpn.Name):
            stack.append(hardware.variable(step.symbol) or references[step.symbol].final_value())
        else:
            stack.append(rationals.literal(step))
    return stack.pop()


def referenced_symbols(hardware: Hardware, equation: rpn.Equation) -> list[str]:
    return [name for name in dict.fromkeys(equation.names) if not hardware.variable(name)]


class Supply:
    """Finds the formula that computes a counter under a metric set (a hardware configuration).

    A method's `metric_set` may be None, which means that the counter hardware is not configured.
    Only counters such as the timestamp and the pipeline statistics can then be computed.
    """

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._hardware = catalog.hardware
        self._formulas: dict[tuple[SetDefinition | None, str], Formula | None] = {}
        self._chosen: dict[Counter, Alternative | None] = {}
        self._values: dict[object, Value] = {}
        self._being_compiled: list[CounterDefinition] = []

    def formula(self, metric_set: SetDefinition | None, symbol: str) -> Formula | None:
        key = (metric_set, symbol)
        if key not in self._formulas:
            self._formulas[key] = self._find(metric_set, symbol)
        return self._formulas[key]

    def chosen(self, counter: Counter) -> Alternative | None:
        """Picks the equation to use for a counter that is defined in a <group> element.

        The XML can offer several alternative equations for such a counter. This returns the first
        that this GPU model can compute, or None if it can compute none. That equation is then used
        under every hardware configuration, so that the counter always means the same thing.
        """
        if counter not in self._chosen:
            self._chosen[counter] = next(
                (alternative for alternative in counter.definition.alternatives
                 if self._hardware.is_among(alternative.chipsets)
                 and any(self._outside_sets(metric_set, counter, alternative)
                         for metric_set in (None, *self._catalog.sets))), None)
        return self._chosen[counter]

    def _find(self, metric_set: SetDefinition | None, symbol: str) -> Formula | None:
        if metric_set and symbol in metric_set.counters:
            return self._listed(metric_set, metric_set.counters[symbol])
        counter = self._catalog.by_symbol.get(symbol)
        if counter is None or self._hardware.is_later:
            return None
        if counter.group:
            alternative = self.chosen(counter)
            return self._outside_sets(metric_set, counter, alternative) if alternative else None
        if metric_set is None:
            return None
        for home, definition in counter.listings:
            reads = definition.equation.reads
            if all(self._counts_alike(read, home, metric_set) for read in reads):
                if formula := self._compile(metric_set, definition, definition.alternatives[0]):
                    return formula
        return None

    def _listed(self, metric_set: SetDefinition, definition: CounterDefinition) -> Formula:
        symbols = referenced_symbols(self._hardware, definition.equation)
        for symbol in symbols:
            if symbol not in metric_set.counters and not (metric_set.is_extra
                                                          and symbol in self._catalog.by_symbol):
                raise definition.place.error(
                    f"equation: unknown variable or missing counter ${symbol}")
        formula = self._compile(metric_set, definition, definition.alternatives[0])
        if formula is None:
            missing = next(symbol for symbol in symbols if not self.formula(metric_set, symbol))
            raise definition.place.error(f"equation: this set cannot supply ${missing}; "
                                         "define it in the set")
        return formula

    def _outside_sets(self, metric_set: SetDefinition | None, counter: Counter,
                      alternative: Alternative) -> Formula | None:
        for read in alternative.equation.reads:
            if not self._hardware.can_read(read):
                return None
            if self._hardware.is_programmed(read) and counter.group and counter.group.kind != "raw":
                raise alternative.place.error(
                    f"equation: what '{read}' counts on {self._hardware.name} depends on the "
                    "set; put the counter in a <set>, or refer to a set's counter")
            if metric_set is None and self._hardware.needs_set(read):
                return None
        return self._compile(metric_set, counter.definition, alternative)

    def _counts_alike(self, read: rpn.Read, home: SetDefinition, other: SetDefinition) -> bool:
        """Whether the hardware counter `read` counts the same thing under two metric sets.

        `home` and `other` are those sets, each a configuration of the counter hardware. The answer
        is false for a configurable counter unless both sets are known to select the same event for
        it.
        """
        if not self._hardware.is_flexible(read):
            return not self._hardware.is_programmed(read)
        event = home.flex_event(self._hardware, read)
        return event is not None and event == other.flex_event(self._hardware, read)

    def _compile(self, metric_set: SetDefinition | None, definition: CounterDefinition,
                 alternative: Alternative) -> Formula | None:
        references = {}
        with self._visiting(definition):
            for symbol in referenced_symbols(self._hardware, alternative.equation):
                formula = self.formula(metric_set, symbol)
                if formula is None:
                    return None
                references[symbol] = formula
        with alternative.place.errors_in("equation"):
            depth = max((formula.depth + 1 for formula in references.values()), default=0)
            _check_depth(depth)
            key = (alternative.equation.text, *references.values())
            if key not in self._values:
                self._values[key] = compile_equation(self._hardware, alternative.equation,
                                                     references)
        return Formula(alternative.place, alternative.equation.text, self._values[key],
                       definition.data_type == "float", definition.units == "percent", depth)

    @contextmanager
    def _visiting(self, definition: CounterDefinition) -> Iterator[None]:
        """Tracks the counters being compiled, to detect circular or too deep references."""
        if definition in self._being_compiled:
            circle = [*self._being_compiled[self._being_compiled.index(definition):], definition]
            raise definition.place.error("equation: circular reference "
                                         + " -> ".join(f"${each.symbol}" for each in circle))
        if self._being_compiled:
            with self._being_compiled[0].place.errors_in("equation"):
                _check_depth(len(self._being_compiled))
        self._being_compiled.append(definition)
        try:
            yield
        finally:
            self._being_compiled.pop()


def _check_depth(depth: int) -> None:
    if depth > limits.REFERENCE_DEPTH:
        raise EquationError(f"references nest deeper than the limit of {limits.REFERENCE_DEPTH}")
