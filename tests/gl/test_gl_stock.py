# SPDX-License-Identifier: MIT
"""Short Haswell measurements, where stock Mesa is right too: the two must agree."""

import pytest

from support import places
from support.gl_cases import STATISTICS_GROUP

# The corrections of docs/counters.md, by name.
LEFT_OUT = {"LLC GPU Accesses", "LLC GPU Hits", "LLC GPU Throughput"}
SECOND_SLICE = {"Sampler L2 cache misses (ss2)", "Sampler L2 cache misses (ss3)"}

# The drivers' snapshots take different times, well under a thousandth of this draw.
OPTIONS = "draw_time=10ms,speed=10,rates=dense"
TIME_TOLERANCE = 1e-3


def scene(gl):
    gl.call("draw 30000 1")


@pytest.mark.parametrize("device", ["hsw-gt1", "hsw-gt2", "hsw-gt3"])
def test_stock_mesa_agrees_counter_for_counter(start, device):
    # Stock reads registers that the command parser refuses. Its AMD extension lists each counter
    # in one group only and converts values wrongly, so it answers through the INTEL one.
    stock = start(device, OPTIONS, driver=places.STOCK, allowed_violations=["demoted"]).context()
    ours = start(device, OPTIONS).context()
    kinds = stock.intel_queries()
    sets = {each.name: each for each in ours.client.log.metric_sets.values()}
    for gl in (stock, ours):
        scene(gl)
        gl.finish()

    for name in [*sets, STATISTICS_GROUP]:
        with stock.intel_query(kinds[name]) as query:
            scene(stock)
        theirs = query.read()
        query.delete()
        with ours.monitor(*ours.groups[name].listed, status=False) as monitor:
            scene(ours)
        mine = monitor.read()

        assert set(theirs) - set(mine) <= LEFT_OUT
        assert set(mine) - set(theirs) <= (SECOND_SLICE if device == "hsw-gt3" else set())
        equations = {each.name: each.equation
                     for each in (sets[name].counters.values() if name in sets else ())}
        for counter in set(mine) & set(theirs):
            if "USUB" in equations.get(counter, "") and theirs[counter] >= 2**63:
                theirs[counter] = 0  # stock wraps where subtraction should stop
            timed = "Gpu" in equations.get(counter, "") or counter == "GPU Core Clocks"
            tolerance = TIME_TOLERANCE if timed else 1e-6 if isinstance(mine[counter], float) else 0
            assert mine[counter] == pytest.approx(theirs[counter], rel=tolerance), (name, counter)
