# SPDX-License-Identifier: MIT
"""What a benchmark yields: one measure, taken in turn on a peer and on ours."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import TypeVar

Sample = TypeVar("Sample")


@dataclass(frozen=True)
class Row:
    """Smaller is better. A side without samples did not finish."""

    measure: str
    unit: str
    peer: Sequence[float]
    ours: Sequence[float]
    peer_name: str = "stock"

    def __str__(self) -> str:
        ratio = ""
        if self.peer and self.ours and median(self.peer) > 0 and median(self.ours) > 0:
            ratio = f"{self.peer_name}/ours = {_number(median(self.peer) / median(self.ours))}"
        sides = [f"{self.peer_name} {self._summary(self.peer)}", f"ours {self._summary(self.ours)}"]
        return f"{self.measure}\n    {sides[0]:<44} {sides[1]:<44} {ratio}".rstrip()

    def _summary(self, samples: Sequence[float]) -> str:
        if not samples:
            return "crashed"
        low, high = _number(min(samples)), _number(max(samples))
        spread = f" ({low} to {high})" if low != high else ""
        return f"{_number(median(samples))} {self.unit}".rstrip() + spread


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def in_turn(
    rounds: int, peer: Callable[[], Sample], ours: Callable[[], Sample]
) -> tuple[list[Sample], list[Sample]]:
    """Alternates the two, so that a change in the machine's load hits both alike."""
    pairs = [(peer(), ours()) for _ in range(rounds)]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]
