# SPDX-License-Identifier: MIT
"""The generator's exceptions, and the XML location that its error messages start with."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


class MetricsError(Exception):
    """An error whose text is a complete message, ready to print for the user."""


class EquationError(Exception):
    """An error in an equation, raised by code that does not know the file or the counter.

    Place.errors_in() adds that location, and turns it into a MetricsError.
    """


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
        """Turns an EquationError in the `with` block into an error at this place and attribute."""
        try:
            yield
        except EquationError as error:
            raise self.error(f"{attribute}: {error}") from None


def shorten(text: str) -> str:
    return text if len(text) <= 80 else text[:77] + "..."


def quote(text: str) -> str:
    return repr(shorten(text))
