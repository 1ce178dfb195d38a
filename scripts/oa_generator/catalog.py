# SPDX-License-Identifier: MIT
"""Merges the counter definitions of one platform (GPU model) into a list without duplicates.

Intel's XML defines a counter again in each metric set (hardware configuration) that has it. Here
those definitions become one counter. It is an error if a counter's identifier, its "symbol", means
different things in different sets.
"""

import re
from dataclasses import dataclass, field

from . import limits, rpn
from .definitions import Alternative, CounterDefinition, GroupDefinition, SetDefinition
from .errors import Place, quote
from .hardware import Hardware

# Mesa's on-screen overlay shows the counters that the user names in the variable GALLIUM_HUD. It
# handles these names itself without asking the driver, so a counter whose identifier is one of them
# could never be shown. Such an identifier is an error.
_HUD_NAMES = re.compile(r"fps|frametime|cpu|cpu[0-9].*|stdout|csv|simple|help")

# A user can define counters in an XML file of their own. If one has the same name as a counter of
# Intel's, that is normally an error. On these GPU families (from Gen9, where only the iris driver
# runs), the user's counter is instead left out with a warning, so that a file written for older
# GPUs still builds. The clash remains an error if the counter's chipset attribute explicitly asks
# for such a GPU.
_FAMILIES_OF_IRIS = ("gen9", "gen11", "gen12")


@dataclass(eq=False)
class Counter:
    definition: CounterDefinition  # the first definition of this counter that was read
    # The <group> element that defines the counter, or None if a <set> element does.
    group: GroupDefinition | None = None
    listings: list[tuple[SetDefinition, CounterDefinition]] = field(default_factory=list)


