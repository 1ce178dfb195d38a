# SPDX-License-Identifier: MIT
"""The worked example of a user's own metrics, in the driver."""

from fractions import Fraction

import pytest

from support import places, traces
from support.true_values import agrees

VERTICES = 30000


def measure(start, device, *names):
    folders = f"{places.BUILD / 'tests/extra'}:{places.libdir()}"
    gl = start(device, "rates=dense", environment={"LD_LIBRARY_PATH": folders}).context()
    with gl.monitor(*names) as monitor:
        gl.call("draw", VERTICES, 1)
    values = monitor.read()
    gl.client.state()
    (truth,) = traces.truths(gl.client.log, [VERTICES])
    return gl, values, truth


@pytest.mark.parametrize("device", ["hsw", "bdw", "chv"])
def test_a_derived_counter_mixes_a_set_with_statistics(start, device):
    gl, values, truth = measure(start, device, "Memory Bytes per Fragment")
    traffic_B = truth.value("memory_read_bytes") + truth.value("memory_write_bytes")

    assert list(gl.groups)[-1] == "Extra Metrics"
    assert traffic_B > 0
    assert agrees(values["Memory Bytes per Fragment"],
                  Fraction(traffic_B, truth.value("fragments")))


def test_a_set_of_ones_own_is_uploaded_and_measured(start):
    gl, values, truth = measure(start, "bdw", "FPU0 Cycles", "Send Cycles")
    (upload,) = gl.client.log.events("config_add")

    assert upload["flex"] == [[0xe458, 0x005004], [0xe558, 0x002000]]
    assert [values["FPU0 Cycles"], values["Send Cycles"]] == truth.totals["a"][9:11]
    assert values["FPU0 Cycles"] > 0
    assert "EU Pipes" in gl.intel_queries()
