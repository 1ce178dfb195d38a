# SPDX-License-Identifier: MIT
"""top and record close their stream for a suspend, and while Ctrl-Z has them stopped."""

import contextlib
import json
import os
import signal
import subprocess

import pytest
from support import sim_log
from support.command import TIMEOUT_S, arguments, environment, run_json
from support.gl_cases import wait_until
from support.logind import DELAY_LOCK, Logind

SUBCOMMANDS = {"top": ["top", "-i", "20ms", "--json"], "record": ["record", "-o", "gpu.record"]}


def stream_events(log):
    return [each["event"] for each in log.events("stream_open", "stream_close")]


@contextlib.contextmanager
def stopped(process, logind):
    process.send_signal(signal.SIGTSTP)
    assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
    wait_until(lambda: not logind.locks())
    yield
    process.send_signal(signal.SIGCONT)


@contextlib.contextmanager
def suspended(process, logind):
    logind.suspend()
    yield
    logind.wake()


@pytest.mark.parametrize("interruption", [stopped, suspended])
@pytest.mark.parametrize("subcommand", SUBCOMMANDS)
def test_the_stream_is_closed_meanwhile_and_the_gap_is_shown(tmp_path, subcommand, interruption):
    log = sim_log.Log(tmp_path / "log")
    log.path.touch()
    output = tmp_path / ("printed" if subcommand == "top" else "gpu.record")

    def wait_for_more_output():
        size_B = output.stat().st_size if output.exists() else 0
        wait_until(lambda: output.exists() and output.stat().st_size > size_B + 4000)

    # The kernel ignores SIGTSTP in a process group without a parent in its session.
    with Logind(tmp_path) as logind, open(tmp_path / "printed", "w") as printed, subprocess.Popen(
            arguments("skl", *SUBCOMMANDS[subcommand]), cwd=tmp_path, stdout=printed,
            env=environment(CROCUS_SIM_LOG=log.path, **logind.environment),
            process_group=0) as process:
        try:
            wait_for_more_output()
            assert logind.locks() == DELAY_LOCK
            with interruption(process, logind):
                assert stream_events(log) == ["stream_open", "stream_close"]
            wait_for_more_output()
            assert logind.locks() == DELAY_LOCK
            process.send_signal(signal.SIGINT)
            assert process.wait(TIMEOUT_S) == 0
        finally:
            process.kill()

    if subcommand == "top":
        statuses = [json.loads(line)["status"] for line in output.read_text().splitlines()]
        assert set(statuses) == {"exact", "suspended"} and statuses[0] == statuses[-1] == "exact"
    else:
        assert run_json(None, "report", output)["losses"] == 1
