# SPDX-License-Identifier: MIT
"""The gate's three answers: on real runs where those are decisive, and else on made-up times."""

import json
import re

import pytest

from support.made_up_runs import MS, MadeUpRuns, steady, with_frames
from support.profiling import RECIPE, Profiler

PASS, FAIL, CANNOT_TELL = 0, 1, 2


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return MadeUpRuns(Profiler(tmp_path_factory.mktemp("gate")))


def gate(profiler, *words, status):
    found = json.loads(profiler.call("diff", "--json", "--fail-above", 10, *words,
                                     status=status).stdout)
    assert found["answer"] == ["pass", "fail", "cannot tell"][status]
    assert bool(found["reasons"]) == bool(status)
    return found


def judge(made, before, after, *flags, status, **after_options):
    return gate(made.profiler, *flags, *made.files("before", before), "--after",
                *made.files("after", after, **after_options), status=status)


def failing(found):
    return {each["name"] for each in found["metrics"] if each["fails"]}


@pytest.mark.parametrize("after, reason", [
    ("200 fill work=10", "frame_time went from"),
    ("200 fill 100:sleep=500", "slowest_frame went from"),
])
def test_a_real_slowdown_on_the_cpu_fails_with_one_run_of_each_side(profiler, after, reason):
    """On the simulated device, a frame of the baseline takes some microseconds."""
    profiler.cook("", "200 fill", output="before.json", device="hsw")
    profiler.cook("", after, output="after.json", device="hsw")
    found = gate(profiler, "before.json", "after.json", status=FAIL)
    assert reason in " ".join(found["reasons"])


def test_a_program_that_ends_early_does_not_pass(profiler):
    profiler.cook("", "200 fill finish", output="before.json", device="hsw")
    profiler.cook("", "200 fill finish 4:exit=0", output="after.json", device="hsw")
    for flags in [[], ["-c", "vertices"]]:
        found = gate(profiler, *flags, "before.json", "after.json", status=CANNOT_TELL)
        assert re.search("different work: .* 200 frames .* has [45] ", found["reasons"][0])


def test_a_gpu_hang_in_one_frame_does_not_pass(profiler):
    profiler.cook("", "200 fill finish", output="before.json", device="hsw")
    after = profiler.cook("", "200 fill finish", output="after.json", device="hsw",
                          CROCUS_SIM_OPTIONS="reset=100")
    assert 1 <= [frame["status"] for frame in after.frames].count("gpu reset") <= 2
    for names in ["gpu_time", "vertices", "instructions"]:
        found = gate(profiler, "-c", names, "before.json", "after.json", status=CANNOT_TELL)
        assert "after.json met a GPU reset" in found["reasons"][0]


def test_two_heavier_scenes_fail(profiler):
    triangles = {"light": 10, "heavy": 100, "light2": 12, "heavy2": 120}
    for name, count in triangles.items():
        profiler.cook("", f"3 fill={count}", output=f"{name}.json", device="hsw")
    found = gate(profiler, "light.json", "heavy.json", "--after", "light2.json", "heavy2.json",
                 status=FAIL)
    assert [(each["scene"], each["change_percent"], each["fails"]) for each in found["metrics"]
            if each["name"] == "vertices"] == [("recipe 3 fill=10", 20, True),
                                               ("recipe 3 fill=100", 20, True)]


def test_unchanged_times_pass(made):
    found = judge(made, steady(10, 1), steady(10, 2), status=PASS)
    assert [(each["name"], each.get("answer")) for each in found["metrics"]] == [
        ("frame_time", "pass"), ("p99", "pass"), ("slowest_frame", "pass"), ("hitches", "pass"),
        ("gpu_time", "pass"), ("vertices", None)]
    low, high = found["metrics"][0]["interval_percent"]
    assert -5 < low < 0 < high < 5


@pytest.mark.parametrize("times_ms, names", [
    ({100: 22}, {"hitches"}),
    ({100: 60}, {"hitches", "slowest_frame"}),
    (dict.fromkeys(range(50, 60), 14), {"p99"}),
    ({0: 900}, set()),
])
def test_what_a_mean_hides_is_judged(made, times_ms, names):
    """The frames take 10 ms, and frame 0 is the start-up."""
    found = judge(made, steady(10, 1), with_frames(steady(10, 2), times_ms),
                  status=FAIL if names else PASS)
    assert failing(found) == names


def test_a_hitch_that_gets_longer_fails(made):
    before, after = with_frames(steady(10, 1), {9: 30}), with_frames(steady(10, 2), {9: 90})
    assert failing(judge(made, before, after, status=FAIL)) == {"slowest_frame"}


def test_a_hitch_in_one_run_of_six_is_no_pass(made):
    after = steady(10, 2)
    after[4][100] = 500
    judge(made, steady(10, 1), after, status=CANNOT_TELL)


