# SPDX-License-Identifier: MIT
"""`diff` and `compare` on Vulkan programs."""

import json

import pytest

from support import vulkan
from support.profiling import Profiler


def test_diff_names_the_pipeline_that_grew(profiler: Profiler) -> None:
    """In frame 7 of the scene `vertex`, one pipeline draws 30,000 vertices instead of 3."""
    for scene in ["none", "vertex"]:
        profiler.result("run", "--frame-end", "finish", "--frames", "7", "-c", "vertices",
                        vulkan.SCENES, scene, output=f"{scene}.json")
    found = json.loads(profiler.call("diff", "--json", "--fail-above", 10, "none.json",
                                     "vertex.json", status=1).stdout)
    assert [(each["label"], each["before"], each["after"]) for each in found["programs"]] == [
        ("heavy", 3, 30000)]


@pytest.mark.parametrize("draws, status", [(10, 0), (12, 1)])
def test_compare_gates_on_a_count(profiler: Profiler, draws: int, status: int) -> None:
    commands = [f"'{vulkan.FOLDER}/small_draws' 1 {count} 1" for count in (10, draws)]
    found = json.loads(profiler.call("compare", "--json", "--frame-end", "flush", "--fail-above",
                                     10, "-c", "vertices", *commands, status=status).stdout)
    assert [(each["before"], each["after"]) for each in found["metrics"]] == [(30, 3 * draws)]
