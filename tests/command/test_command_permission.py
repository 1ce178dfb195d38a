# SPDX-License-Identifier: MIT
"""A user without privilege who asks for an OA counter is told the permission and its cure."""

import pytest
from support.command import environment, run, run_json
from support.profiling import SUBJECT, Profiler, record_trace

CURE = "sysctl dev.i915.perf_stream_paranoid=0"

# In Intel's XML for Tiger Lake, EuActive reads A counters and SamplersBusy B or C.
DENIED = [("hsw", "paranoid=1", "EuActive"), ("skl", "paranoid=1,add_set=all", "EuActive"),
          ("tgl", "paranoid=1", "EuActive"), ("tgl", "paranoid=1,add_set=all", "SamplersBusy")]


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    return record_trace(tmp_path_factory.mktemp("trace") / "frames.trace", "frames", 1, 1, 3)


def names_the_cure(line):
    return "permission" in line and CURE in line and "CAP_PERFMON" in line


@pytest.mark.parametrize("device, options, counter", DENIED)
def test_run_and_replay_name_it(tmp_path, trace, device, options, counter):
    profiler, denied = Profiler(tmp_path), {"device": device, "CROCUS_SIM_OPTIONS": options}
    refusal = profiler.call("replay", "-c", counter, trace, status=1, **denied).stderr
    assert counter in refusal.splitlines()[-1] and names_the_cure(refusal.splitlines()[-1])
    assert ("crocus-perf setup" in refusal) == ("add_set" not in options)

    result = profiler.result("run", "-c", f"vertices,{counter}", SUBJECT, "frames", 1, 1, 3,
                             **denied)
    (warning,) = result.data["warnings"]
    assert counter in warning and names_the_cure(warning) and warning in result.process.stderr
    assert warning in profiler.call("report", "result.json").stdout


@pytest.mark.parametrize("device, options, counter", DENIED)
def test_the_other_subcommands_name_it(tmp_path, device, options, counter):
    user = environment(options)
    assert names_the_cure(run(device, "list", counter, env=user).stderr)
    assert names_the_cure(run(device, "info", env=user).stdout)
    assert names_the_cure(run_json(device, "info", env=user)["missing_permission"])
    assert names_the_cure(run(device, "top", "-c", counter, env=user, status=1).stderr)
    assert names_the_cure(run(device, "record", "-o", tmp_path / "out", env=user, status=1).stderr)


@pytest.mark.parametrize("device, options, counter", [
    ("hsw", "", "EuActive"), ("hsw", "paranoid=1,add_set=all", "EuActive"),
    ("skl", "paranoid=1", "vertices"), ("ivb", "paranoid=1", "vertices")])
def test_nothing_is_said_where_no_permission_is_missing(tmp_path, device, options, counter):
    result = Profiler(tmp_path).run(f"-c {counter}", "frames", 1, 1, 3, device=device,
                                    CROCUS_SIM_OPTIONS=options)
    assert result.column("status") == ["exact"] and result.data["warnings"] == []
    assert run(device, "list", counter, env=environment(options)).stderr == ""