def test_names_narrow_the_gate_and_hold_a_tail_to_the_limit_itself(made):
    before, after = steady(4, 1), with_frames(steady(4, 2), dict.fromkeys(range(50, 60), 5))
    judge(made, before, after, status=PASS)
    found = judge(made, before, after, "-c", "P99,hitches", status=FAIL)
    assert [(each["name"], each["fails"]) for each in found["metrics"]] == [
        ("p99", True), ("hitches", False)]
    assert found["metrics"][0]["after"] == 5 * MS


def test_the_gpus_time_is_judged_where_the_frame_rate_is_capped(made):
    found = judge(made, steady(10, 1), steady(10, 2), gpu_share=0.6, status=FAIL)
    assert failing(found) == {"gpu_time"}


@pytest.mark.parametrize("runs, after_ms, frames, status", [
    (1, 10, 200, CANNOT_TELL), (1, 5, 200, CANNOT_TELL), (1, 18, 200, CANNOT_TELL),
    (1, 30, 200, FAIL), (1, 30, 5, CANNOT_TELL), (2, 10, 200, CANNOT_TELL), (2, 30, 200, FAIL),
])
def test_few_runs_pass_no_time_and_fail_only_a_gross_change(made, runs, after_ms, frames, status):
    found = judge(made, steady(10, 1, runs, frames), steady(after_ms, 2, runs, frames),
                  status=status)
    assert ("crocus-perf compare" in found["reasons"][-1]) == (status == CANNOT_TELL)
    assert ("over twice what the limit allows" in found["reasons"][0]) == (status == FAIL)


def test_noise_cannot_tell_and_says_how_many_runs_would(made):
    def noisy(runs):
        return steady(10, 1, runs, 20, noise=0.12), steady(10, 2, runs, 20, noise=0.12)

    found = judge(made, *noisy(6), "-c", "frame_time", status=CANNOT_TELL)
    needed = found["metrics"][0]["pairs_needed"]
    assert f"About {needed} pairs of runs would settle it" in found["reasons"][0]
    judge(made, *noisy(60), "-c", "frame_time", status=PASS)


@pytest.mark.parametrize("overhead_ms, status", [(0, PASS), (7, CANNOT_TELL)])
def test_the_profilers_overhead_does_not_make_a_slowdown_pass(made, overhead_ms, status):
    """Half a millisecond is 5% of these frames, but 17% of the 3 ms that are the program's own."""
    def file(name, runs):
        data = made.data(runs)
        for frame in data["frames"]:
            frame["time_ns"] = {**frame["time_ns"], "profiler": overhead_ms * MS}
        return made.write(name, data)

    found = gate(made.profiler, "-c", "frame_time", file("old.json", steady(10, 1)),
                 file("new.json", steady(10.5, 2)), status=status)
    assert ("--per frame" in " ".join(found["reasons"])) == bool(status)


def test_a_program_that_never_swaps_is_judged_by_its_elapsed_time(profiler):
    for name, steps in [("before", "fill finish"), ("after", "fill sleep=1500 fill finish")]:
        profiler.cook("", f"1 {steps} exit=0", output=f"{name}.json", device="hsw")
    found = gate(profiler, "-c", "elapsed_time", "before.json", "after.json", status=FAIL)
    assert found["metrics"][0]["after"] > 1500 * MS


def test_one_file_that_is_given_six_times_is_one_run(made):
    before, after = made.file("old", steady(10, 1, 1)), made.file("new", steady(10, 2, 1))
    found = gate(made.profiler, *[before] * 6, "--after", *[after] * 6, status=CANNOT_TELL)
    assert found["before"]["runs"] == found["after"]["runs"] == 1
    assert "same profile" in gate(made.profiler, before, before, status=PASS)["warnings"][0]


def test_a_frame_limiter_is_pointed_out(made):
    def file(name, seed):
        data = made.data(steady(10, seed))
        for frame in data["frames"]:
            frame.update(cause="idle", culprit=None,
                         cause_ns={**dict.fromkeys(frame["cause_ns"], 0), "idle": 10 * MS})
        return made.write(name, data)

    found = gate(made.profiler, file("old.json", 1), file("new.json", 2), status=PASS)
    assert "frame limiter" in found["warnings"][-1]


def test_drift_that_both_sides_share_cancels_out(made):
    def drifting(frame_ms, seed):
        return [[time * 1.3 ** number for time in run]
                for number, run in enumerate(steady(frame_ms, seed))]

    judge(made, drifting(10, 1), drifting(10, 2), status=PASS)
    assert "frame_time" in failing(judge(made, drifting(10, 1), drifting(12, 2), status=FAIL))


def test_repeats_are_judged_like_files_with_a_warning(made):
    before, after = steady(10, 1), steady(13, 2)
    files = judge(made, before, after, status=FAIL)
    repeats = gate(made.profiler, made.file("old", before), made.file("new", after), status=FAIL)
    assert repeats["metrics"] == files["metrics"]
    assert "drift" in repeats["warnings"][0] and not files["warnings"]


