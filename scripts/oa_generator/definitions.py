# SPDX-License-Identifier: MIT
"""Reads <counter>, <set> and <group> elements, just as each XML file defines them.

catalog.py later merges these definitions for each GPU model.
"""

import re
import uuid
from dataclasses import dataclass

from . import limits, rpn
from .errors import Place, quote
from .hardware import REGISTER_LISTS, Hardware
from .xml_tree import Element

SEMANTICS = ("event", "duration", "throughput", "ratio", "raw")
GROUP_KINDS = ("statistics", "status", "raw", "derived", "raw_statistics")

_COUNTER_ATTRIBUTES = ("name", "symbol_name", "description", "data_type", "units", "semantic_type",
                       "equation", "max_equation", "availability", "additive",
                       "underscore_name", "low_watermark", "high_watermark")
_SET_ATTRIBUTES = ("name", "symbol_name", "chipset", "hw_config_guid", "description",
                   "underscore_name", "oa_format")
_GUID_NAMESPACE = uuid.UUID("6f1c0b52-7d0e-4b8a-9a57-c40c05be7f00")

Writes = tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Alternative:
    place: Place
    equation: rpn.Equation
    chipsets: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class CounterDefinition:
    place: Place
    symbol: str
    name: str
    description: str
    data_type: str
    units: str
    semantic: str
    # Equations for the counter, of which each GPU model uses the first that it can compute. A
    # counter that is defined inside a <set> element has exactly one.
    alternatives: tuple[Alternative, ...]
    maximum: rpn.Equation | None = None
    availability: rpn.Equation | None = None
    additive: bool | None = None
    same_meaning: bool = False
    chipsets: tuple[str, ...] = ()

    @property
    def equation(self) -> rpn.Equation:
        return self.alternatives[0].equation


@dataclass(frozen=True)
class MuxConfig:
    place: Place
    availability: rpn.Equation | None
    writes: Writes


@dataclass(frozen=True, eq=False)
class SetDefinition:
    place: Place
    chipset: str
    symbol: str
    name: str
    guid: str
    counters: dict[str, CounterDefinition]
    # Alternative lists of values for the multiplexer registers, which choose what is counted, in
    # order of priority. The first whose `availability` condition holds for the chip is used.
    mux_configs: tuple[MuxConfig, ...]
    boolean_writes: Writes
    flex_writes: Writes
    is_extra: bool

    def flex_event(self, hardware: Hardware, read: rpn.Read) -> int | None:
        """Returns the code of the event that this set selects for a configurable hardware counter.

        `read` names that counter. The code is a 12-bit field in the value that the set writes to
        the counter's selector register. Returns None if the set does not write that register.
        """
        address, shift = hardware.flex_selectors[read.index]
        return next((value >> shift & 0xfff
                     for written, value in self.flex_writes if written == address), None)


@dataclass(frozen=True)
class GroupDefinition:
    place: Place
    name: str
    kind: str
    counters: tuple[CounterDefinition, ...] = ()
    # The group's <member> elements. Each names a counter that is defined elsewhere, and lists it in
    # this group too.
    members: tuple[Element, ...] = ()
    chipsets: tuple[str, ...] = ()
    is_extra: bool = False


def _equation(element: Element, attribute: str) -> rpn.Equation:
    with element.place.errors_in(attribute):
        return rpn.parse(element.text(attribute))


def _optional_equation(element: Element, attribute: str) -> rpn.Equation | None:
    return _equation(element, attribute) if element.text(attribute, "") else None


def _text(element: Element, attribute: str, limit_B: int, default: str | None = None) -> str:
    # Collapse white space, so that an attribute may be wrapped over several lines in the XML.
    text = re.sub(r"[ \t\r\n]+", " ", element.text(attribute, default))
    if len(text.encode()) > limit_B:
        raise element.place.error(f"{attribute} is longer than the limit of {limit_B} bytes")
    return text


def _symbol(element: Element) -> str:
    symbol = _text(element, "symbol_name", limits.SYMBOL_B)
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", symbol):
        raise element.place.error(f"symbol_name {quote(symbol)} must be ASCII letters, digits "
                                  "and underscores, and not start with a digit")
    return symbol


