# SPDX-License-Identifier: MIT
"""Our iris, built without its shader for many indirect draws, beside Debian's."""

import subprocess
import sys
from pathlib import Path

import pytest
from support import places, sim_log

PROGRAM = Path(__file__).with_name("indirect_draws.py")
# More draws than the 100 from which Debian's iris takes the shader.
VERTICES = [3 * (1 + index % 7) for index in range(150)]


def run_on(device, driver, log, **variables):
    """The vertices of each draw, and the device's state at the end."""
    subprocess.run([sys.executable, PROGRAM, *map(str, VERTICES)], check=True, timeout=120,
                   env={**places.simulated(device, driver, "fatal=1", log),
                        "PYTHONPATH": str(places.ROOT / "tests"), **variables})
    events = sim_log.Log(log).events
    return [draw["vertices"] for draw in events("draw")], events("exit")[-1]["state"]


@pytest.mark.parametrize("device", ["bdw-iris", "skl", "icl", "tgl"])
def test_many_indirect_draws_take_stocks_loop_and_pay_nothing_for_counters(device, tmp_path):
    drawn, ours = run_on(device, places.OURS, tmp_path / "ours")
    _, stock = run_on(device, places.STOCK, tmp_path / "stock", generated_indirect_threshold="1000")

    assert drawn == VERTICES
    for cost in ("command_bytes", "stalls", "batches"):
        assert ours[cost] == stock[cost], cost
    assert ours["perf_ioctls"] == ours["perf_file_opens"] == 0 < stock["perf_ioctls"]
