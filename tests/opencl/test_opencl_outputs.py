# SPDX-License-Identifier: MIT
"""The totals, the verdict and the outputs. Planted times come from an edited profile."""

import collections
import json
import random
import shutil

import pytest

from support import opencl, profiling

MS = 10**6
US = 10**3


@pytest.fixture
def analyse(profiler, profile):
    """Saves a profile with these commands, and returns it as `report` makes it anew."""
    template = profile("waiting", 1).data

    def report(commands, build_ns=0, device=(), output="result.json"):
        member = template["opencl"]
        member["programs"][0].update(start_ns=-build_ns, build_time_ns=build_ns)
        member["devices"][0].update(device)
        (profiler.folder / "planted.json").write_text(json.dumps({**template, "rows": commands}))
        return profiler.result("report", "planted.json", output=output).data
    return report


def command(start, duration, label="k", wait=False, sizes=(4096, 64), **values):
    """Enqueued 2 us before it starts. A wait ends 5 us after it does."""
    items, group = sizes
    return {
        "api": "OpenCL", "frame": None, "queue": 0, "program": 0, "status": "exact",
        "call": opencl.KERNEL_CALL if label else "clEnqueueWriteBuffer", "label": label,
        "kind": "kernel" if label else "transfer", "direction": None if label else "to device",
        "start_ns": start - 2 * US, "device_start_ns": start,
        "wait_start_ns": start if wait else None,
        "global_size": [items], "local_size": group and [group],
        "values": {"gpu_time": duration, "cpu_time": 2 * US, "submit_time": US,
                   "wait_time": duration + 5 * US if wait else None, "work_items": items,
                   "max_work_group": 1024, "preferred_multiple": 32, **values},
    }


def series(period, duration, **options):
    return [command(10 * US + index * period, duration, **options) for index in range(50)]


@pytest.mark.parametrize("bottleneck, commands, build_ns", [
    ("kernels", series(MS, 900 * US), 10 * MS),
    ("kernels", series(MS, 900 * US, wait=True), 0),
    ("transfers", series(MS, 600 * US, label="") + series(MS, 100 * US), 0),
    ("building", series(MS, 900 * US), 100 * MS),
    ("building", [command(90 * MS, MS, submit_time=80 * MS)], 0),
    ("launch overhead", series(3 * US, 500), 0),
    ("launch overhead", series(7 * US, 6 * US), 0),
    ("launch overhead", series(60 * US, 12 * US, profiler_time=50 * US), 0),
    ("host waits", series(8 * US, US, wait=True), 0),
    ("host waits", series(MS, 400 * US, wait=True), 0),
    ("host", series(MS, 10 * US, wait=True), 0),
    ("host", series(MS, 400 * US), 0),
    ("unknown", [{**command(0, 0), "status": "failed", "device_start_ns": None}], MS),
], ids=lambda value: value if isinstance(value, str) else "")
def test_the_verdict_names_the_planted_cause(analyse, bottleneck, commands, build_ns):
    data = analyse(commands, build_ns)

    assert data["opencl"]["verdict"]["bottleneck"] == bottleneck
    assert data["summary"]["verdict"]["bottleneck"] == bottleneck
    assert sum(data["opencl"]["time_ns"].values()) == data["opencl"]["span_ns"]


def test_work_groups_that_fit_badly_are_pointed_out(analyse):
    launches = {
        "good": {"sizes": (2**20, 256)},
        "nearly": {"sizes": (250000, 250)},
        "chosen": {"sizes": (10**6, None)},
        "lanes": {"sizes": (33000, 33)},
        "spread": {"sizes": (512, 256)},
        "prime": {"sizes": (1000003, None)},
        "local": {"sizes": (2**20, 32), "local_memory": 40000},
    }
    member = analyse(
        [command(index * MS, MS, name, **launch)
         for index, (name, launch) in enumerate(launches.items())],
        device={"type": "GPU", "compute_units": 20, "local_memory": 49152, "max_work_group": 1024},
    )["opencl"]
    advice = {kernel["name"]: kernel["advice"] for kernel in member["kernels"]}

    assert [advice.pop(name) for name in ("good", "nearly", "chosen")] == [None] * 3
    assert "33 uses 52%" in advice["lanes"]
    assert "2 of the device's 20" in advice["spread"]
    assert "divides its 1000003" in advice["prime"]
    assert "40000 of the 49152" in advice["local"]
    assert f"lanes: {advice['lanes']}" in member["verdict"]["figures"]