def read_counter(element: Element, in_set: bool) -> CounterDefinition:
    if in_set:
        element.allow((*_COUNTER_ATTRIBUTES, "same_meaning"))
    else:
        element.allow((*_COUNTER_ATTRIBUTES, "chipset"), ("alternative",))
    symbol = _symbol(element)

    alternatives = []
    if "equation" in element.attributes or not element.children:
        alternatives.append(Alternative(element.place, _equation(element, "equation")))
    for child in element.children:
        child.allow(("equation", "chipset"))
        alternatives.append(
            Alternative(child.place, _equation(child, "equation"), child.chipsets()))

    return CounterDefinition(
        place=element.place,
        symbol=symbol,
        name=_text(element, "name", limits.NAME_B, symbol),
        description=_text(element, "description", limits.DESCRIPTION_B, ""),
        data_type=element.choice("data_type", ("uint64", "float")),
        units=_text(element, "units", limits.NAME_B),
        semantic=element.choice("semantic_type", SEMANTICS, "event"),
        alternatives=tuple(alternatives),
        maximum=_optional_equation(element, "max_equation"),
        availability=_optional_equation(element, "availability"),
        additive=element.flag("additive") if "additive" in element.attributes else None,
        same_meaning=element.flag("same_meaning"),
        chipsets=element.chipsets())


def _writes(config: Element) -> Writes:
    kind = config.text("type")
    for register in config.children:
        register.allow(("type", "address", "value"))
        register.choice("type", (kind,), kind)
    return tuple((register.uint32("address"), register.uint32("value"))
                 for register in config.children)


def _guid(element: Element, contents: object) -> str:
    guid = element.text("hw_config_guid", "")
    if not guid:
        # The XML gives this metric set no GUID, so derive one from the set's contents. The driver
        # uploads a set's register values to the kernel under its GUID, and the kernel keeps the
        # first values that it gets for each GUID. The GUID must therefore change whenever those
        # values do.
        return str(uuid.uuid5(_GUID_NAMESPACE, repr(contents)))
    if not re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", guid.lower()):
        raise element.place.error(f"hw_config_guid {quote(guid)} is not 8-4-4-4-12 hex digits")
    return guid.lower()


def read_set(element: Element, is_extra: bool) -> SetDefinition:
    element.allow(_SET_ATTRIBUTES, ("counter", "register_config"))
    symbol = _symbol(element)
    chipset = element.text("chipset").lower()

    counters: dict[str, CounterDefinition] = {}
    for child in element.all("counter"):
        counter = read_counter(child, in_set=True)
        if counter.symbol in counters:
            raise counter.place.error("the set already has this symbol, at "
                                      f"{counters[counter.symbol].place}; rename or remove one")
        counters[counter.symbol] = counter
    if not counters:
        raise element.place.error("a set needs at least one counter")

    configs: dict[str, list[Element]] = {kind: [] for kind in REGISTER_LISTS}
    for config in element.all("register_config"):
        kind = config.choice("type", REGISTER_LISTS)
        config.allow(("type", "availability", "priority") if kind == "NOA" else ("type",),
                     ("register",))
        configs[kind].append(config)
    configs["NOA"].sort(key=lambda config: config.uint32("priority", "0xffffffff"))
    mux = [MuxConfig(config.place, _optional_equation(config, "availability"), _writes(config))
           for config in configs["NOA"]] or [MuxConfig(element.place, None, ())]
    for earlier, later in zip(mux, mux[1:]):
        if earlier.availability is None:
            raise later.place.error(f"this NOA list is never used: the one at {earlier.place} "
                                    "comes first and has no availability; add one to that list")
    boolean, flex = (tuple(write for config in configs[kind] for write in _writes(config))
                     for kind in ("OA", "FLEX"))

    guid = _guid(element, (chipset, symbol, [config.writes for config in mux], boolean, flex))
    return SetDefinition(element.place, chipset, symbol,
                         _text(element, "name", limits.NAME_B, symbol), guid, counters,
                         tuple(mux), boolean, flex, is_extra)


def read_group(element: Element) -> GroupDefinition:
    element.allow(("name", "kind", "chipset"), ("counter", "member"))
    for member in element.all("member"):
        member.allow(("symbol_name",))
    return GroupDefinition(
        element.place, _text(element, "name", limits.NAME_B), element.choice("kind", GROUP_KINDS),
        tuple(read_counter(child, in_set=False) for child in element.all("counter")),
        tuple(element.all("member")), element.chipsets())
