# SPDX-License-Identifier: MIT
"""What measuring one small draw costs, live and in a replay, on the machine's own GL driver."""

import functools
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from support import profiling

from .rows import Row
from .small_draws import DRAWS, WARM_UP_FRAMES, Words, frame_us, output

ROUNDS = 5

# About so many seconds of the program, under the profiler.
SECONDS = 0.5


def _live(prefix: Words, frames: int) -> tuple[float, str]:
    """Microseconds for a draw by the program's own account, and the renderer."""
    time_us, renderer = frame_us(prefix, frames)
    return time_us / DRAWS, renderer


def _played_us(words: Words) -> float:
    """For a draw, by the player's own account."""
    frames, seconds = re.findall(r"(\d+) frames in (\S+) secs", output(words))[0]
    return 1e6 * float(seconds) / int(frames) / DRAWS


def _wall_us(words: Words, draw_count: int) -> float:
    start = time.perf_counter()
    output(words)
    return 1e6 * (time.perf_counter() - start) / draw_count


def _added(alone: Callable[[], float], *others: Callable[[], float]) -> list[list[float]]:
    """What each of the others takes beyond the first, in each round."""
    rounds = [[take() for take in (alone, *others)] for _ in range(ROUNDS)]
    return [[taken[index] - taken[0] for taken in rounds] for index in range(1, len(others) + 1)]


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        summary: Words = ["--output", folder / "out.txt"]
        ours: Words = [profiling.command(), "run", *summary]
        draw_us, renderer = _live(ours, 2)
        frames = max(2, round(1e6 * SECONDS / (draw_us * DRAWS)))

        trace = folder / "draws.trace"
        _live(["apitrace", "trace", "--api", "egl", "--output", trace], frames)
        player: Words = ["eglretrace", "--headless", "--benchmark", trace]
        peer: Words = [*player[:-1], "--pgpu", trace]

        # `replay` runs this player under the same layer, but hides what the player prints.
        theirs, replayed, timed = _added(
            lambda: _played_us(player), lambda: _played_us(peer),
            lambda: _played_us([*ours, *player]),
            lambda: _played_us([*ours, "-c", "gpu_time", *player]))
        live, live_timed = _added(
            lambda: _live([], frames)[0], lambda: _live(ours, frames)[0],
            lambda: _live([*ours, "-c", "gpu_time"], frames)[0])

        for what, added in [("run", live), ("run -c gpu_time", live_timed), ("a replay", replayed),
                            ("a replay, -c gpu_time", timed)]:
            yield Row(f"Added to a draw by {what}, on {renderer} (real)", "us", theirs, added,
                      peer_name="eglretrace --pgpu")

        draw_count = (frames + WARM_UP_FRAMES) * DRAWS
        replay: Words = [profiling.command(), "replay", *summary]
        theirs, replayed, timed = _added(*(
            functools.partial(_wall_us, words, draw_count) for words in (
                player, peer, [*replay, trace], [*replay, "-c", "gpu_time", trace])))
        for what, added in [("replay", replayed), ("replay -c gpu_time", timed)]:
            yield Row(f"Added to a draw by the whole command {what}, with its index and analysis",
                      "us", theirs, added, peer_name="eglretrace --pgpu")
