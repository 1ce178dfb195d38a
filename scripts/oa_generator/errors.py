# SPDX-License-Identifier: MIT
"""Errors that say where in the XML they arose."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


class MetricsError(Exception):
    """A complete message for the user."""


class EquationError(Exception):
    """A cause alone, from code that does not know which counter it is working on."""


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    set: str = ""
    counter: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    def error(self, cause: str) -> MetricsError:
        within = ", ".join(f"{kind} {shorten(name)}"
                           for kind, name in (("set", self.set), ("counter", self.counter))
                           if name)
        return MetricsError(f"{self}: error: {within}{': ' if within else ''}{cause}")

    @contextmanager
    def errors_in(self, attribute: str) -> Iterator[None]:
        try:
            yield
        except EquationError as error:
            raise self.error(f"{attribute}: {error}") from None


def shorten(text: str) -> str:
    return text if len(text) <= 80 else text[:77] + "..."


def quote(text: str) -> str:
    return repr(shorten(text))
