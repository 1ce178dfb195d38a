# SPDX-License-Identifier: MIT
"""run, replay and the library's example on the GPUs that iris drives, against the log."""

import re
import subprocess

import pytest
from support import places, sim_log
from support.command import run_json
from support.profiling import Profiler, record_trace

DEVICES = ["bdw", "skl", "icl", "tgl"]
PORTABLE = ["gpu_time", "gpu_cycles", "vertices", "primitives", "fragments", "vertex_cycles",
            "fragment_cycles", "texels", "memory_read_bytes", "memory_write_bytes"]
SCENARIO = ("frames", 2, 2, 30)
DRAW_NS = 3_000_000
BUSY_GPU = f"fatal=1,rates=dense,draw_time={DRAW_NS}ns,rival=1ms"


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    return record_trace(tmp_path_factory.mktemp("trace") / "frames.trace", *SCENARIO)


@pytest.mark.parametrize("device", [*DEVICES, "skl-gt4", "kbl", "cfl", "bxt", "glk", "ehl",
                                    "tgl-gt1", "rkl", "adl"])
def test_one_set_supplies_every_portable_metric(device):
    sets = {each["symbol"]: set(each["sets"]) for each in run_json(device, "list")["counters"]
            if each["kind"] == "portable"}
    assert set(PORTABLE) <= set(sets)
    assert set.intersection(*filter(None, sets.values()))


@pytest.mark.parametrize("device", DEVICES)
def test_run_gives_each_draw_its_own_counts_beside_a_rival(device, tmp_path):
    result = Profiler(tmp_path).run(
        f"--driver iris -c {','.join(PORTABLE)},VsThreads", *SCENARIO, device=device,
        CROCUS_SIM_OPTIONS=BUSY_GPU, CROCUS_SIM_LOG=tmp_path / "log")
    draws = sim_log.Log(tmp_path / "log").events("draw")

    # Gen12 counts memory traffic in its global unit, where the rival's share stays in.
    lost = ["memory_read_bytes", "memory_write_bytes"] if device == "tgl" else []
    status = "preempted" if lost else "exact"
    assert result.columns("vertices", "status") == [(30, status), (33, status)] * 2
    assert result.column("VsThreads") == [draw["a"][1] for draw in draws]
    assert result.column("gpu_time") == pytest.approx([DRAW_NS] * 4, rel=0.01)
    assert all(all(result.column(name)) for name in PORTABLE if name not in lost)
    assert all(set(result.column(name)) == {None} for name in lost)


def test_without_privilege_a_rival_changes_no_frames_gpu_time(tmp_path):
    def gpu_times(options):
        result = profiler.result("run", places.BUILD / "examples/slow_frames", device="kbl",
                                 CROCUS_SIM_OPTIONS=f"paranoid=1,{options}",
                                 CROCUS_SIM_LOG=log.path)
        assert set(result.column("status")) == {"exact"}
        return [frame["values"]["gpu_time"] for frame in result.frames]

    profiler, log = Profiler(tmp_path), sim_log.Log(tmp_path / "log")
    alone = gpu_times("")
    assert not log.events("preempt") and max(alone) > 2e6
    assert gpu_times("rival=300us") == pytest.approx(alone, rel=0.005)
    assert log.events("preempt")


@pytest.mark.parametrize("device", DEVICES)
def test_replay_takes_two_sets_in_two_passes(device, trace, tmp_path):
    # In Intel's XML, only RenderBasic has the first, and only RenderPipeProfile the second.
    # Both are global counters, which a preemption costs on Gen12.
    options = BUSY_GPU + ",rival=0" * (device == "tgl")
    result = Profiler(tmp_path).replay("--driver iris -c SamplersBusy,VfBottleneck,vertices", trace,
                                       device=device, CROCUS_SIM_OPTIONS=options)

    assert "using our iris driver" in result.process.stderr
    assert result.data["replay_passes"] == 2
    assert result.columns("vertices", "status") == [(30, "exact"), (33, "exact")] * 2
    assert all(result.column("SamplersBusy")) and all(result.column("VfBottleneck"))


# Gen11's calibration comes first, and needs most of its 10 us steps undisturbed.
@pytest.mark.parametrize("device, preemption", [
    *((device, "timeslice=1us,rival=1ms") for device in ("skl", "tgl", "adl")),
    ("icl-48", "preempt_store=5000")])
def test_the_librarys_example_measures_its_batch(device, preemption, tmp_path):
    output = subprocess.check_output(
        [places.BUILD / "examples/measured_batch"], text=True,
        env=places.simulated(device, options=f"fatal=1,{preemption}", log=tmp_path / "log"))
    begin, end = sim_log.Log(tmp_path / "log").events("rpc")

    assert int(re.search(r"gpu_cycles: (\d+)", output)[1]) == (
        end["own"]["clock"] - begin["own"]["clock"])
    assert end["preemptions"] > begin["preemptions"]


@pytest.mark.parametrize("device, has_samplers", [("skl", True), ("tgl", False)])
def test_the_default_counters_need_no_warning_and_blame_no_shader_for_its_samplers(
        device, has_samplers, tmp_path):
    result = Profiler(tmp_path).cook("", "4 sample=2", device=device,
                                     CROCUS_SIM_LOG=tmp_path / "log")
    truths = {draw["bottleneck"] for draw in sim_log.Log(tmp_path / "log").events("draw")}

    assert "warning" not in result.process.stderr
    assert ("SamplersBusy" in result.rows[0]["values"]) == has_samplers
    assert truths == {"sampler"}
    assert set(result.column("bottleneck")) == {"sampler" if has_samplers else "pixel"}
