# SPDX-License-Identifier: MIT
"""Short Haswell measurements, where stock Mesa is right too: the two must agree."""

import re

import pytest

from support import places
from support.gl_cases import STATISTICS_GROUP

# The corrections of docs/counters.md, by name.
LEFT_OUT = {"LLC GPU Accesses", "LLC GPU Hits", "LLC GPU Throughput"}
SECOND_SLICE = {"Sampler L2 cache misses (ss2)", "Sampler L2 cache misses (ss3)"}

# The drivers' snapshots take different times, well under a thousandth of this draw.
OPTIONS = "draw_time=10ms,speed=10,rates=dense"
TIME_TOLERANCE = 1e-3
FLOAT_TOLERANCE = 1e-6


def expanded(counter, siblings):
    """Its symbol and equation, and those of the counters that it refers to."""
    inputs = [siblings[word[1:]] for word in counter.equation.split() if word[1:] in siblings]
    return " ".join([counter.symbol, counter.equation,
                     *(expanded(each, siblings) for each in inputs)])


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
        counters = sets[name].counters if name in sets else {}
        equations = {each.name: expanded(each, counters) for each in counters.values()}
        for counter in set(mine) & set(theirs):
            equation = equations.get(counter, "")
            if "USUB" in equation and theirs[counter] >= 2**63:
                theirs[counter] = 0  # stock wraps where subtraction should stop
            if counter == "N fragment shader invocations":
                theirs[counter] //= 4  # stock sorts its statistics, and then divides another one

            tolerance = FLOAT_TOLERANCE if isinstance(mine[counter], float) else 0
            if re.search("GpuTime|Gpu(Core)?Clocks", equation):
                tolerance = TIME_TOLERANCE
            assert mine[counter] == pytest.approx(theirs[counter], rel=tolerance), (name, counter)
