# SPDX-License-Identifier: MIT
"""Works out the counters, configurations and groups to offer on each platform (GPU model)."""

from dataclasses import dataclass
from fractions import Fraction

from . import rationals, rpn
from .catalog import Catalog, Counter
from .definitions import Alternative, CounterDefinition, GroupDefinition, SetDefinition
from .errors import Place
from .hardware import Hardware
from .sources import Sources
from .supply import Formula, Supply, compile_equation, referenced_symbols


@dataclass(frozen=True)
class OfferedCounter:
    definition: CounterDefinition
    availability: Formula | None
    maximum: Formula | None
    without_set: Formula | None
    additive: bool


@dataclass(frozen=True)
class OfferedSet:
    definition: SetDefinition
    mux_availability: list[Formula | None]
    # The compiled equation of each counter that this hardware configuration can measure, keyed by
    # the counter's index in Platform.counters.
    supply: dict[int, Formula]


@dataclass(frozen=True)
class OfferedGroup:
    name: str
    kind: str
    members: list[int]


@dataclass(frozen=True)
class Platform:
    hardware: Hardware
    counters: list[OfferedCounter]
    sets: list[OfferedSet]
    groups: list[OfferedGroup]
    displaced: list[CounterDefinition]


class _Builder:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.hardware = catalog.hardware
        self.supply = Supply(catalog)
        self._availabilities: dict[Counter, Formula | None] = {}

        # Compile every equation here, to find its errors. This must come before check_meanings(),
        # which compares the XML's several definitions of one counter with each other. Otherwise an
        # equation with a mistake would be reported as differing from the counter's other
        # definitions, and the message would not name the mistake.
        for metric_set in catalog.sets:
            for symbol, definition in metric_set.counters.items():
                self.supply.formula(metric_set, symbol)
                self._condition(definition.place, definition.availability)
                self._maximum(definition)
        catalog.check_meanings()
        offered = [counter for counter in catalog.counters
                   if counter.listings or self.supply.chosen(counter)]
        self.indices = {counter: index for index, counter in enumerate(offered)}

    def platform(self) -> Platform:
        groups = [OfferedGroup(metric_set.name, "set",
                               [self.indices[self.catalog.by_definition[definition]]
                                for definition in metric_set.counters.values()])
                  for metric_set in self.catalog.sets]
        groups += [OfferedGroup(group.name, group.kind, self._members(group))
                   for group in self.catalog.groups]
        # Leave out groups without counters, because one empty group makes Mesa discard the whole
        # list of groups.
        return Platform(self.hardware, [self._counter(counter) for counter in self.indices],
                        [self._set(metric_set) for metric_set in self.catalog.sets],
                        [group for group in groups if group.members], self.catalog.displaced)

    def _members(self, group: GroupDefinition) -> list[int]:
        members = []
        for element in group.members:
            counter = self.catalog.by_symbol.get(element.text("symbol_name"))
            if counter is None or counter not in self.indices:
                raise element.place.error(f"{self.hardware.name} has no counter "
                                          + element.text("symbol_name"))
            members.append(self.indices[counter])
        return members + [index for counter, index in self.indices.items()
                          if counter.group is group]

    def _set(self, metric_set: SetDefinition) -> OfferedSet:
        candidates = ([self.catalog.by_definition[each] for each in metric_set.counters.values()]
                      if self.hardware.is_later else list(self.indices))
        supply = {self.indices[counter]: formula for counter in candidates
                  if (formula := self.supply.formula(metric_set, counter.definition.symbol))}
        return OfferedSet(metric_set, [self._condition(mux.place, mux.availability)
                                       for mux in metric_set.mux_configs], supply)

    def _counter(self, counter: Counter) -> OfferedCounter:
        definition = counter.definition
        without_set = self.supply.formula(None, definition.symbol)
        additive = definition.additive
        if additive is None:
            sets = [home for home, _ in counter.listings] or self.catalog.sets
            formula = without_set or next(
                filter(None, (self.supply.formula(each, definition.symbol) for each in sets)))
            additive = formula.value.degree == 1 and not formula.is_percentage
        return OfferedCounter(definition, self._availability(counter), self._maximum(definition),
                              without_set, additive)

    def _condition(self, place: Place, equation: rpn.Equation | None) -> Formula | None:
        if equation is None:
            return None
        for operand in (*(f"'{read}'" for read in equation.reads),
                        *(f"${name}" for name in referenced_symbols(self.hardware, equation))):
            raise place.error(f"availability: {operand} is not a device variable")
        with place.errors_in("availability"):
            return Formula(place, equation.text,
                           rationals.is_nonzero(compile_equation(self.hardware, equation, {})))

    def _availability(self, counter: Counter) -> Formula | None:
        """Returns the condition under which a device has the counter, or None if it always has.

        Such a condition tests the chip, for example which groups of shader cores it has. A counter
        in a <group> element without a condition of its own inherits the conditions of all the
        counters that its equation refers to.
        """
        if counter in self._availabilities:
            return self._availabilities[counter]
        definition = counter.definition
        result = self._condition(definition.place, definition.availability)
        if result is None and counter.group and (alternative := self.supply.chosen(counter)):
            inherited = [self._availability(self.catalog.by_symbol[symbol])
                         for symbol in referenced_symbols(self.hardware, alternative.equation)]
            texts = {condition.text: None for condition in inherited if condition}
            if texts:
                with definition.place.errors_in("availability, inherited from its references"):
                    joined = rpn.parse(" ".join(texts) + " &&" * (len(texts) - 1))
                result = self._condition(definition.place, joined)
        self._availabilities[counter] = result
        return result

    def _maximum(self, definition: CounterDefinition) -> Formula | None:
        equation = definition.maximum
        symbols = referenced_symbols(self.hardware, equation) if equation else []
        for symbol in symbols:
            if symbol not in self.catalog.by_symbol:
                raise definition.place.error(
                    f"max_equation: unknown variable or missing counter ${symbol}")
        is_float = definition.data_type == "float"
        if definition.units == "percent":
            return Formula(definition.place, "100", rationals.literal(Fraction(100)), is_float)
        if equation is None or symbols or equation.reads:
            return None
        with definition.place.errors_in("max_equation"):
            return Formula(definition.place, equation.text,
                           compile_equation(self.hardware, equation, {}), is_float)

    def offers(self, definition: CounterDefinition) -> bool:
        return self.catalog.by_definition.get(definition) in self.indices

    def lacks(self, alternative: Alternative) -> list[str]:
        """Returns the equation's operands that this GPU model lacks, however it is configured."""
        equation = alternative.equation
        return ([f"'{read}'" for read in equation.reads if not self.hardware.can_read(read)]
                + [f"${symbol}" for symbol in referenced_symbols(self.hardware, equation)
                   if self.catalog.by_symbol.get(symbol) not in self.indices])


