# SPDX-License-Identifier: MIT
"""A snapshot's writes land in any order, and no read sees only some of them."""

import pytest

from support.gl_cases import VERTICES, full_monitor


@pytest.mark.parametrize("device", ["snb", "ivb", "hsw", "bdw", "icl", "tgl"])
def test_a_poll_between_the_stores_and_the_timestamp(start, device):
    client = start(device, allowed_violations=["demoted"] * (device == "ivb"))
    gl = client.context()
    monitor = gl.monitor(VERTICES, "Wall Time")
    # The later rounds find the earlier ones' timestamps in their memory.
    for gap in ("0", "100ms", "100ms"):
        client.set(f"write_gap={gap},lands_last=post-sync")
        with monitor:
            gl.draw()
        monitor.poll_until_available()
        monitor.check()
        gl.finish()


@pytest.mark.parametrize("last", ["post-sync", "report"])
def test_a_poll_while_a_report_is_landing(boot, last):
    client = boot("rates=dense")
    gl = client.context()
    monitor = full_monitor(gl)
    for gap in ("0", "100ms", "100ms"):
        client.set(f"write_gap={gap},lands_last={last}")
        with monitor:
            gl.draw()
        monitor.poll_until_available()
        monitor.check()
        gl.finish()