def test_the_verdict_has_no_advice_on_a_kernel_that_takes_no_time(analyse):
    member = analyse([command(MS, 500 * MS, "good", sizes=(2**20, 256)),
                      command(600 * MS, MS, "lanes", sizes=(33000, 33))])["opencl"]

    assert member["kernels"][1]["advice"]
    assert "lanes" not in " ".join(member["verdict"]["figures"])


def test_overlaps_count_once_in_any_order_and_number(analyse):
    chance = random.Random(1)
    spans = [(chance.randrange(10**6), chance.randrange(1, 30)) for _ in range(40000)]
    tick = 10 * US
    busy = {moment for start, length in spans for moment in range(start, start + length)}
    member = analyse([command(start * tick, length * tick) for start, length in spans])["opencl"]

    assert member["devices"][0]["busy_ns"] == member["time_ns"]["kernels"] == len(busy) * tick
    assert member["kernels"][0]["total_ns"] == sum(length for _, length in spans) * tick


def test_a_saved_profile_gives_the_same_again(profiler):
    script = f"{opencl.SUBJECT} transfers; {opencl.SUBJECT} failing; {opencl.SUBJECT} sizes"
    suffixes = [".json", ".csv", ".txt", ".trace.json"]
    profiler.call("run", *[f"--output=live{each}" for each in suffixes], "--", "sh", "-c", script)
    profiler.call("report", "live.json", *[f"--output=saved{each}" for each in suffixes])

    for suffix in suffixes:
        live, saved = [(profiler.folder / (name + suffix)).read_text()
                       for name in ("live", "saved")]
        read = json.loads if suffix.endswith("json") else str
        assert read(saved) == read(live)


@pytest.mark.parametrize("damage", [{"queue": 7}, {"kind": "other"}, {"device_start_ns": None}])
def test_a_damaged_row_is_an_error(profiler, profile, damage):
    data = profile("waiting", 1).data
    data["rows"][0].update(damage)
    (profiler.folder / "damaged.json").write_text(json.dumps(data))

    assert "OpenCL" in profiler.call("report", "damaged.json", status=1).stderr


def test_the_summary(profiler):
    process = profiler.call("run", "--", opencl.SUBJECT, "spinning", 1000)

    assert "OpenCL: 2 commands" in process.stdout
    assert "spin: a work group of 1 uses" in process.stdout
    assert "frame" not in process.stdout
    assert "warning" not in process.stderr


def test_a_devices_name_stays_text(profiler):
    summary = profiler.call("run", "--", opencl.FOLDER / "mock_loader").stdout
    profiler.call("run", "-o", "rows.csv", "--", opencl.FOLDER / "mock_loader")

    assert "=Twin <b>" in summary and "\033" not in summary
    assert profiling.read_csv(profiler.folder / "rows.csv")[0]["device"].startswith("'=Twin")


def test_the_csv_has_the_rows_of_the_json(profiler):
    result = profiler.result("run", "-o", "rows.csv", "--", "sh", "-c",
                             f"{opencl.SUBJECT} sizes; {opencl.SUBJECT} transfers")
    lines = profiling.read_csv(profiler.folder / "rows.csv")

    for name in ["call", "label", "start_ns", "status", "queue", "direction", "gpu_time",
                 "cpu_time", "queue_time", "bytes", "local_memory"]:
        assert [line[name] for line in lines] == [
            "" if value is None else str(value) for value in result.column(name)]
    assert (lines[2]["global_size"], lines[2]["local_size"], lines[2]["frame"]) == ("8x4x2", "", "")


def track_names(events):
    return {event["tid"]: event["args"]["name"] for event in events
            if event["name"] == "thread_name"}


