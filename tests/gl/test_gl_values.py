# SPDX-License-Identifier: MIT
"""Values read through GL_AMD_performance_monitor, against the simulator's true totals."""

import pytest

DEVICES = ["hsw-gt1", "hsw-gt2", "hsw-gt3", "bdw-gt2", "bdw-gt3", "chv"]
STATISTICS = "Pipeline Statistics Registers"


def mixed_work(gl):
    gl.clear()
    gl.draw(1000 + gl.client.new_size())
    gl.dispatch()
    gl.flush()
    gl.draw(indexed=True)
    gl.blit()


@pytest.mark.parametrize("rates", ["model", "dense"])
@pytest.mark.parametrize("device", DEVICES)
def test_every_counter_of_every_set_is_exact(start, device, rates):
    client = start(device, f"rates={rates}")
    gl = client.context()
    others = [counter for name in (STATISTICS, "Monitor Status", "Raw Counters")
              for counter in gl.groups[name].listed]

    for metric_set in client.log.metric_sets.values():
        gl.draw()
        with gl.monitor(*gl.groups[metric_set.name].listed, *others) as monitor:
            mixed_work(gl)
        gl.draw()

        result = monitor.check()
        assert result.truth.set == metric_set.symbol
        assert set(result.values) >= {each.name for each in metric_set.offered(client.log.device)}
        monitor.delete()
