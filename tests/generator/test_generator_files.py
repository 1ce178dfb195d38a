# SPDX-License-Identifier: MIT
"""The command's output, and a user's own sets and counters."""

import os
import re
import shutil
from xml.sax.saxutils import escape

import pytest

from generator.generated_tables import (
    CROCUS_XML, GROUP_KINDS, OWN_XML, ROOT, build, counter_xml, generate, set_xml, write_metrics)
from support import exact_metrics
from support.exact_metrics import DEVICES

EXAMPLE = ROOT / "examples/extra-metrics.xml"
AWKWARD = 'say "hi" \\n \\ ??/ */ /* %s <é€> 😀7'


def output_of(folder, *extras, **arguments):
    result = generate(folder / "tables.c", *extras, **arguments)
    assert (result.returncode, result.stderr) == (0, "")
    return (folder / "tables.c").read_bytes()


def test_same_input_gives_the_same_bytes(tmp_path):
    copies = [shutil.copy(path, tmp_path) for path in CROCUS_XML]
    assert (output_of(tmp_path, EXAMPLE, env={"PYTHONHASHSEED": "1"})
            == output_of(tmp_path, shutil.copy(EXAMPLE, tmp_path), intel_xml=copies[::-1],
                         env={"PYTHONHASHSEED": "2", "LC_ALL": "C"}))


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    try:
        # Without Intel's sets the tables fit into the pipe's buffer.
        no_sets = [write_metrics(tmp_path / "empty.xml")]
        assert generate(pipe, intel_xml=no_sets).returncode == 0
        assert pipe.is_fifo()
        assert os.read(reader, 1 << 16) == output_of(tmp_path, intel_xml=no_sets)
    finally:
        os.close(reader)


def test_depfile_lists_everything_read(tmp_path):
    extra = shutil.copy(EXAMPLE, tmp_path / "my metrics.xml")
    output_of(tmp_path, extra, options=["--depfile", tmp_path / "tables.d"])
    rule = (tmp_path / "tables.d").read_text().replace("\\\n", "").strip()
    target, *inputs = [word.replace("\\ ", " ") for word in re.split(r"(?<!\\) +", rule)]
    assert target == f"{tmp_path}/tables.c:"
    assert sorted(inputs) == sorted(str(path.resolve()) for path in [
        *CROCUS_XML, extra, *OWN_XML.glob("*.xml"), ROOT / "scripts/gen_metrics.py",
        *ROOT.glob("scripts/oa_generator/*.py")])


def test_a_file_reads_the_same_however_it_was_saved(tmp_path):
    text = EXAMPLE.read_text().replace("Share of", "Café share of")
    extra = tmp_path / "extra.xml"

    def read(data):
        extra.write_bytes(data)
        return output_of(tmp_path, extra)

    clean = read(text.encode())
    assert b"Caf\\303\\251" in clean
    for data in [text.replace("\n", "\r\n").encode("utf-8-sig"),
                 text.replace("UTF-8", "UTF-16").encode("utf-16"),
                 ("\ufeff" + text.replace("UTF-8", "UTF-16")).encode("utf-16-be"),
                 text.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
                 text.replace("UTF-8", "windows-1252").encode("cp1252"),
                 re.sub(r"<!--.*?-->", "", text).replace('"BDW"', '" bdw"').encode(),
                 text.replace(" FDIV", "\n\t FDIV ").replace(" of the", "\n   of the").encode()]:
        assert read(data) == clean


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    folder = tmp_path_factory.mktemp("extended")
    awkward = escape(AWKWARD, {'"': "&quot;"})
    doubling = [counter_xml(f"Twice{n}", f"$Twice{n - 1} " * 8 + "UADD " * 7) for n in range(1, 16)]
    second = write_metrics(
        folder / "second.xml",
        counter_xml("Awkward", "1", name=awkward, description=awkward, units=awkward),
        counter_xml("Sampler1Share", "$Sampler1Busy $GpuBusy FDIV", data_type="float"),
        counter_xml("AnySampler1", "$Sampler1Busy", availability="true", chipset="HSW"),
        counter_xml("Forward", "$Twice0 0.5 FMUL", additive="false"),
        counter_xml("Twice0", "$IaVertices"), *doubling,
        set_xml(counter_xml("GpuCoreClocks", "B 3 READ", name="GPU Core Clocks", units="cycles"),
                counter_xml("PerVertex", "B 0 READ $IaVertices UDIV"),
                symbol="Clocked", attributes=f'name="{awkward}"'),
        set_xml(counter_xml("Plain", "B 0 READ"), symbol="Clockless"))
    return build(folder, EXAMPLE, second)


