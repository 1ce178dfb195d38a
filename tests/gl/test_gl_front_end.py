# SPDX-License-Identifier: MIT
"""Our fixes to Mesa's front end: no call overruns a buffer, and every result becomes available."""

import struct

import pytest

from support.gl_cases import STATISTICS_GROUP, VERTICES
from support.gl_client import GL_INVALID_OPERATION, GL_INVALID_VALUE, GLError
from support.gl_queries import GL_PERFQUERY_WAIT_INTEL

AVAILABLE, RESULT_SIZE, RESULT = 0x8BC4, 0x8BC5, 0x8BC6
PRIMITIVES = "N primitives submitted"
SHADED = "N vertex shader invocations"
# A group, a counter and a 64-bit value.
ENTRY = struct.Struct("IIQ")


@pytest.fixture(params=["hsw", "tgl"])
def gl(request, start):
    return start(request.param).context()


def touched(fields):
    """The buffer, up to the last byte that the call changed."""
    return bytes.fromhex(fields[1]).rstrip(b"\xa5")


def fill(gl, function, size, first=0, second=0):
    fields = gl.call("fill", function, size, first, second)
    return int(fields[0]), touched(fields)


def announced_B(gl, monitor):
    return int.from_bytes(fill(gl, "data", 4, monitor.handle, RESULT_SIZE)[1], "little")


def test_a_small_buffer_gets_the_whole_entries_that_fit(gl):
    with gl.monitor(VERTICES, PRIMITIVES, SHADED, status=False) as monitor:
        gl.draw(7)
    _, whole = fill(gl, "data", 48, monitor.handle, RESULT)

    assert sorted(value for _, _, value in ENTRY.iter_unpack(whole)) == [7, 21, 21]
    for size_B, fits_B in {-1: 0, 0: 0, 4: 0, 15: 0, 16: 16, 31: 16, 47: 32, 64: 48}.items():
        assert fill(gl, "data", size_B, monitor.handle, RESULT) == (fits_B, whole[:fits_B])
    for question in (AVAILABLE, RESULT_SIZE):
        assert fill(gl, "data", -1, monitor.handle, question) == (0, b"")


@pytest.mark.parametrize("counter, enable, expected", [
    (SHADED, True, {VERTICES: 15, PRIMITIVES: 5, SHADED: 15}),
    (PRIMITIVES, False, {VERTICES: 15}),
])
def test_an_active_monitor_starts_again_with_its_new_selection(gl, counter, enable, expected):
    with gl.monitor(VERTICES, PRIMITIVES, status=False) as monitor:
        gl.draw(100)
        monitor.select(counter, enable=enable)
        gl.draw(5)

    assert announced_B(gl, monitor) == ENTRY.size * len(expected)
    assert monitor.read() == expected


def test_a_selection_that_cannot_restart_is_an_error_and_has_an_empty_result(start):
    gl = start("hsw").context()
    first, second = gl.counter("EuUrbAtomics0"), gl.counter("Sampler L2 cache misses")

    with gl.monitor(first, status=False) as monitor:
        with pytest.raises(GLError) as failure:
            monitor.select(second)
        gl.draw()

    assert failure.value.code == GL_INVALID_OPERATION
    assert monitor.available()
    assert fill(gl, "data", 64, monitor.handle, RESULT) == (0, b"")


@pytest.mark.parametrize("deselected", [(), (VERTICES,)])
def test_a_monitor_without_counters_becomes_available(gl, deselected):
    monitor = gl.monitor(*deselected, status=False)
    with monitor:
        monitor.select(*deselected, enable=False)
        assert not monitor.available()

    assert monitor.available()
    assert monitor.read() == {}


def test_only_a_valid_selection_discards_a_result(gl):
    with gl.monitor(VERTICES, status=False) as monitor:
        gl.draw(4)
    with pytest.raises(GLError) as failure:
        gl.call("select", monitor.handle, 1, gl.counter(VERTICES).group, 100_000)

    assert failure.value.code == GL_INVALID_VALUE
    assert monitor.read() == {VERTICES: 12}

    monitor.select(VERTICES, enable=False)
    assert not monitor.available() and announced_B(gl, monitor) == 0


@pytest.mark.parametrize("size", [-1, 0, 1, 3])
def test_lists_and_names_stay_within_their_buffers(gl, size):
    counter, room = gl.counter(VERTICES), max(size, 0)
    group = gl.groups[STATISTICS_GROUP]

    assert len(fill(gl, "groups", size)[1]) == 4 * room
    assert len(fill(gl, "counters", size, group.id)[1]) == 4 * room
    assert fill(gl, "group-name", size, group.id)[1] == STATISTICS_GROUP[:room].encode()
    assert fill(gl, "counter-name", size, counter.group, counter.id)[1] == VERTICES[:room].encode()
    # These sizes are unsigned.
    assert len(fill(gl, "intel-name", room, 1)[1]) == room
    assert len(fill(gl, "intel-description", room, 1, 1)[1]) == room


@pytest.mark.parametrize("size_B, error", [(-1, GL_INVALID_VALUE), (8, GL_INVALID_OPERATION)])
def test_intel_data_stays_within_its_buffer(gl, size_B, error):
    with gl.intel_query(gl.intel_queries()[STATISTICS_GROUP]) as query:
        gl.draw()
    with pytest.raises(GLError) as failure:
        fill(gl, "intel-data", size_B, query.handle, GL_PERFQUERY_WAIT_INTEL)

    assert failure.value.code == error
    assert touched(failure.value.fields) == bytes(max(size_B, 0))


def test_no_intel_query_follows_an_invalid_one(gl):
    with pytest.raises(GLError) as failure:
        fill(gl, "intel-next", 0, 100_000)

    assert failure.value.code == GL_INVALID_VALUE
    assert touched(failure.value.fields) == bytes(4)