def test_every_run_of_the_side_with_more_runs_counts(made):
    after = steady(10, 2, runs=12)
    judge(made, steady(10, 1), after, status=PASS)
    after[11] = [3 * time for time in after[11]]
    judge(made, steady(10, 1), after, status=CANNOT_TELL)


def scene(made, name, program, level, frame_ms):
    return made.files(f"{name}-{level}", steady(frame_ms, 1 if name == "old" else 2, frames=30),
                      command=[program, "--level", level])


@pytest.mark.parametrize("program", ["new/game", "new/game-2"])
def test_scenes_are_paired_by_their_commands_and_judged_apart(made, program):
    """The gain in the large scene would hide the loss in the small one."""
    before = scene(made, "old", "old/game", "cave", 5) + scene(made, "old", "old/game", "city", 50)
    after = scene(made, "new", program, "city", 30) + scene(made, "new", program, "cave", 6)
    found = gate(made.profiler, "-c", "frame_time", *before, "--after", *after, status=FAIL)
    assert [(each["scene"], each["fails"]) for each in found["metrics"]] == [
        ("game --level cave", True), ("game --level city", False)]


def test_a_scene_that_one_side_lacks_is_no_pass(made):
    before = scene(made, "old", "game", "cave", 5) + scene(made, "old", "game", "city", 50)
    found = gate(made.profiler, *before, "--after", *scene(made, "new", "game", "cave", 5),
                 status=CANNOT_TELL)
    assert "--level city" in found["reasons"][0]


def cut_to(runs, counts):
    return [run[:count] for run, count in zip(runs, counts, strict=True)]


@pytest.mark.parametrize("before, after, after_ms, status", [
    ([200] * 6, [200] * 5 + [199], 10, CANNOT_TELL),
    ([200] * 6, [4] * 6, 20, FAIL),
    ([200, 199, 201, 200, 198, 200], [250, 249, 251, 250, 252, 250], 8, PASS),
    ([200, 199, 201, 200, 198, 200], [100, 101, 99, 100, 100, 102], 10, CANNOT_TELL),
])
def test_only_a_scene_of_a_set_duration_may_differ_in_its_frames(made, before, after, after_ms,
                                                                 status):
    judge(made, cut_to(steady(10, 1, frames=260), before),
          cut_to(steady(after_ms, 2, frames=260), after), status=status)


def test_a_capture_by_duration_may_differ_in_its_frames(made, profiler):
    assert profiler.cook("--duration 30", "2 fill", device="hsw").data["timed_capture"] is True
    files = [made.file("old", steady(10, 1, 1, 100), timed_capture=True),
             made.file("new", steady(8, 2, 1, 125), timed_capture=True)]
    gate(made.profiler, "-c", "vertices", *files, status=PASS)


@pytest.mark.parametrize("member, value, reason", [("device", "another GPU", "different devices"),
                                                   ("per", "pass", "different values of --per")])
def test_times_from_unlike_runs_do_not_pass_but_counts_do(made, member, value, reason):
    runs = steady(10, 1), steady(10, 2)
    found = judge(made, *runs, status=CANNOT_TELL, **{member: value})
    assert reason in found["reasons"][0]
    judge(made, *runs, "-c", "vertices", status=PASS, **{member: value})


def test_a_rate_fails_when_it_falls(profiler):
    counters = "fps=1e9/frame_time"
    data = profiler.result("run", "--per", "frame", "-c", counters, RECIPE, 3, "fill").data
    assert data["inputs"] == ["frame_time"]
    for name, frame_ms in [("fast", 10), ("slow", 13)]:
        for run in range(6):
            for frame in data["frames"]:
                frame["inputs"] = [frame_ms * MS + run * frame_ms ** 4]
            (profiler.folder / f"{name}{run}.json").write_text(json.dumps(data))

    fast, slow = ([f"{name}{run}.json" for run in range(6)] for name in ("fast", "slow"))
    [fps] = gate(profiler, "-c", "fps", *fast, "--after", *slow, status=FAIL)["metrics"]
    assert fps["change_percent"] == pytest.approx(-23, abs=1) and fps["higher_is_better"]
    gate(profiler, "-c", "fps", *slow, "--after", *fast, status=PASS)


def test_the_user_can_say_that_more_is_better(profiler):
    for name, count in [("few", 1), ("many", 2)]:
        profiler.cook("-c vertices", f"2 fill={count}", output=f"{name}.json", device="hsw")
    flags = ["-c", "vertices", "--higher-is-better"]
    gate(profiler, *flags, "vertices", "few.json", "many.json", status=PASS)
    gate(profiler, *flags, "vertices", "many.json", "few.json", status=FAIL)
    found = gate(profiler, *flags, "vertecis", "many.json", "few.json", status=CANNOT_TELL)
    assert "no metric 'vertecis'; nearest: vertices" in found["reasons"][0]