def test_the_trace_has_a_track_for_each_queue_at_the_devices_times(profile):
    result = profile("timed", 5, output="result.trace.json")
    events = result.data["traceEvents"]
    slices = [event for event in events if event["name"] == "spin"]
    times = [tuple(map(int, line.split()))[2:] for line in result.process.stdout.splitlines()]

    for queue in (0, 1):
        ours = [each for each in slices if track_names(events)[each["tid"]] == f"Queue {queue}"]
        theirs = times[queue::2]
        assert [round(each["dur"] * US) for each in ours] == [end - start for start, end in theirs]
        assert [(each["ts"] - ours[0]["ts"]) * US for each in ours] == pytest.approx(
            [start - theirs[0][0] for start, _ in theirs], rel=0.01, abs=200 * US)


def test_overlapping_slices_never_share_a_track(analyse):
    events = analyse([command(index * US, MS) for index in range(40)],
                     output="result.trace.json")["traceEvents"]
    phases = [event["ph"] for event in events if event["name"] == "k"]

    assert len({event["tid"] for event in events if event["ph"] == "X" and event["name"] == "k"}
               ) == phases.count("X") == 32
    assert phases.count("b") == phases.count("e") == 8


def diff_of_four_runs(profiler, status):
    """Copies of before.json and after.json stand for runs that have no noise."""
    before, after = ([shutil.copy(profiler.folder / f"{side}.json",
                                  profiler.folder / f"{side}-{run}.json") for run in range(4)]
                     for side in ("before", "after"))
    return profiler.call("diff", "--fail-above", 20, *before, "--after", *after, status=status)


