# SPDX-License-Identifier: MIT
"""Debian's r600 and nouveau on Mesa's no-op shims, where they check each selection."""

import json

import pytest

from support.other_drivers import nouveau, r600


@pytest.mark.parametrize("variables, sets", [
    (lambda: r600("CYPRESS"), ["GPIN"]),
    (lambda: nouveau("a3"), ["MP counters", "Performance metrics"]),
], ids=["r600", "nouveau"])
def test_a_replay_reads_every_listed_counter(profiler, trace, variables, sets):
    listed = json.loads(profiler.call("list", "--json", **variables()).stdout)["counters"]
    result = profiler.replay("-c all", trace, **variables())
    hardware = [each for each in listed if each["unverified"]]

    assert sorted({name for each in hardware for name in each["sets"]}) == sets
    assert result.column("status") == ["unverified"] * 4
    for each in hardware:
        assert None not in result.column(each["symbol"]), each["symbol"]


def test_nouveau_gets_no_more_than_its_shared_slots_hold(profiler):
    result = profiler.run("-c all", "frames", 1, 1, 3, **nouveau("c0"))

    assert result.column("status") == ["unverified"]
    assert "Not enough free MP counter slots" not in result.process.stderr