def test_own_sets_follow_intels_and_derived_counters_come_last(extended, driver_tables):
    assert extended["hsw"].set_symbols == [*driver_tables["hsw"].set_symbols,
                                           "Clocked", "Clockless"]
    assert extended["bdw"].set_symbols[24:] == ["EuPipes"]
    assert extended["bdw"].group("EU Pipes") == ["Fpu0Cycles", "SendCycles", "SendShare"]
    for platform in extended.values():
        last = platform.groups[-1]
        assert (platform.string(last.name), GROUP_KINDS[last.kind]) == ("Extra Metrics", "derived")
    assert extended["snb"].group("Extra Metrics")[:3] == ["VertexReuse", "Awkward", "Forward"]


def test_the_example(extended):
    a = list(range(100, 145))
    totals = {"clocks": 55, "a": a, "c": [0] * 6 + [10, 5],
              "register": {0x2310: 200, 0x2320: 50, 0x2348: 4 * 16}}
    device = DEVICES["bdw-gt2"]
    assert extended["ivb"].value(None, "VertexReuse", device, totals) == 75
    assert extended["bdw"].value("RenderBasic", "BytesPerFragment", device, totals) == 60
    assert extended["bdw"].value("EuPipes", "LateRejects", device, totals) == 4 * a[25]
    assert extended["hsw"].value("Clockless", "LateRejects", device, totals) == 3 + a[38]
    assert extended["bdw"].value("EuPipes", "SendShare", device, totals) == 2
    assert "EuPipes" in extended["bdw"].suppliers("EuActive")
    assert "EuPipes" not in extended["bdw"].suppliers("EuFpuBothActive")
    assert extended["bdw"].mux_writes(extended["bdw"].sets[24], device) == []


def test_an_own_haswell_set_lends_its_clock(extended):
    hsw = extended["hsw"]
    totals = {"a": [0] * 41 + [30], "b": [70, 0, 0, 120], "register": {0x2310: 7}}
    assert hsw.value("Clocked", "GpuBusy", DEVICES["hsw-gt2"], totals) == 25
    assert hsw.value("Clocked", "PerVertex", DEVICES["hsw-gt2"], totals) == 10
    assert "Clockless" not in hsw.suppliers("GpuBusy")
    assert "Clockless" in hsw.suppliers("VsThreads")


def test_text_stays_text(extended):
    hsw = extended["hsw"]
    counter = hsw.counter("Awkward")
    for offset in (counter.name, counter.description, counter.unit_name, hsw.sets[6].name):
        assert hsw.string(offset) == AWKWARD


def test_derived_counters_inherit_availability(extended):
    hsw = extended["hsw"]
    assert not hsw.holds(hsw.counter("Sampler1Share").availability, DEVICES["hsw-gt1"])
    assert hsw.holds(hsw.counter("Sampler1Share").availability, DEVICES["hsw-gt2"])
    assert hsw.holds(hsw.counter("AnySampler1").availability, DEVICES["hsw-gt1"])
    assert "AnySampler1" not in extended["bdw"].symbols


def test_repeated_references_are_computed_once(extended):
    """Written out, Twice15 would have 8 ** 15 operands."""
    snb, totals = extended["snb"], {"register": {0x2310: 3}}
    assert snb.value(None, "Twice15", DEVICES["chv"], totals) == 3 * 8**15
    assert snb.value(None, "Forward", DEVICES["chv"], totals) == 1
    assert snb.counter("Twice15").additive and not snb.counter("Forward").additive


def test_a_derived_guid_changes_with_the_registers(tmp_path):
    def guids(text):
        (tmp_path / "extra.xml").write_text(text)
        return set(re.findall(rb"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
                              output_of(tmp_path, tmp_path / "extra.xml")))

    text = EXAMPLE.read_text()
    original = guids(text)
    assert len(original) == 6 + 24 + 14 + 1
    assert guids(text.replace("Cycles in which", "Clocks in which")) == original
    assert len(guids(text.replace("0x002000", "0x001000")) - original) == 1


def test_a_file_for_the_earlier_gpus_builds_although_a_later_one_has_its_name(tmp_path):
    extra = write_metrics(tmp_path / "x.xml", counter_xml("VsFpuActive", "$IaVertices"),
                          counter_xml("Twice", "$VsFpuActive 2 UMUL"), counter_xml("Other", "1"))
    files = [exact_metrics.INTEL_XML / f"oa-{name}.xml" for name in ("bdw", "rkl")]
    result = generate(tmp_path / "tables.c", extra, intel_xml=files)

    assert result.returncode == 0
    assert sorted(line.split(", where")[0] for line in result.stderr.splitlines()) == [
        f"{extra}:2: warning: counter VsFpuActive is left out on rkl",
        f"{extra}:3: warning: counter Twice is left out on rkl"]


def test_a_family_stands_for_its_platforms(tmp_path):
    extra = write_metrics(tmp_path / "x.xml", counter_xml("Mine", "$EuActive", chipset="GEN9"))
    files = [exact_metrics.INTEL_XML / f"oa-{name}.xml" for name in ("bxt", "glk", "ehl")]
    platforms = build(tmp_path, extra, intel_xml=files)
    assert [name for name, each in platforms.items() if "Mine" in each.symbols] == ["bxt", "glk"]