@pytest.mark.parametrize("after, status", [
    ({"big": 100, "small": 10}, 0),
    ({"big": 50, "small": 10}, 0),
    ({"big": 140, "small": 10}, 1),
    ({"big": 90, "small": 20}, 1),
    ({"big": 100, "small": 10, "new": 50}, 1),
    ({"big": 100}, 2),
])
def test_diff_gates_on_each_kernels_total(profiler, analyse, after, status):
    for name, totals in (("before", {"big": 100, "small": 10}), ("after", after)):
        analyse([each for kernel, total in totals.items()
                 for each in series(10 * MS, total * MS // 50, label=kernel)],
                output=f"{name}.json")
    process = diff_of_four_runs(profiler, status)

    assert all(f"kernel:{name}" in process.stdout + process.stderr for name in {"big", *after})


def test_diff_judges_two_kernels_of_one_name_apart(profiler, profile):
    data = profile("waiting", 1).data
    [first] = programs = data["opencl"]["programs"]
    programs.append({**first, "key": "b2", "source": "kernel void k() {}"})
    for name, small in (("before", MS), ("after", 2 * MS)):
        data["rows"] = [{**each, "program": program} for program, time in enumerate([8 * MS, small])
                        for each in series(10 * MS, time)]
        (profiler.folder / f"{name}.json").write_text(json.dumps(data))

    assert diff_of_four_runs(profiler, 1).stdout.startswith("FAIL: kernel:k#2 got worse")


def test_diff_fails_a_slower_host(profiler, analyse):
    for name, period in (("before", 10 * MS), ("after", 30 * MS)):
        analyse(series(period, MS), output=f"{name}.json")
    process = profiler.call("diff", "before.json", "after.json", "--fail-above", 10, status=1)

    assert process.stdout.startswith("FAIL: elapsed_time got worse")


def test_diff_does_not_pass_a_program_that_stopped_launching(profiler, analyse):
    for name, count in (("before", 50), ("after", 4)):
        analyse(series(10 * MS, MS)[:count], output=f"{name}.json")
    process = diff_of_four_runs(profiler, 2)

    assert "50 commands before the change, and only 4 after it" in process.stderr
    assert "Kernels whose time changed most" in process.stdout


def test_diff_takes_a_kernels_median_over_several_files(profiler, analyse):
    totals = {"a.json": 300, "b.json": 100, "c.json": 200}
    for name, total in totals.items():
        analyse(series(10 * MS, total * MS // 50, label="big"), output=name)
    process = profiler.call("diff", "--json", "-c", "big", *totals, "--after", "b.json")
    one = profiler.call("diff", "--json", "-c", "big", "c.json", "b.json")
    [change], [middle] = (json.loads(each.stdout)["metrics"] for each in (process, one))

    assert change["before"] == middle["before"]
    assert change["change_percent"] == pytest.approx(-50)
    assert change["before_spread_percent"] == pytest.approx(100)


def test_diff_does_not_pass_a_run_that_left_kernels_untimed(profiler, profile):
    profile("waiting", 3, output="before.json")
    profile("stuck", 3, output="after.json")

    assert "unfinished" in profiler.call("diff", "before.json", "after.json", "--fail-above", 1000,
                                         status=2).stderr
    assert "after.json is incomplete" in profiler.call(
        "diff", "before.json", "--after", "before.json", "after.json", "--fail-above", 1000,
        status=2).stderr


def test_diff_judges_repeated_runs_by_their_median(profiler, profile):
    before = profile("spinning", 100, flags="--repeat 3", output="before.json").data["opencl"]
    profile("spinning", 100000, flags="--repeat 3", output="after.json")
    totals = sorted(kernel["total_ns"] for run in (before, *before["repeats"])
                    for kernel in run["kernels"] if kernel["name"] == "spin")
    process = profiler.call("diff", "before.json", "after.json", "-c", "spin", "--json")
    [change] = json.loads(process.stdout)["metrics"]

    assert len(totals) == 3
    assert (change["name"], change["before"]) == ("kernel:spin", totals[1])
    assert change["after"] > change["before"]


def test_diff_says_when_a_range_of_frames_leaves_out_repeated_runs(profiler, profile):
    for name in ["before.json", "after.json"]:
        profile("spinning", 100, flags="--repeat 3", output=name)
    whole, narrowed = (profiler.call("diff", "before.json", "after.json", *flags)
                       for flags in ([], ["--frames", "0-5"]))

    assert "3 runs" in whole.stdout and "only the first run" not in whole.stderr
    assert "3 runs" not in narrowed.stdout and "only the first run" in narrowed.stderr


def test_kernels_are_totalled_by_their_code(profiler, profile):
    result = profile("namesakes", flags="-o out.txt")
    kernels, programs = (result.data["opencl"][name] for name in ("kernels", "programs"))
    assert sorted((each["name"], each["count"]) for each in kernels) == [("add", 2), ("add", 4)]
    assert {each["id"]: each["count"] for each in kernels} == collections.Counter(
        result.column("kernel_id"))
    assert [(each["source"] is None, each["same_source_as"]) for each in programs[1:]] == [
        (False, None), (True, 1), (True, 1)]
    assert "add (program 2)" in (profiler.folder / "out.txt").read_text()
    assert profiler.report("", "result.json").data["opencl"]["kernels"] == kernels

    shared = profiler.report("--no-sources", "result.json")
    assert "get_global_id" not in json.dumps(shared.data)
    assert profiler.report("", "again.json").data["opencl"]["kernels"] == kernels


@pytest.mark.parametrize("waits", [0, 1])
def test_the_time_until_a_user_event_is_the_hosts(profile, waits):
    result = profile("gated", waits)
    free, held = result.rows
    assert free["released_ns"] is None and held["released_ns"] >= held["start_ns"] + 500 * MS
    assert result.data["opencl"]["time_ns"]["host"] >= 490 * MS


def test_the_host_verdict_names_the_function(profile):
    result = profile("preparing")
    verdict = result.data["opencl"]["verdict"]
    assert (verdict["bottleneck"], verdict["culprit"]["function"]) == ("host", "prepare_input")
    assert verdict["culprit"]["text"] in " ".join(verdict["figures"])
    assert result.summary["costliest_functions"][0]["function"] == "prepare_input"


def test_the_summary_gives_the_rate_of_transfers_with_its_unit(analyse, profiler):
    analyse([command(10 * US, MS, label="", bytes=2 * 10**6, bytes_per_second=2 * 10**9)])
    lines = profiler.call("report", "planted.json").stdout.splitlines()
    header, transfer = lines[lines.index("Transfers") + 1:][:2]

    assert lines[0].startswith("OpenCL: 1 command in ")
    assert header.split() == ["time", "count", "size", "rate", "direction"]
    assert transfer.split() == "1 ms 1 2 MB 2 GB/s to device".split()
