# SPDX-License-Identifier: MIT
"""GALLIUM_HUD over a replayed trace, read through GALLIUM_HUD_DUMP_DIR."""

import subprocess

import pytest

from support import places, traces
from support.gl_cases import PLATFORMS, RIVAL

FRAMES = 120
GBM = {"WAFFLE_PLATFORM": "gbm", "WAFFLE_GBM_DEVICE": "/dev/dri/renderD128"}

# Each symbol's name in GL, and what its value is multiplied by.
GRAPHS = {
    "EuActive": ("EU Active", 1),
    "GpuCoreClocks": ("GPU Core Clocks", 1),
    "VsThreads": ("VS Threads Dispatched", 1),
    "AvgGpuCoreFrequency": ("AVG GPU Core Frequency", 1),
    "GtiReadThroughput": ("GTI Read Throughput", 1),
    "GpuTime": ("GPU Time Elapsed", 1e-3),
    "vertices": ("vertices", 1),
    "fragments_per_primitive": ("fragments_per_primitive", 1),
}
ADDITIVE = {"GpuCoreClocks", "VsThreads", "GtiReadThroughput", "GpuTime", "vertices"}


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    return traces.record(tmp_path_factory.mktemp("trace"), str(FRAMES))


def graph(trace, folder, device, symbols, period_s, options=""):
    _, log = traces.replay(trace, folder, device, options=options, environment={
        **GBM, "GALLIUM_HUD": ",".join(symbols), "GALLIUM_HUD_PERIOD": str(period_s),
        "GALLIUM_HUD_DUMP_DIR": str(folder)})
    return {symbol: [float(line) for line in (folder / symbol).read_text().split()]
            for symbol in symbols}, log


def frame_truths(trace, log):
    return traces.truths(log, traces.vertices_by_frame(trace)[0])


@pytest.mark.parametrize("device", PLATFORMS)
@pytest.mark.parametrize("options", ["draw_time=1ms", RIVAL], ids=["alone", "rival"])
def test_each_graph_shows_the_truth_in_the_huds_unit(trace, tmp_path, device, options):
    """The frames are alike, so a point is one frame's value or, if summed, a multiple of it."""
    # Gen12's memory counter is global, so a preemption costs it.
    lost = {"GtiReadThroughput"} if (device, options) == ("tgl", RIVAL) else set()
    graphs, log = graph(trace, tmp_path, device, GRAPHS, 0.03, options)
    truth = frame_truths(trace, log)[FRAMES // 2]
    frames = [value / truth.value("vertices") for value in graphs["vertices"]]

    assert len(frames) >= 3 and max(frames) > 1 and all(count.is_integer() for count in frames)
    for symbol, (name, factor) in GRAPHS.items():
        one_frame = float(truth.value(name)) * factor
        if symbol in lost:
            assert set(graphs[symbol]) == {0}
        elif symbol in ADDITIVE:
            # Each graph ends its periods by itself, so they can differ by a frame.
            counts = [value / one_frame for value in graphs[symbol]]
            assert counts == pytest.approx([round(count) for count in counts], rel=0.01), symbol
            assert max(counts) > 1.5, symbol
        else:
            whole = 1 if symbol == "EuActive" else 0
            assert graphs[symbol] == pytest.approx([one_frame] * len(graphs[symbol]), rel=0.01,
                                                   abs=whole), symbol
        assert one_frame > 0


@pytest.mark.parametrize("device, options", [("tgl", ""), ("skl", RIVAL),
                                             ("hsw", "paranoid=1,add_set=all")])
def test_an_idle_splash_screen_leaves_the_game_its_graphs(tmp_path, device, options):
    run = subprocess.run([places.BUILD / "tests/hud/splash"], capture_output=True, text=True, env={
        **places.simulated(device, options=f"fatal=1,{options}"),
        "GALLIUM_HUD": "VsThreads,ResultStatus", "GALLIUM_HUD_PERIOD": "0",
        "GALLIUM_HUD_DUMP_DIR": str(tmp_path)}, timeout=traces.TIMEOUT_S)
    assert run.returncode == 0, run.stderr

    # The splash screen counts as idle after 0.1 s, which is ten of the game's frames.
    threads, statuses = ([float(line) for line in (tmp_path / symbol).read_text().split()[-20:]]
                         for symbol in ("VsThreads", "ResultStatus"))
    assert statuses == [0] * 20 and min(threads) > 0


@pytest.mark.parametrize("device", ["hsw", "skl"])
def test_the_program_runs_ahead_of_the_gpu(trace, tmp_path, device):
    """Had the HUD waited for a frame's result, the next frame would be submitted after its end."""
    _, log = graph(trace, tmp_path, device, ["EuActive"], 0, "draw_time=5ms")
    sizes = set(traces.vertices_by_frame(trace)[0])
    frames = [batch for batch in log.batches()
              if any(each["event"] == "draw" and each["vertices"] in sizes for each in batch)]

    ahead = [later[0]["submit_ns"] < earlier[-1]["ns"]
             for earlier, later in zip(frames, frames[1:])]
    assert len(frames) == FRAMES and sum(ahead) > FRAMES // 2


@pytest.mark.parametrize("device", ["hsw", "chv", "tgl"])
def test_help_lists_each_counter_once_under_its_symbol(trace, tmp_path, device):
    output, log = traces.replay(trace, tmp_path, device, environment={**GBM, "GALLIUM_HUD": "help"})
    listed = [line.strip() for line in output.split("Available names:")[1].splitlines()]
    intel = {counter.symbol: counter.name for each in log.metric_sets.values()
             for counter in each.offered(log.device)}

    for symbol in [*intel, "gpu_time", "IaVertices", "ResultStatus", "A0"]:
        assert listed.count(symbol) == 1, symbol
    assert not set(listed) & set(intel.values()) - set(intel)


def test_of_counters_that_no_one_set_has_it_names_two(trace):
    run = subprocess.run(["eglretrace", trace], capture_output=True, text=True, env={
        **places.simulated("tgl"), **GBM, "GALLIUM_HUD": "EuActive,SamplersBusy,VfBottleneck"})
    assert run.stderr.count('none has both "SamplersBusy" and "VfBottleneck"') == 1


def test_statistics_are_graphed_without_permission(trace, tmp_path):
    graphs, _ = graph(trace, tmp_path, "hsw", ["vertices"], 0.02, "paranoid=1,draw_time=1ms")
    one_frame = sum(traces.vertices_by_frame(trace)[0])

    assert graphs["vertices"] and all(value > 0 and value % one_frame == 0
                                      for value in graphs["vertices"])