def _check_derived(definition: CounterDefinition, builders: list[_Builder]) -> None:
    """Raises an error if a counter that is computed from others is left out by mistake.

    The generator silently leaves a counter out on a GPU model that cannot measure it. A misspelt
    operand in the counter's equation would have the same effect, and go unnoticed. So these three
    cases are errors: an operand exists on no GPU model; no model can measure the counter; or the
    counter's chipset attribute names a model that cannot measure it.
    """
    meant = [each for each in builders if each.hardware.is_among(definition.chipsets)
             and definition not in each.catalog.displaced]
    for alternative in definition.alternatives:
        lacking = [each.lacks(alternative) for each in meant
                   if each.hardware.is_among(alternative.chipsets)]
        for operand in lacking[0] if lacking else ():
            if all(operand in operands for operands in lacking):
                where = " on " + ", ".join(alternative.chipsets or definition.chipsets
                                           or ("any platform",))
                raise alternative.place.error(
                    f"equation: unknown variable or missing counter {operand}{where}")
    without = [each.hardware.name for each in meant if not each.offers(definition)]
    if without and (definition.chipsets or len(without) == len(meant)):
        raise definition.place.error("no single set supplies all inputs of any of its equations "
                                     f"on {', '.join(without)}")


def build_platforms(sources: Sources) -> list[Platform]:
    builders = [_Builder(Catalog(hardware, sources.sets(name), sources.groups))
                for name, hardware in sources.hardware.items()
                if sources.sets(name) or not hardware.has_oa_unit]

    # Find the GPU models for which the generator was not given Intel's XML file. The equations of
    # the project's own counters refer to Intel's counters, so a missing file would make them look
    # faulty. They are therefore checked only if no file is missing. A user's counters (is_extra)
    # are always checked.
    not_read = [hardware for name, hardware in sources.hardware.items()
                if hardware.has_oa_unit and all(each.is_extra for each in sources.sets(name))]
    ours = [builder for builder in builders if not builder.hardware.is_later]
    for group in sources.groups:
        if group.is_extra or not not_read:
            for definition in group.counters:
                _check_derived(definition, ours)
    sources.corrections.check_used(not_read)
    return [builder.platform() for builder in builders]
