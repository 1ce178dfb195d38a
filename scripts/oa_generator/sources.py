# SPDX-License-Identifier: MIT
"""Reads all XML input files, and checks each counter configuration against its GPU model."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from .corrections import Corrections
from .definitions import GroupDefinition, SetDefinition, read_counter, read_group, read_set
from .errors import quote
from .hardware import Hardware, check_chipsets, later_hardware, read_hardware
from .xml_tree import Element, read_xml

EXTRA_GROUP = "Extra Metrics"

# The project's own files of counter groups, in the order in which the groups are listed to users.
_GROUP_FILES = ("statistics.xml", "status.xml", "raw.xml", "portable.xml", "raw-statistics.xml")
_ROOT_ATTRIBUTES = ("version", "merge_md5")


@dataclass
class Sources:
    hardware: dict[str, Hardware]
    corrections: Corrections
    paths: list[Path]
    groups: list[GroupDefinition] = field(default_factory=list)
    sets_by_guid: dict[str, SetDefinition] = field(default_factory=dict)

    def sets(self, chipset: str) -> list[SetDefinition]:
        return [each for each in self.sets_by_guid.values() if each.chipset == chipset]


def read_sources(own_folder: Path, intel_files: list[Path], extra_files: list[Path]) -> Sources:
    paths: list[Path] = []

    def read(path: Path) -> Element:
        paths.append(path)
        return read_xml(path)

    hardware = read_hardware(read(own_folder / "platforms.xml"))
    sources = Sources(hardware, Corrections(read(own_folder / "corrections.xml"), hardware), paths)
    for name in _GROUP_FILES:
        root = read(own_folder / name)
        root.allow((), ("group",))
        sources.groups += map(read_group, root.children)

    for path in intel_files:
        root = read(path)
        root.allow(_ROOT_ATTRIBUTES, ("set",))
        for element in root.children:
            chipset = element.text("chipset").lower()
            if chipset not in hardware and re.fullmatch(r"[a-z][a-z0-9]{0,15}", chipset):
                hardware[chipset] = later_hardware(chipset)
            sources.corrections.apply(element, _hardware_of(sources, element))
            _add_set(sources, element, is_extra=False)

    derived = []
    for path in extra_files:
        root = read(path)
        root.allow(_ROOT_ATTRIBUTES, ("set", "counter"))
        for element in root.all("set"):
            _add_set(sources, element, is_extra=True)
        derived += [read_counter(element, in_set=False) for element in root.all("counter")]
    if derived:
        sources.groups.append(GroupDefinition(derived[0].place, EXTRA_GROUP, "derived",
                                              tuple(derived), is_extra=True))

    for group in sources.groups:
        check_chipsets(hardware, group.place, group.chipsets)
        for counter in group.counters:
            check_chipsets(hardware, counter.place, counter.chipsets)
            for alternative in counter.alternatives:
                check_chipsets(hardware, alternative.place, alternative.chipsets)
    return sources


def _hardware_of(sources: Sources, metric_set: Element) -> Hardware:
    """Returns the GPU model that the <set> element's chipset attribute names.

    It must name one model and not a family, because register values differ between models.
    """
    chipset = metric_set.text("chipset").lower()
    if chipset not in sources.hardware:
        raise metric_set.place.error(f"chipset {quote(chipset.upper())} is not one of "
                                     + ", ".join(sources.hardware).upper())
    return sources.hardware[chipset]


def _add_set(sources: Sources, element: Element, is_extra: bool) -> None:
    metric_set = read_set(element, is_extra)
    hardware = _hardware_of(sources, element)
    if not hardware.has_oa_unit:
        raise element.place.error(f"{hardware.name} has no OA unit that the kernel can program")
    if not hardware.is_later:
        _check_registers(hardware, element, metric_set)
    first = sources.sets_by_guid.setdefault(metric_set.guid, metric_set)
    if first is not metric_set:
        raise element.place.error(f"duplicate GUID {metric_set.guid}: set {first.symbol} "
                                  f"has it too, at {first.place}; change hw_config_guid, or "
                                  "leave it out to have one generated")


def _check_registers(hardware: Hardware, element: Element, metric_set: SetDefinition) -> None:
    """Raises an error for register lists that the kernel would refuse.

    Otherwise the mistake would show only at run time, as an EINVAL that names no register.
    """
    for config in element.all("register_config"):
        kind = config.text("type")
        for register in config.children:
            address = register.uint32("address")
            if not any(address in accepted for accepted in hardware.writable.get(kind, ())):
                raise register.place.error(f"the kernel does not accept address {address:#x} "
                                           f"in a {hardware.name} list of type {kind}")
    if not metric_set.boolean_writes and not metric_set.flex_writes:
        for mux in metric_set.mux_configs:
            if not mux.writes:
                raise mux.place.error("the kernel does not accept a set without any register")
    if len(dict(metric_set.flex_writes)) < len(metric_set.flex_writes):
        raise element.place.error("a FLEX register is written twice; keep only one of the writes")
