# SPDX-License-Identifier: MIT
"""Reads XML into a tree whose elements know their file and line, for error messages."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.parsers import expat

from . import limits
from .errors import MetricsError, Place, quote


@dataclass
class Element:
    tag: str
    attributes: dict[str, str]
    place: Place
    children: list["Element"] = field(default_factory=list)

    def allow(self, attributes: Collection[str], children: Collection[str] = ()) -> None:
        """Raises an error if the element has an attribute or a child that is not listed.

        This keeps a misspelt name from being silently ignored.
        """
        for name in self.attributes:
            if name not in attributes and not name.startswith(("mdapi_", "xmlns", "xsi:")):
                raise self.place.error(f"<{self.tag}> has no attribute {quote(name)}")
        for child in self.children:
            if child.tag not in children:
                raise child.place.error(f"<{child.tag}> does not belong in <{self.tag}>")

    def all(self, tag: str) -> list["Element"]:
        return [child for child in self.children if child.tag == tag]

    def text(self, name: str, default: str | None = None) -> str:
        value = self.attributes.get(name, "").strip() or default
        if value is None:
            raise self.place.error(f"<{self.tag}> needs the attribute {name}")
        return value

    def choice(self, name: str, choices: Collection[str], default: str | None = None) -> str:
        value = self.text(name, default)
        if value not in choices:
            raise self.place.error(f"{name} is {quote(value)}, not one of {', '.join(choices)}")
        return value

    def flag(self, name: str) -> bool:
        return self.choice(name, ("true", "false"), "false") == "true"

    def uint32(self, name: str, default: str | None = None) -> int:
        text = self.text(name, default)
        value = parse_integer(text)
        if value is None or value >> 32:
            raise self.place.error(f"{name} is {quote(text)}, not a 32-bit number")
        return value

    def chipsets(self) -> tuple[str, ...]:
        """Returns the lower-case names in the chipset attribute. An empty tuple means all GPUs."""
        return tuple(self.text("chipset", "").lower().replace(",", " ").split())


def parse_integer(text: str) -> int | None:
    if re.fullmatch(r"0[xX][0-9a-fA-F]{1,32}", text):
        return int(text, 16)
    return int(text) if re.fullmatch(r"[0-9]{1,32}", text) else None


def read_xml(path: Path) -> Element:
    """Parses the file and returns its root element, which must be <metrics>."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_B + 1)
    except OSError as error:
        raise MetricsError(f"{path}: error: cannot read it: {error.strerror}") from None
    if len(data) > limits.FILE_B:
        raise MetricsError(f"{path}: error: larger than the limit of {limits.FILE_B >> 20} MiB")

    parser = expat.ParserCreate()
    document = Element("", {}, Place(str(path), 1))
    open_elements = [document]

    def here() -> Place:
        outer = open_elements[-1].place
        return Place(outer.file, parser.CurrentLineNumber, outer.set, outer.counter)

    def start(tag: str, attributes: dict[str, str]) -> None:
        place = here()
        if tag in ("set", "counter"):
            label = attributes.get("symbol_name") or attributes.get("name", "")
            place = replace(place, set=label) if tag == "set" else replace(place, counter=label)
        if len(open_elements) > limits.ELEMENT_DEPTH:
            raise place.error(f"elements nest deeper than the limit of {limits.ELEMENT_DEPTH}")
        element = Element(tag, attributes, place)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def refuse_text(text: str) -> None:
        if not text.isspace():
            raise here().error(f"stray text {quote(text.strip())}: values go in attributes")

    def refuse_doctype(*_: object) -> None:
        raise here().error("a DOCTYPE is not accepted, since its entities can expand without bound")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = refuse_text
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        cause = f"XML syntax: {expat.ErrorString(error.code)} at column {error.offset + 1}"
        if "invalid token" in cause:
            cause += ("; write & as &amp; and < as &lt;, and name any encoding but UTF-8 "
                      'in <?xml version="1.0" encoding="..."?>')
        raise replace(here(), line=error.lineno).error(cause) from None
    except (LookupError, ValueError) as error:
        raise here().error(f"{error}; save the file as UTF-8 and declare that") from None

    root = document.children[0]
    if root.tag != "metrics":
        raise root.place.error(f"the root element is <{root.tag}>, not <metrics>")
    return root
