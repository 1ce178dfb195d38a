# SPDX-License-Identifier: MIT
"""The simulator's files depend on each other in one direction, and on nothing of the driver."""

import graphlib
import re
from pathlib import Path

SOURCE = Path(__file__).parents[2] / "src" / "sim"
LAYERS = ["common", "gpu", "i915", "shim"]
FILES = sorted(SOURCE.glob("*/*.[ch]"))
OUTSIDE_HEADERS = {"crocus_sim.h", "drm-uapi/i915_drm.h"}


def includes(path):
    return set(re.findall(r'#include "(.*)"', path.read_text())) - OUTSIDE_HEADERS


def test_a_layer_includes_only_itself_and_those_below():
    assert {path.parent.name for path in FILES} == set(LAYERS)
    for path in FILES:
        allowed = LAYERS[:LAYERS.index(path.parent.name) + 1]
        assert [name for name in includes(path) if name.split("/")[0] not in allowed] == [], path


def test_no_modules_include_each_other_in_a_circle():
    """A module is a source file and the header of the same name."""
    uses = {}
    for path in FILES:
        module = f"{path.parent.name}/{path.stem}"
        uses.setdefault(module, set()).update(name.removesuffix(".h") for name in includes(path))
        uses[module].discard(module)
    order = list(graphlib.TopologicalSorter(uses).static_order())
    assert order[0] == "common/base"
