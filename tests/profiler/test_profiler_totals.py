# SPDX-License-Identifier: MIT
"""Rows added up: to frames over all contexts, to ratios, and by program, pass, group and draw."""

import json
import math

import pytest

from support.profiling import RECIPE, SUBJECT, record_trace


@pytest.mark.parametrize("per", ["draw", "pass", "frame"])
def test_a_frame_is_one_frame_whatever_the_contexts(profiler, per):
    result = profiler.cook(f"--per {per} -o out.trace.json -o out.txt", "6 fill=10 worker=5")
    assert [(frame["frame"], frame["context"], frame["contexts"], frame["values"]["vertices"])
            for frame in result.frames] == [(number, 0, 2, 45) for number in range(6)]
    assert (result.summary["frames"], result.summary["per_frame"]["vertices"]) == (6, 45)
    assert "\n6 frames" in (profiler.folder / "out.txt").read_text()

    for frame in result.frames:
        assert frame["values"]["gpu_time"] == sum(
            row["values"]["gpu_time"] for row in result.rows if row["frame"] == frame["frame"])
        assert frame["values"]["cpu_time"] <= frame["frame_time_ns"]

    events = json.loads((profiler.folder / "out.trace.json").read_text())["traceEvents"]
    slices = [event for event in events if event.get("cat") == "frame"]
    assert len(slices) == 2 * 6 and {each["args"]["vertices"] for each in slices} == {45}


def test_a_ratio_is_the_same_however_the_frame_is_cut(profiler):
    names = "PsEuActivePerThread,VsEuActivePerThread,fragments_per_primitive"
    by_draw, whole = (profiler.run(f"--per {per} -c {names}", "passes", 4, device="hsw")
                      for per in ("draw", "frame"))
    assert len(set(by_draw.column("PsEuActivePerThread"))) > 1
    assert by_draw.summary["per_frame"] == pytest.approx(whole.summary["per_frame"], rel=0.01)
    assert by_draw.frames[2]["values"] == pytest.approx(whole.frames[2]["values"], rel=0.01)
    assert list(by_draw.rows[0]["values"]) == names.split(",")


@pytest.mark.parametrize("device", ["hsw", "bdw"])
def test_every_ratios_equation_gives_what_the_driver_does(profiler, tmp_path, device):
    """Over one frame, the mean comes from the saved equation, and the row from the driver."""
    trace = record_trace(tmp_path / "passes.trace", "passes", 2)
    result = profiler.replay("--per frame --frames 1 -c all", trace, device=device,
                             CROCUS_SIM_OPTIONS="rates=dense")
    ratios = [metric for metric in result.data["metrics"] if not metric["additive"]]

    # The second reads a PERFCNT register, which no counter shows alone.
    assert {metric["name"] for metric in ratios if not metric["equation"]} <= {
        "ResultStatus", "GTRequestQueueFull"}

    (row,) = result.rows
    expected = {metric["name"]: row["values"][metric["name"]] for metric in ratios}
    assert sum(value > 0 for value in expected.values()) > len(ratios) / 2
    assert {name: result.summary["per_frame"][name] for name in expected} == pytest.approx(
        expected, rel=1e-5)


def test_a_draw_is_known_by_what_it_is(profiler):
    result = profiler.cook("", "8 clear cull=4 push=7 shade=4 pop fill fill finish")
    places = {row["draw"] for row in result.rows if row["label"] == "shade"}
    assert len(places) == 4

    draw, program, group = (result.summary[f"costliest_{kind}"][0]
                            for kind in ("draws", "programs", "groups"))
    assert (draw["name"], draw["count"], draw["frames"]) == ("group 7: shade", 8, 8)
    assert (program["label"], group["group"], group["count"]) == ("shade", "group 7", 8)

    times = [(row["label"], row["values"]["gpu_time"]) for row in result.rows]
    share = sum(time for label, time in times if label == "shade") / sum(time for _, time in times)
    assert program["share"] == draw["share"] == group["share"] == pytest.approx(share)
    assert {each["label"]: each["count"] for each in result.summary["costliest_programs"]} == {
        "shade": 8, "fill": 16, "specks": 2 * (0 + 1 + 2 + 3)}


