# SPDX-License-Identifier: MIT
"""Applies the fixes in corrections.xml to Intel's XML elements, before they are interpreted."""

from dataclasses import replace

from .hardware import Hardware, check_chipsets
from .xml_tree import Element

_CHANGES = ("name", "symbol_name", "availability", "max_equation", "equation", "same_meaning")


class Corrections:
    def __init__(self, root: Element, platforms: dict[str, Hardware]) -> None:
        root.allow((), ("correction",))
        self._by_symbol: dict[str, list[tuple[Element, Element]]] = {}
        self._unused: list[tuple[Element, Element]] = []
        for correction in root.children:
            correction.allow(("chipset", "set", "reason"), ("change", "drop"))
            correction.text("chipset")
            correction.text("reason")
            check_chipsets(platforms, correction.place, correction.chipsets())
            for edit in correction.children:
                edit.allow(("counter", *_CHANGES) if edit.tag == "change" else ("counter",))
                self._by_symbol.setdefault(edit.text("counter"), []).append((correction, edit))
                self._unused.append((correction, edit))

    def apply(self, metric_set: Element, hardware: Hardware) -> None:
        set_symbol = metric_set.text("symbol_name")
        for counter in metric_set.all("counter"):
            for correction, edit in self._by_symbol.get(counter.text("symbol_name"), ()):
                if (hardware.is_among(correction.chipsets())
                        and correction.text("set", set_symbol) == set_symbol):
                    self._unused = [pair for pair in self._unused if pair[1] is not edit]
                    _edit(metric_set, counter, edit)

    def check_used(self, not_read: list[Hardware]) -> None:
        """Raises an error for an entry of corrections.xml that matched none of Intel's counters.

        `not_read` lists the GPU models for which the generator was not given Intel's XML. An entry
        that applies to one of them is not reported, because it may match a counter in the missing
        file.
        """
        for correction, edit in self._unused:
            if not any(hardware.is_among(correction.chipsets()) for hardware in not_read):
                raise replace(edit.place, counter=edit.text("counter")).error(
                    "this correction matches nothing in Intel's XML; update or remove it")


def _edit(metric_set: Element, counter: Element, edit: Element) -> None:
    if edit.tag == "drop":
        metric_set.children = [child for child in metric_set.children if child is not counter]
        return
    old = "$" + counter.text("symbol_name")
    counter.attributes.update((key, edit.attributes[key])
                              for key in _CHANGES if key in edit.attributes)
    new = "$" + counter.text("symbol_name")
    if new != old:
        for sibling in metric_set.all("counter"):
            for key in ("equation", "max_equation"):
                sibling.attributes[key] = " ".join(new if token == old else token
                                                   for token in sibling.text(key, "").split())
