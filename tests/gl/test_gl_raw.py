# SPDX-License-Identifier: MIT
"""The two raw queries of Intel's Metrics Discovery, byte for byte against stock Mesa."""

import shutil

import pytest
from sim.raw_i915 import Device, library_path

from support import exact_metrics, places, traces

HARDWARE = "Intel_Raw_Hardware_Counters_Set_0_Query"
STATISTICS = "Intel_Raw_Pipeline_Statistics_Query"
LIBRARY_GUID = "2f01b241-7014-42a7-9eb6-a925cad3daba"
VERTICES = 30000
UNWRITTEN = 0xa5  # what the client fills its buffer with

# Only the older one decodes Gen8's reports rightly.
RIGHT_STOCK = {"hsw": places.STOCK, "bdw": places.OLD_STOCK, "chv": places.OLD_STOCK,
               "skl": places.OLD_STOCK, "icl": places.OLD_STOCK, "tgl": places.STOCK}

# Stock reads registers that Haswell's command parser refuses, and takes two of Gen8's frequencies
# from bits of its own report id. On Gen12 it reads the frequency where the kernel no longer does.
WRONG_IN_STOCK = {
    "hsw": {"PerfCounter1", "PerfCounter2", "CoreFrequency", "CoreFrequencyChanged"},
    **{device: {"SliceFrequency", "UnsliceFrequency"}
       for device in ("bdw", "chv", "skl", "icl")},
    "tgl": {"SliceFrequency", "UnsliceFrequency", "CoreFrequency"},
}

pytestmark = pytest.mark.parametrize("device", RIGHT_STOCK)


@pytest.fixture
def upload(tmp_path, monkeypatch, device):
    """Does as the library would: uploads a set's registers under the library's own GUID."""
    monkeypatch.setenv("CROCUS_SIM_DEVICE", device)
    monkeypatch.setenv("CROCUS_SIM_ROOT", str(tmp_path / "root"))
    monkeypatch.setenv("CROCUS_SIM_LOG", str(tmp_path / "log"))
    kernel = Device(shutil.copy(library_path(), tmp_path / "sim.so"), tmp_path / "log")

    def flat(writes):
        return [word for write in writes for word in write]

    def add(symbol):
        chosen = exact_metrics.load(device)[symbol]
        topology = exact_metrics.DEVICES[f"{device}-gt2" if device in ("hsw", "bdw") else device]
        assert kernel.add_config(LIBRARY_GUID, flat(chosen.mux_writes(topology)),
                                 flat(chosen.boolean_writes), flat(chosen.flex_writes)) > 0

    yield add
    kernel.close()


def measure(start, device, name, driver=places.OURS):
    # Stock is wrong across the wrap of Gen8's PERFCNT registers. It also waits for a later report,
    # which from Gen9 takes up to 45 s.
    hurry = ",idle_speed=50" * (device in ("skl", "icl", "tgl"))
    client = start(device, f"rates=dense,counters=zero{hurry}", driver=driver,
                   allowed_violations=[] if driver == places.OURS else ["demoted"])
    gl = client.context()
    gl.call("draw 3 1")
    gl.finish()
    with gl.intel_query(gl.intel_queries()[name]) as query:
        gl.call("draw", VERTICES, 1)
    written_B, data = query.read_bytes()
    values = query.read()
    client.close()

    assert written_B == query.kind.data_B
    return query.kind, data, values, client.log


def layout(kind):
    return kind.data_B, [(each.name, each.offset_B, each.size_B, each.data_type)
                         for each in kind.counters]


def test_the_statistics_are_stocks_bytes(start, device):
    kind, data, values, _ = measure(start, device, STATISTICS)
    stock_kind, stock_data, _, _ = measure(start, device, STATISTICS, RIGHT_STOCK[device])

    assert layout(kind) == layout(stock_kind)
    assert data == stock_data
    assert values["N vertices submitted"] == VERTICES


def test_the_hardware_report_is_stocks_bytes(start, upload, device):
    upload("ComputeBasic")
    kind, data, values, log = measure(start, device, HARDWARE)
    stock_kind, stock_data, stock_values, stock_log = measure(start, device, HARDWARE,
                                                              RIGHT_STOCK[device])
    assert layout(kind) == layout(stock_kind)

    # The two drivers' snapshots are not the same commands, so what follows the clock differs. There
    # each must give the truth of its own run.
    def timed(run_log):
        (truth,) = traces.truths(run_log, [VERTICES])
        assert truth.set == "ComputeBasic"
        timestamp_hz = run_log.device.timestamp_hz
        fields = {"TotalTime": truth.totals["ticks"] * 10**9 // timestamp_hz}
        if device == "hsw":
            return {**fields, "NOACounters10": truth.totals["c"][2]}
        if device in ("skl", "icl"):  # the older Mesa compiles other shaders for these
            fields |= {f"OaCntr{slot}": count for slot, count in enumerate(truth.totals["a"])}
            fields |= {f"NoaCntr{slot}": count
                       for slot, count in enumerate(truth.totals["b"] + truth.totals["c"])}
        return {**fields, "GPUTicks": truth.totals["clocks"],
                "BeginTimestamp": truth.spans[0].begin["ticks"] % 2**32 * 10**9 // timestamp_hz}

    for own_values, own_log in ((values, log), (stock_values, stock_log)):
        assert timed(own_log).items() <= own_values.items()
    for field in kind.counters:
        place = slice(field.offset_B, field.offset_B + field.size_B)
        if field.name in WRONG_IN_STOCK[device] or set(stock_data[place]) == {UNWRITTEN}:
            assert values[field.name] == 0
        elif field.name not in timed(log):
            assert data[place] == stock_data[place], field.name


def test_without_the_librarys_set_one_of_intels_is_measured(start, device):
    _, _, values, log = measure(start, device, HARDWARE)
    (truth,) = traces.truths(log, [VERTICES])
    prefixes = ("ACounters", "NOACounters") if device == "hsw" else ("OaCntr", "NoaCntr")

    assert truth.set == ("RenderBasic" if device == "hsw" else "TestOa")
    assert [value for name, value in values.items() if name.startswith(prefixes)] == [
        *truth.totals["a"], *truth.totals["b"], *truth.totals["c"]]
