# SPDX-License-Identifier: MIT
"""What all the whole-GPU subcommands share; and info, list and setup."""

import configparser
import re
import shlex

import pytest
from support import exact_metrics, places, sim_log
from support.command import environment, error, run, run_json

NEED_A_GPU = ["doctor", "setup", "top", "record"]


@pytest.mark.parametrize("subcommand", [*NEED_A_GPU, "info", "list", "report"])
def test_help_and_the_man_page_name_the_same_options(subcommand):
    page = next(places.STAGE.glob(f"**/man1/crocus-perf-{subcommand}.1")).read_text()
    heads = "".join(re.findall(r"^\.TP\n(.*\n)", page.replace("\\-", "-"), re.M))
    in_help = re.findall(r"^  (?:-\w,|   ) (--\w+)", run(None, subcommand, "--help").stdout, re.M)
    assert in_help == re.findall(r"--\w+", heads) and "--json" in in_help
    assert "--help" in run(None, subcommand, "--no-such-option", status=2).stderr


@pytest.mark.parametrize("subcommand", NEED_A_GPU)
@pytest.mark.parametrize("gpus", ["", "1002:6613", "1002:6613 8086:56a0"])
def test_without_such_a_gpu_it_says_so_in_one_line(subcommand, gpus):
    variables = environment(LD_PRELOAD=places.BUILD / "tests/command/libother-gpus.so", GPUS=gpus)
    line = error(None, subcommand, env=variables)
    assert ("read the counters of the Intel GPU with PCI id 0x56a0" if "8086" in gpus
            else "no Intel GPU found") in line


@pytest.mark.parametrize("device, subcommand, cause", [
    ("ivb", "top", "Haswell"), ("snb", "record", "Haswell"), ("ilk", "setup", "Haswell"),
    ("g45", "list", "Sandy Bridge"),
])
def test_an_older_gpu_says_what_it_lacks(device, subcommand, cause):
    assert cause in error(device, subcommand)


@pytest.mark.parametrize("words", [
    "record -o x -d 0", "record -o x -d -1", "record -o x -d nan", "record -o x -p 1e99",
    "record -o x -d 1,5", "record", "top -i 2fortnights", "top -i 10us", "top -n 0", "top -c ,",
    "info extra", "list a b", "report", "report a b",
])
def test_a_wrong_command_line_is_refused(words):
    assert "--help" in run("hsw", *words.split(), status=2).stderr


@pytest.mark.parametrize("device", ["hsw-gt1", "hsw-gt3", "bdw-gt3", "chv", "ivb", "ilk",
                                    "kbl", "glk", "skl", "icl-48", "ehl", "tgl-80", "rkl", "adl"])
def test_info_describes_the_device(device, tmp_path):
    info = run_json(device, "info", env=environment(CROCUS_SIM_LOG=tmp_path / "log"))
    log = sim_log.Log(tmp_path / "log")
    truth = log.description
    assert (info["pci_id"], info["generation"] * 10) == (truth["pci_id"], truth["verx10"])
    assert [each["symbol"] for each in info["sets"]] == list(log.metric_sets)
    if truth["chipset"]:
        for key in ("slices", "subslices", "eus", "threads_per_eu", "timestamp_hz"):
            assert info[key] == truth[key]
        assert (info["min_gpu_hz"], info["max_gpu_hz"]) == (
            truth["min_mhz"] * 10**6, truth["max_mhz"] * 10**6)
    assert info["simulated"] and "simulated" in run(device, "info").stdout


@pytest.mark.parametrize("model", ["hsw-gt2", "bdw-gt2", "chv", "kbl", "icl", "tgl"])
def test_list_has_each_counter_once_even_without_permission(model):
    rows = [re.split("  +", line) for line in
            run(model[:3], "list", env=environment("paranoid=1")).stdout.splitlines()[1:]]
    listed = {symbol: (unit, sets) for symbol, unit, sets in rows}
    assert len(listed) == len(rows) and listed["vertices"] == ("vertices", "none needed")

    for symbol, metric_set in exact_metrics.load(model[:3]).items():
        for counter in metric_set.offered(exact_metrics.DEVICES[model]):
            unit, sets = listed[counter.symbol]
            assert unit == counter.units and (sets in ("any", "none needed")
                                              or symbol in sets.split(","))


@pytest.mark.parametrize("name", ["euactive", "EU ACTIVE", " EuActive "])
def test_list_explains_one_counter(name):
    counter = exact_metrics.load("hsw")["RenderBasic"].counters["EuActive"]
    printed = run("hsw", "list", name).stdout
    assert counter.description in printed and " ".join(counter.equation.split()) in printed


def test_list_gives_each_sets_equation():
    (clock,) = run_json("hsw", "list", "GpuCoreClocks")["counters"]
    assert {symbol: each["equation"] for each in clock["equations"] for symbol in each["sets"]} == {
        symbol: each.counters["GpuCoreClocks"].equation
        for symbol, each in exact_metrics.load("hsw").items()}


def test_list_searches_and_suggests():
    def found(*words):
        return [each["symbol"] for each in run_json("hsw", "list", *words)["counters"]]

    assert sorted(found("?STHREADS")) == [f"{stage}sThreads" for stage in "CDGHPV"]
    assert found("_bytes") == ["memory_read_bytes", "memory_write_bytes"]
    assert found("-s", "computeextended", "euty*0") == [
        "EuTypedReads0", "EuTypedWrites0", "EuTypedAtomics0"]
    assert "RenderBasic supplies no" in error("hsw", "list", "-s", "RenderBasic", "euty*0")
    assert "nearest: EuActive" in error("hsw", "list", "EuActvie")
    assert "nearest: RenderBasic" in error("hsw", "list", "-s", "RendrBasic")


@pytest.mark.parametrize("device", ["hsw", "tgl"])
def test_setup_lets_an_unprivileged_user_measure(device, tmp_path):
    user, root = (environment(f"paranoid=1,capable={capable}", CROCUS_SIM_ROOT=tmp_path)
                  for capable in (0, 1))
    assert "sudo" in error(device, "setup", env=user)
    assert "crocus-perf setup" in run(device, "doctor", "--quick", env=user, status=1).stdout

    for is_new in (True, False):
        sets = run_json(device, "setup", env=root)["sets"]
        assert [(each["symbol"], each["new"]) for each in sets] == [
            (symbol, is_new) for symbol in exact_metrics.load(device)]
    checks = run_json(device, "doctor", env=user)["checks"]
    assert "paranoid is 1" in checks["permissions"]["finding"]
    assert checks["clock"]["verdict"] == "ok"


@pytest.mark.parametrize("device", ["bdw", "skl", "icl"])
def test_setup_says_that_it_is_not_enough_on_gen8_to_gen11(device):
    assert "perf_stream_paranoid=0" in run(device, "setup").stdout


@pytest.mark.parametrize("device", ["mtl", "lnl", "tgl-xe"])
@pytest.mark.parametrize("subcommand", ["doctor", "top"])
def test_a_later_gpu_and_the_xe_driver_have_no_counters_of_ours(device, subcommand):
    line = error(device, subcommand)
    assert "cannot read the counters" in line and "system's driver" in line


def test_the_systemd_unit_runs_setup():
    unit = configparser.ConfigParser()
    unit.read(next(places.STAGE.glob("**/systemd/system/crocus-perf-setup.service")))
    program, *words = shlex.split(unit["Service"]["ExecStart"])
    assert (places.STAGE / program.lstrip("/")).is_file()
    assert "uploaded 6 sets" in run("hsw", *words).stdout
