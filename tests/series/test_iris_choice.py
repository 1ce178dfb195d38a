# SPDX-License-Identifier: MIT
"""Which counter module iris takes, on GPUs and kernel drivers that the simulator cannot run."""

import subprocess

import pytest

from support import places

TIGER_LAKE, DG1, ALCHEMIST, LUNAR_LAKE = "9a49", "4905", "56a0", "64a0"


@pytest.mark.parametrize("pci_id, kernel_driver, module", [
    (TIGER_LAKE, "i915", "OA module"),
    (TIGER_LAKE, "xe", "intel_perf"),
    (DG1, "i915", "intel_perf"),
    (ALCHEMIST, "i915", "intel_perf"),
    (LUNAR_LAKE, "xe", "intel_perf"),
])
def test_iris_takes_our_module_only_where_it_has_counters(pci_id, kernel_driver, module):
    output = subprocess.check_output([places.BUILD / "tests/gl/iris-choice", pci_id, kernel_driver],
                                     text=True)

    assert output == f"screen: {module}\ncontext: {module}\n"
