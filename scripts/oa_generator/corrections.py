# SPDX-License-Identifier: MIT
"""Applies corrections.xml to the elements of Intel's sets, before they are read."""

from .xml_tree import Element

_CHANGES = ("name", "symbol_name", "availability", "max_equation", "equation", "same_meaning")


class Corrections:
    def __init__(self, root: Element) -> None:
        root.allow((), ("correction",))
        self._by_symbol: dict[str, list[tuple[Element, Element]]] = {}
        self.unused: list[Element] = []
        for correction in root.children:
            correction.allow(("chipset", "reason"), ("change", "drop"))
            correction.text("chipset")
            correction.text("reason")
            for edit in correction.children:
                edit.allow(("counter", *_CHANGES) if edit.tag == "change" else ("counter",))
                self._by_symbol.setdefault(edit.text("counter"), []).append((correction, edit))
                self.unused.append(edit)

    def apply(self, metric_set: Element) -> None:
        chipset = metric_set.text("chipset").lower()
        for counter in metric_set.all("counter"):
            for correction, edit in self._by_symbol.get(counter.text("symbol_name"), ()):
                if chipset in correction.chipsets():
                    self.unused = [other for other in self.unused if other is not edit]
                    _edit(metric_set, counter, edit)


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
