# SPDX-License-Identifier: MIT
"""Causes, culprits and bottlenecks of frames that mix several kinds of slowness.

No test here depends on the machine's speed or load. A planted cause either is drawing, beside which
the rest is next to nothing, or is sized by outweigh.h. Rules with a threshold in milliseconds are
tested on made-up times in tests/analysis, and on real ones by `scripts/bench causes`.
"""

import json
import re

import pytest

from support.profiling import LONGER_THAN_THE_CONTEXT_CLOCK, without_samples


def cook(profiler, flags, recipe, **options):
    return profiler.unstarved(profiler.cook(flags, recipe, **options))


@pytest.mark.parametrize("per", ["draw", "frame"])
@pytest.mark.parametrize("steps, cause", [
    ("shade=2", "gpu"),  # the program never waits for it
    ("shade=2 read=1", "gpu"),  # it waits inside a readback
    ("fill ^work fill finish", "program"),  # within the frame's timer
    ("fill ^sleep fill finish", "idle"),
    ("fill ^download fill finish", "readback"),
    ("fill ^upload fill finish", "upload"),
])
def test_a_wait_goes_to_what_it_waited_for(profiler, per, steps, cause):
    verdict = cook(profiler, f"--per {per} --frames 3-", f"7 {steps}").summary["verdict"]
    assert verdict["cause"] == cause
    assert (verdict["bottleneck"] == "CPU") == (cause not in ("gpu", "idle"))


@pytest.mark.parametrize("step, cause, culprit", [
    ("upload=30", "upload", {"call": "glTexSubImage2D", "bytes": 4096 * 4096 * 4}),
    ("download=30", "readback", {"call": "glGetTexImage", "bytes": 4096 * 4096 * 4}),
    ("shade=20", "gpu", {"call": "glDrawArrays", "label": "shade"}),
])
def test_a_hitch_names_its_culprit(profiler, step, cause, culprit):
    result = cook(profiler, "--frames 2-", f"12 0:upload 0:shade fill 9:{step} finish")
    (slowest,) = (frame for frame in result.summary["slowest_frames"] if frame["frame"] == 9)
    assert (slowest["cause"], slowest["hitch"]) == (cause, True)
    assert culprit.items() <= slowest["culprit"].items()
    assert slowest["culprit"]["text"] in profiler.call(
        "report", "--frames", 9, "result.json").stdout

    if cause != "gpu":
        assert re.search(r"; 30 such calls took .* for 2\.01 GB$", slowest["culprit"]["text"])

    ranks = [frame["rank_ns"] for frame in result.summary["slowest_frames"]]
    assert ranks == sorted(ranks, reverse=True) and len(ranks) == 10


def test_a_hitch_is_blamed_on_the_program_that_grew(profiler):
    """The steady program is the costlier one even in the hitch."""
    data = without_samples(profiler.cook("", "8 shade fill fill finish").data)
    for frame in data["frames"]:
        del frame["cause"]
        frame["time_ns"] = {"wait": 340e6 if frame["frame"] == 6 else 202e6}
    for row in data["rows"]:
        row["values"]["gpu_time"] = (
            200e6 if row["label"] == "shade" else 70e6 if row["frame"] == 6 else 1e6)
    (profiler.folder / "edited.json").write_text(json.dumps(data))

    usual, hitch = profiler.report("", "edited.json").frames[5:7]
    assert (usual["hitch"], usual["culprit"]["label"]) == (False, "shade")
    assert hitch["hitch"] and re.fullmatch(r'2 draws with shader program \d+ "fill", 140 ms',
                                           hitch["culprit"]["text"])


@pytest.mark.parametrize("device, gpu_ms, cause", [
    ("a GPU", 2, "idle"), ("a GPU", 15, "gpu"), ("llvmpipe", 0.1, "program"),
])
def test_a_draw_that_blocks_is_the_gpus_only_while_it_works(profiler, device, gpu_ms, cause):
    """The rest is vsync, or on llvmpipe a wait in the profiler's own flush."""
    data = without_samples(profiler.cook("", "3 fill").data)
    data["device"] = device
    for frame, row in zip(data["frames"], data["rows"]):
        del frame["cause"]
        frame["time_ns"] = {"gpu": 15.7e6, "program": 1e6}
        frame["values"]["gpu_time"] = row["values"]["gpu_time"] = gpu_ms * 1e6
    (profiler.folder / "edited.json").write_text(json.dumps(data))
    assert profiler.report("", "edited.json").summary["verdict"]["cause"] == cause


def test_without_gpu_time_a_wait_has_no_cause(profiler):
    verdict = cook(profiler, "-c vertices", "4 shade=4 finish").summary["verdict"]
    assert (verdict["cause"], verdict["bottleneck"]) == ("unknown", "unknown")


def test_a_wait_for_a_preempted_draw_is_no_readback(profiler):
    """The fourth draw is in frame 1, and loses its time."""
    result = cook(profiler, "-c gpu_time", "3 fill shade finish", device="skl",
                  CROCUS_SIM_OPTIONS=LONGER_THAN_THE_CONTEXT_CLOCK)
    assert [(frame["status"], frame["cause"] == "unknown") for frame in result.frames] == [
        ("exact", False), ("preempted", True), ("exact", False)]


@pytest.mark.parametrize("per, bottleneck", [("draw", "vertex"), ("frame", "unknown")])
def test_a_cheap_background_does_not_hide_costly_vertices(profiler, per, bottleneck):
    """A frame's sums have many fragments for each vertex, so they must not be trusted."""
    result = cook(profiler, f"--per {per}", "5 fill transform=50000 finish")
    assert result.summary["verdict"]["bottleneck"] == bottleneck


def test_frames_that_are_measured_whole_do_not_hide_the_bottleneck(profiler):
    result = cook(profiler, "--every 4", "9 fill transform=50000 finish")
    assert result.summary["verdict"]["bottleneck"] == "vertex"


def test_one_look_up_in_a_large_texture_is_not_blamed_on_the_shader(profiler):
    verdict = cook(profiler, "", "4 sample=50 finish").summary["verdict"]
    assert (verdict["cause"], verdict["bottleneck"]) == ("gpu", "unknown")
    assert "--explain to find out whether the shader or the sampler" in verdict["reason"]


def test_the_memory_limit_is_the_users(profiler):
    def verdict(flags):
        result = profiler.run(f"--per frame {flags}", "bound_by", "memory", device="hsw")
        return result.summary["verdict"], result.data["memory_limit"]

    found, limit = verdict("--memory-bandwidth 12.8")
    assert (found["gpu_bottleneck"], limit["gb_s"]) == ("memory", 12.8)
    assert any("12.8 GB/s" in figure for figure in found["figures"])
    assert verdict("--memory-bandwidth 500GB/s")[0]["gpu_bottleneck"] != "memory"

    found, limit = verdict("")
    assert found["gpu_bottleneck"] != "memory" and limit is None
    assert any("--memory-bandwidth" in figure for figure in found["figures"])


@pytest.mark.parametrize("text", ["0", "-3", "fast", "inf", "12 MB/s"])
def test_a_wrong_memory_limit_is_refused(profiler, text):
    assert text in profiler.call("run", "--memory-bandwidth", text, "true", status=2).stderr