class Catalog:
    def __init__(self, hardware: Hardware, sets: list[SetDefinition],
                 groups: list[GroupDefinition]) -> None:
        self.hardware = hardware
        self.sets = sets
        self.groups = [group for group in groups
                       if not hardware.is_later and hardware.is_among(group.chipsets)]
        self.counters: list[Counter] = []
        self.by_symbol: dict[str, Counter] = {}
        self.by_definition: dict[CounterDefinition, Counter] = {}
        self.displaced: list[CounterDefinition] = []
        self._by_name: dict[str, Counter] = {}
        self._by_traits: dict[object, Counter] = {}

        # Add the definitions from the user's own XML files (is_extra) last, so that a clash of
        # names is reported at a line of the user's file and not of Intel's.
        for is_extra in (False, True):
            for metric_set in sets:
                if metric_set.is_extra == is_extra:
                    for definition in metric_set.counters.values():
                        self._add_listing(metric_set, definition)
            for group in self.groups:
                if group.is_extra == is_extra:
                    for definition in self._definitions(group):
                        self._add(Counter(definition, group))
        if not hardware.is_later:
            self._check_sets()

    def _definitions(self, group: GroupDefinition) -> list[CounterDefinition]:
        slots = _report_slots(self.hardware, group.place) if group.kind == "raw" else []
        meant = [each for each in group.counters if self.hardware.is_among(each.chipsets)]
        if group.is_extra and self.hardware.family in _FAMILIES_OF_IRIS:
            self._displace(meant)
        displaced = set(self.displaced)
        return slots + [each for each in meant if each not in displaced]

    def _displace(self, definitions: list[CounterDefinition]) -> None:
        """Adds to self.displaced the user's counters that must be left out on this GPU model.

        `definitions` are counters from the user's own XML files. One is left out if another counter
        already has its name or identifier, or if its equation refers to a counter that is left out.
        A counter whose XML has a chipset attribute is never left out.
        """
        users: dict[str, list[CounterDefinition]] = {}
        for definition in definitions:
            for alternative in definition.alternatives:
                for symbol in alternative.equation.names:
                    users.setdefault(symbol, []).append(definition)
        pending = [each for each in definitions
                   if {each.symbol.casefold(), each.name.casefold()} & self._by_name.keys()]
        found: dict[CounterDefinition, None] = {}
        while pending:
            definition = pending.pop()
            if not definition.chipsets and definition not in found:
                found[definition] = None
                pending += users.get(definition.symbol, [])
        self.displaced += found

    def _add(self, counter: Counter) -> Counter:
        definition = counter.definition
        if not self.hardware.is_later:
            self._reserve_names(counter)
            if len(self.counters) == limits.PLATFORM_COUNTERS:
                raise definition.place.error(f"{self.hardware.name} has more than the limit of "
                                             f"{limits.PLATFORM_COUNTERS} counters")
        self.counters.append(counter)
        self.by_symbol[definition.symbol] = self.by_definition[definition] = counter
        return counter

    def _add_listing(self, metric_set: SetDefinition, definition: CounterDefinition) -> None:
        if self.hardware.is_later:
            # is_later means that this GPU is not one of the supported GPUs in platforms.xml.
            # Intel's XML sometimes uses one identifier (symbol) for different counters, and our
            # corrections.xml renames those only for the supported GPUs. So the symbol alone does
            # not identify a counter here. Merge two definitions only if their other attributes
            # agree too, and otherwise keep them as separate counters.
            key = (definition.symbol, definition.description, *_traits(definition).values())
            counter = self._by_traits.get(key) or self._add(Counter(definition))
            self._by_traits[key] = counter
        elif (known := self.by_symbol.get(definition.symbol)) and known.listings:
            counter = known
        else:
            counter = self._add(Counter(definition))
        counter.listings.append((metric_set, definition))
        self.by_definition[definition] = counter

    def _reserve_names(self, counter: Counter) -> None:
        """Checks the counter's display name and symbol (its identifier), and reserves both.

        Programs look a counter up by either, ignoring case, so no name or symbol may equal the name
        or symbol of another counter.
        """
        definition = counter.definition
        if re.search(r"[,;]|^\[", definition.name):
            raise definition.place.error(f"apitrace cannot select the name {quote(definition.name)}"
                                         ": leave out commas, semicolons and a leading [")
        if _HUD_NAMES.fullmatch(definition.symbol):
            raise definition.place.error("GALLIUM_HUD keeps this symbol for itself; choose another")
        if self.hardware.variable(definition.symbol):
            raise definition.place.error("a device variable has this symbol; choose another")
        for kind, word in (("symbol", definition.symbol), ("name", definition.name)):
            owner = self._by_name.setdefault(word.casefold(), counter)
            if owner is not counter:
                raise definition.place.error(
                    f"on {self.hardware.name} the {kind} {quote(word)} is taken by counter "
                    f"{owner.definition.symbol}, at {owner.definition.place}; choose another")

    def check_meanings(self) -> None:
        """Raises an error if the XML defines one counter twice, with different meanings."""
        for counter in [] if self.hardware.is_later else self.counters:
            first = counter.definition
            shapes = {self._shape(*listing) for listing in counter.listings[:1]}
            for metric_set, definition in counter.listings:
                _check_traits(first, definition)
                shape = self._shape(metric_set, definition)
                if shape not in shapes and not definition.same_meaning:
                    difference = ("FLEX registers select another event"
                                  if definition.equation == first.equation
                                  else f"equation is {quote(first.equation.text)}")
                    raise definition.place.error(
                        f"one symbol with two meanings: at {first.place} its {difference}; use "
                        'another symbol, or add same_meaning="true" if both measure one thing')
                shapes.add(shape)

    def _shape(self, metric_set: SetDefinition, definition: CounterDefinition) -> object:
        """Returns a counter's equation in a form that can be compared between metric sets.

        A metric set is a configuration of the counter hardware, and two sets may count the same
        event in different hardware counters. Their equations then differ only in which counter they
        read, and should compare as equal. So each read of a configurable hardware counter is
        replaced: by the code of the event that `metric_set` selects for it, where that is known
        (for the shader cores' counters), and otherwise by the fixed string "slot".
        """
        def unslotted(step: rpn.Step) -> object:
            if not isinstance(step, rpn.Read) or not self.hardware.is_programmed(step):
                return step
            if self.hardware.is_flexible(step):
                return "event", metric_set.flex_event(self.hardware, step)
            return "slot"

        return tuple(map(unslotted, definition.equation.steps))

    def _check_sets(self) -> None:
        if len(self.sets) > limits.PLATFORM_SETS:
            raise self.sets[limits.PLATFORM_SETS].place.error(
                f"{self.hardware.name} has more than the limit of {limits.PLATFORM_SETS} sets")
        taken = {group.name.casefold(): group.place for group in self.groups}
        for metric_set in self.sets:
            for word in (metric_set.symbol, metric_set.name):
                place = taken.setdefault(word.casefold(), metric_set.place)
                if place is not metric_set.place:
                    raise metric_set.place.error(f"on {self.hardware.name} {quote(word)} already "
                                                 f"names the set or group at {place}; rename one")


def _check_traits(first: CounterDefinition, definition: CounterDefinition) -> None:
    expected = _traits(first)
    for attribute, value in _traits(definition).items():
        if value != expected[attribute]:
            raise definition.place.error(
                f"one symbol with two meanings: at {first.place} its {attribute} is "
                f"{quote(expected[attribute])}; use the same, or another symbol")


def _traits(definition: CounterDefinition) -> dict[str, str]:
    return {"name": definition.name, "data_type": definition.data_type, "units": definition.units,
            "availability": definition.availability.text if definition.availability else ""}


def _report_slots(hardware: Hardware, place: Place) -> list[CounterDefinition]:
    """Defines the counters A0, A1, ..., C7, which give users each hardware counter's raw value."""
    slots = []
    for bank in "ABC":
        for index in range(hardware.bank_sizes.get(bank, 0)):
            read = rpn.Read(bank, index)
            description = ("Raw hardware counter; the metric set decides what it counts."
                           if hardware.is_programmed(read) else
                           "Raw hardware counter; it counts the same in every metric set.")
            slots.append(CounterDefinition(
                place, f"{bank}{index}", f"{bank}{index}", description, "uint64", "events", "raw",
                (Alternative(place, rpn.parse(str(read))),)))
    return slots
