# SPDX-License-Identifier: MIT
"""A Mesa that was built from the series has lost nothing. scripts/check-series runs this."""

import json
import subprocess

import pytest

from support import places
from support.gl_cases import STATISTICS_GROUP, VERTICES
from support.gl_client import GL_INVALID_OPERATION, Client, GLError

MESA_BUILD = places.MESA_SOURCE.parent / "build"


def symbols_of(pattern):
    (library,) = places.libdir().glob(pattern)
    return set(subprocess.check_output(["nm", "--just-symbols", library], text=True).split())


def test_iris_has_every_generation_its_shader_and_both_modules():
    symbols = symbols_of("libgallium-*.so")

    for generation in (8, 9, 11, 12, 125, 20, 30):
        assert {f"gfx{generation}_init_state", f"gfx{generation}_emit_indirect_generate"} <= symbols
    assert {"oa_monitor_begin", "intel_perf_begin_query"} <= symbols


def test_vulkan_has_mesas_module_alone():
    symbols = symbols_of("libvulkan_intel_hasvk.so")

    assert "intel_perf_init_metrics" in symbols and "oa_monitor_begin" not in symbols


def test_the_build_reads_nothing_of_this_repository():
    commands = json.loads((MESA_BUILD / "compile_commands.json").read_text())

    assert any(each["file"].endswith("/oa_context.c") for each in commands)
    assert str(places.ROOT) not in (MESA_BUILD / "build.ninja").read_text()


@pytest.mark.parametrize("device, is_ours", [("hsw", True), ("rpl", True), ("mtl", False)])
def test_only_a_later_gpu_gets_mesas_module(tmp_path, device, is_ours):
    with Client(tmp_path, device) as client:
        gl = client.context()

        assert ("Monitor Status" in gl.groups) == is_ours
        assert ("Portable Metrics" in gl.intel_queries()) == is_ours
        assert STATISTICS_GROUP in gl.intel_queries()


def test_mesas_module_measures_on_a_later_gpu(tmp_path):
    """The simulated Meteor Lake refuses every stream, which leaves the statistics."""
    with Client(tmp_path, "mtl") as client:
        gl = client.context()
        with gl.monitor(VERTICES, status=False) as monitor:
            gl.draw(5)
        with gl.intel_query(gl.intel_queries()[STATISTICS_GROUP]) as query:
            gl.draw(7)

        assert (monitor.read()[VERTICES], query.read()[VERTICES]) == (15, 21)
        with pytest.raises(GLError) as failure:
            query.read_bytes(size_B=8)
        assert failure.value.code == GL_INVALID_OPERATION
