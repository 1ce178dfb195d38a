# SPDX-License-Identifier: MIT
"""The GPUs without an OA unit."""

import pytest

from support.gl_cases import INVOCATIONS, STATISTICS_GROUP, VERTICES
from support.gl_client import INVOCATIONS_PER_GROUP

FROM_GEN7 = {INVOCATIONS, "N TCS shader invocations", "N TES shader invocations",
             "SO_NUM_PRIMS_WRITTEN (Stream 3)"}


@pytest.fixture(params=["snb", "ivb", "byt"])
def gl(request, start):
    client = start(request.param, allowed_violations=["demoted"])
    context = client.context()
    context.draw()
    context.finish()
    if request.param != "snb":
        context.dispatch()
    context.finish()
    # crocus's own first batch loads a register that Ivy Bridge's parser refuses; ours never do.
    demoted = client.state()["violations"]
    yield context
    assert client.state()["violations"] == demoted
    assert client.state()["perf_ioctls"] == 0


def work(gl):
    drawn = gl.draw().size
    gl.flush()
    groups = gl.dispatch().size if gl.client.device != "snb" else 0
    return drawn + gl.draw(indexed=True).size, groups


def test_statistics_and_gpu_time_are_exact(gl):
    assert list(gl.groups) == [STATISTICS_GROUP, "Monitor Status", "Portable Metrics"]
    offered = set(gl.groups[STATISTICS_GROUP].counters)
    assert FROM_GEN7 & offered == (set() if gl.client.device == "snb" else FROM_GEN7)
    assert "gpu_cycles" not in gl.groups["Portable Metrics"].counters

    with gl.monitor(*(each for group in gl.groups.values() for each in group.listed)) as monitor:
        vertices, groups = work(gl)
    result = monitor.check()

    assert result[VERTICES] == vertices
    assert result.values.get(INVOCATIONS, 0) == groups * INVOCATIONS_PER_GROUP
    assert 0 < result["gpu_time"] <= result["Wall Time"]


def test_intel_queries_are_exact(gl):
    kinds = gl.intel_queries()
    assert ("Intel_Raw_Pipeline_Statistics_Query" in kinds) == (gl.client.device != "snb")
    assert "Intel_Raw_Hardware_Counters_Set_0_Query" not in kinds

    for kind in kinds.values():
        with gl.intel_query(kind) as query:
            vertices, _ = work(gl)
        assert vertices in query.check().values.values()


@pytest.mark.parametrize("unknowns", [0, 1])
@pytest.mark.parametrize("device", ["i965", "g45", "ilk"])
def test_gen4_and_gen5_offer_nothing_and_draw_on(start, device, unknowns):
    client = start(device, f"unknowns={unknowns}")
    gl = client.context()
    gl.draw()
    gl.finish()

    assert not {"GL_AMD_performance_monitor", "GL_INTEL_performance_query"} & set(gl.extensions())
    assert client.state()["draws"] == 1
