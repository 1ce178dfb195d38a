# SPDX-License-Identifier: MIT
"""The doctor passes a sound device, finds each fault, and tells the unknowns apart."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import places, sim_log
from support.command import environment, run, run_json

CHECKS = ["device", "kernel", "permissions", "stream", "timestamp", "clock", "long-span"]
# Each question, and the simulator's switch that makes its answer yes.
ON_ALL_OA = {"restart-zeroes-counters": "restart_zeroes", "newest-report-waits": "newest_waits"}
ON_PREEMPTING = {"context-clock-jitters": "ctx_timestamp_jitter", "switch-is-quick": "quick_switch"}
SWITCHES = {
    "hsw": {**ON_ALL_OA, "foreign-work-stops-timer": "foreign_stops_timer",
            "foreign-report-dropped": "foreign_rpc_dropped", "idle-stops-clock": "idle_stops_clock",
            "demoted-batch-drops-writes": "demoted_drops_writes"},
    "bdw": {**ON_ALL_OA, "oa-pointers-hidden": "oa_pointers_hidden"},
    "skl": {"restart-zeroes-counters": "restart_zeroes", **ON_PREEMPTING},
    "ehl": {"context-clock-fast": "ctx_timestamp_fast",
            "context-clock-crystal": "ctx_timestamp_crystal",
            "restart-zeroes-counters": "restart_zeroes", **ON_PREEMPTING},
    "adl": {"oar-clock-global": "oar_clock_global", "oag-reads-refused": "oag_reads_refused",
            "oag-clock-hidden": "oag_clock_hidden", **ON_PREEMPTING},
    "ilk": {"register-store-dropped": "gen4_srm_dropped"},
}


def verdicts(report):
    return {name: check["verdict"] for name, check in report["checks"].items()}


@pytest.mark.parametrize("device", SWITCHES)
def test_it_passes_a_sound_device_and_answers_each_unknown(device, tmp_path):
    def examine(switch):
        log = tmp_path / f"{switch}.jsonl"
        variables = environment(f"{switch}=1" if switch else "", CROCUS_SIM_LOG=log)
        return run_json(device, "doctor", "--risk-hang", env=variables), sim_log.Log(log)

    switches = [None, *SWITCHES[device].values()]
    with ThreadPoolExecutor(len(switches)) as pool:
        outcomes = list(pool.map(examine, switches))

    for switch, (report, log) in zip(switches, outcomes):
        answers = {question: entry["answer"] for question, entry in report["unknowns"].items()
                   if entry["answer"] != "not tried"}
        preempts = log.description["verx10"] >= 90
        if preempts:
            # Their simulated kernel is Linux 6.12, which always holds the newest report back.
            assert answers.pop("newest-report-waits") == "yes"
        if device == "ilk":
            assert answers.pop("timestamp-in-upper-dword") == "yes"
        # Refused reads hide the clock too.
        in_effect = {switch, "oag_clock_hidden" if switch == "oag_reads_refused" else switch}
        assert answers == {question: "yes" if own in in_effect else "no"
                           for question, own in SWITCHES[device].items()}
        # Nothing that could hang a GPU: only the one batch that is demoted on purpose.
        assert [each["kind"] for each in log.events("violation")] == ["demoted"] * (device == "hsw")
        if device != "ilk":
            assert verdicts(report) == dict.fromkeys(CHECKS + ["preemption"] * preempts, "ok")


@pytest.mark.parametrize("device, options", [
    ("kbl", "rival=100us,desktop=240"), ("icl", "unknowns=1"), ("rpl", "unknowns=1"),
    ("icl", "ctx_timestamp_crystal=1"), ("icl", "ctx_timestamp_hz=12470000"),
    ("tgl-80", "paranoid=1,add_set=all,timeslice=50us,rival=100us")])
def test_a_busy_or_awkward_device_is_no_fault(device, options):
    assert run_json(device, "doctor", env=environment(f"fatal=1,{options}"))["ok"]


def test_another_contexts_report_command_is_sent_only_on_request_and_last(tmp_path):
    def contexts_of_reports(*words):
        log = tmp_path / f"log{len(words)}"
        run("hsw", "doctor", *words, env=environment(CROCUS_SIM_LOG=log))
        return [event["ctx"] for event in sim_log.Log(log).events("rpc")]

    assert len(set(contexts_of_reports())) == 1
    *earlier, last = contexts_of_reports("--risk-hang")
    assert len(set(earlier)) == 1 and last not in earlier


@pytest.mark.parametrize("device, options, check, cure", [
    ("hsw", "paranoid=1", "permissions", "sudo crocus-perf setup"),
    ("chv", "paranoid=1,add_set=all", "permissions", "perf_stream_paranoid=0"),
    ("skl", "paranoid=1,add_set=all", "permissions", "perf_stream_paranoid=0"),
    ("tgl", "paranoid=1", "permissions", "sudo crocus-perf setup"),
    ("bdw", "oa_held=1", "stream", "stop the other profiler"),
    ("snb", "speed=2", "timestamp", "send the block"),
    ("hsw", "mute=1", "long-span", "send the block"),
    ("chv", "mute=1", "long-span", "send the block"),
    ("tgl", "mute=1", "long-span", "send the block"),
    ("ivb", "reset_batch=3", "long-span", "send the block"),
])
def test_it_finds_a_fault_and_gives_the_cure(device, options, check, cure):
    report = run_json(device, "doctor", env=environment(options), status=1)
    assert [name for name, verdict in verdicts(report).items() if verdict == "failed"] == [check]
    assert cure in report["checks"][check]["cure"] and not report["ok"]


@pytest.mark.parametrize("file, check", [("gt_act_freq_mhz", "clock"), ("gt_*_freq_mhz", "kernel")])
def test_it_finds_a_fault_in_sysfs(file, check, tmp_path):
    variables = environment(CROCUS_SIM_ROOT=tmp_path)
    run("hsw", "info", env=variables)
    for path in tmp_path.glob(f"sys/devices/*/*/drm/card0/{file}"):
        path.write_text("600\n" if check == "clock" else "")
    assert verdicts(run_json("hsw", "doctor", env=variables, status=1))[check] == "failed"


def test_it_ends_with_a_block_to_paste():
    lines = run("ivb", "doctor").stdout.splitlines()
    block = lines[lines.index("```") + 1:-1]
    assert lines[-1] == "```" and "SIMULATED" in block[0]
    assert [line.split(":")[0] for line in block[1:]] == [
        "topology", "device", "kernel", "timestamp", "clock", "long-span"]


def test_quick_submits_nothing(tmp_path):
    run("hsw", "doctor", "--quick", env=environment(CROCUS_SIM_LOG=tmp_path / "log"))
    log = sim_log.Log(tmp_path / "log")
    assert log.events("stream_open") and not log.batches()


def test_it_names_who_holds_the_stream(tmp_path):
    for pid, name, target in [("12", "i915-perf-recor", "anon_inode:[i915_perf]"),
                              ("34", "Xorg", "/dev/dri/card0"),
                              ("self", "doctor", "anon_inode:[i915_perf]")]:
        (tmp_path / pid / "fd").mkdir(parents=True)
        (tmp_path / pid / "fd/5").symlink_to(target)
        (tmp_path / pid / "comm").write_text(name + "\n")
    (tmp_path / "56").mkdir()
    printed = subprocess.check_output([places.BUILD / "tests/command/print_holders", tmp_path])
    assert printed == b"i915-perf-recor (pid 12)\n"