def test_a_shader_is_one_under_all_its_names(profiler):
    result = profiler.cook("", "3 anew=4 finish")
    assert len(set(result.column("program"))) == 12
    assert [each["count"] for each in result.summary["costliest_programs"]] == [12]
    assert len(result.data["programs"]) == 1


def test_the_worst_frame_and_the_mean_follow_from_the_rows(profiler):
    result = profiler.cook("-c vertices", "6 calls=2 4:calls=500")
    for kind in ("programs", "passes"):
        (total,) = result.summary[f"costliest_{kind}"]
        assert total["worst_frame"] == 4
        assert total["mean"] == sum(result.column("vertices")) / 6


def test_a_costly_draw_has_its_sources_and_state(profiler):
    result = profiler.cook("", "2 shade=4 finish")
    draw = result.summary["costliest_draws"][0]
    sources = {each["stage"]: each["text"]
               for each in result.data["programs"][draw["program_id"]]["sources"]}
    assert "i < 150" in sources["fragment"] and "gl_VertexID" in sources["vertex"]

    state = result.data["states"][draw["state"]]
    assert (state["target"]["width"], state["target"]["height"]) == (256, 256)
    assert "SRC_ALPHA" in state["blending"] and state["textures"] == []


def test_ever_new_framebuffers_do_not_grow_the_tables(profiler):
    short, long = (profiler.cook("-c vertices,cpu_time", f"{frames} framebuffers=100")
                   for frames in (10, 30))
    assert len(short.data["passes"]) == len(long.data["passes"])
    assert len(long.data["states"]) == 1 and len(long.data["draws"]) <= 2
    assert len(long.rows) == 3000 == len(set(long.column("framebuffer")))
    assert long.data["passes"][-1]["framebuffer"] is None


def test_modelled_metrics_are_told_from_counted_ones(profiler):
    result = profiler.run("-c vertices,fragments,cpu_time -o out.txt -o out.trace.json", "passes",
                          2, device="hsw")
    origins = {"vertices": "counted", "fragments": "modelled", "cpu_time": "measured"}
    assert {metric["name"]: metric["origin"] for metric in result.data["metrics"]} == origins
    assert result.summary["verdict"]["modelled"]

    lines = [line.split() for line in (profiler.folder / "out.txt").read_text().splitlines()]
    assert {words[0]: words[-1] for words in lines if words and words[0] in origins} == origins
    assert "; fragments are modelled\n" in (profiler.folder / "out.txt").read_text()
    trace = json.loads((profiler.folder / "out.trace.json").read_text())
    assert trace["metadata"]["origins"] == origins


def test_nothing_is_modelled_on_a_real_driver(profiler):
    text = profiler.call("run", SUBJECT, "passes", 2).stdout
    assert "fragments" in text and "modelled" not in text


def test_repeats_give_the_median_run_and_the_spread(profiler):
    """Each run of the script draws twice as much as the last."""
    script = f'n=$(cat n 2>/dev/null || echo 1); echo $((2 * n)) >n; exec "{RECIPE}" 3 fill=$n'
    result = profiler.result("run", "--repeat", 3, "-o", "out.txt", "sh", "-c", script)
    assert (result.data["runs"], result.summary["frames"], len(result.rows)) == (3, 3, 3)
    assert result.summary["repeats"]["vertices"] == {"median": 6, "min": 3, "max": 12}
    assert [(frame["run"], frame["values"]["vertices"])
            for frame in result.data["repeated_frames"]] == [(1, 6)] * 3 + [(2, 12)] * 3
    assert "median of 3 runs" in (profiler.folder / "out.txt").read_text()
    assert math.isclose(profiler.report("", "result.json").summary["repeats"]["gpu_time"]["max"],
                        result.summary["repeats"]["gpu_time"]["max"])


def test_a_program_that_fails_is_not_repeated(profiler):
    result = profiler.cook("--repeat 3", "3 fill finish 1:exit=4", status=4)
    assert (result.data["runs"], result.data["exit_status"]) == (1, 4)


def test_a_replay_is_repeated_with_all_its_passes(profiler, passes_trace):
    result = profiler.replay("--repeat 2 -c vertices,SamplerTexels,L3Misses,EuTypedReads0",
                             passes_trace, device="hsw")
    assert result.data["replay_passes"] > 1 and result.data["complete"]
    assert [frame["values"]["vertices"] for frame in result.data["repeated_frames"]] == [
        frame["values"]["vertices"] for frame in result.frames]
