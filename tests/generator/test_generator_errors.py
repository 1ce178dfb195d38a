# SPDX-License-Identifier: MIT
"""Bad input: one line that says where and why, a non-zero exit, and no output."""

import shutil

import pytest

from generator.generated_tables import (
    DRIVER_XML, OWN_XML, counter_xml, generate, set_xml, write_metrics)

HASWELL = DRIVER_XML[:1]
RENDER_BASIC_GUID = "a490e9d2-55b3-4db0-8dab-53011032c5f3"
GOOD = counter_xml("Good", "B 0 READ")


def refusal(tmp_path, *extras, **arguments):
    output = tmp_path / "out" / "tables.c"
    output.parent.mkdir()
    result = generate(output, *extras, **arguments)
    assert result.returncode == 1
    assert result.stdout == "" and result.stderr.count("\n") == 1
    assert list(output.parent.iterdir()) == []
    return result.stderr


def noa(address, attributes=""):
    return (f'<register_config type="NOA" {attributes}><register address="{address}" value="1"/>'
            "</register_config>")


@pytest.mark.parametrize("equation, attributes, cause", [
    ("1 2 PLUS", {}, "unknown token 'PLUS'"),
    ("1 -2 UADD", {}, "unknown token '-2'"),
    ("0,5", {}, "unknown token '0,5'"),
    ("1 UADD", {}, "stack underflow"),
    ("1 2", {}, "leaves 2 values"),
    ("A READ", {}, "an index and READ"),
    ("5 READ", {}, "READ must follow a bank"),
    ("18446744073709551616", {}, "does not fit in 64 bits"),
    ("3.141592653589793238462643", {}, "does not fit in 64 bits"),
    ("$Nothing", {}, "unknown variable or missing counter $Nothing"),
    ("$GtSlice0", {}, "unknown variable or missing counter $GtSlice0"),
    ("$Bad 1 UADD", {}, "circular reference $Bad -> $Bad"),
    ("A 45 READ", {}, "hsw has no 'A 45 READ'"),
    ("GPU_CLOCK 0 READ", {}, "hsw has no 'GPU_CLOCK 0 READ'"),
    ("PERFCNT 0 READ", {}, "hsw has no 'PERFCNT 0 READ'"),
    ("REGISTER 0xa01c READ", {}, "hsw has no 'REGISTER 0xa01c READ'"),
    ("1 B 0 READ <<", {}, "shift must be by a constant"),
    ("$GpuBusy", {}, "this set cannot supply $GpuBusy"),
    ("", {}, "needs the attribute equation"),
    ("1", {"units": None}, "needs the attribute units"),
    ("1", {"data_type": "int"}, "data_type is 'int'"),
    ("1", {"equaton": "2"}, "no attribute 'equaton'"),
    ("1", {"availability": "A 0 READ"}, "availability: 'A 0 READ' is not a device variable"),
    ("1", {"availability": "$SliceMasks"}, "availability: $SliceMasks is not a device variable"),
    ("1", {"max_equation": "$Nothing"}, "max_equation: unknown variable"),
    ("1", {"name": "Reads, writes"}, "apitrace cannot select"),
    ("1", {"name": "gpu busy"}, "the name 'gpu busy' is taken by counter GpuBusy"),
    ("1", {"name": "x" * 256}, "limit of 255 bytes"),
    ("1", {"description": "é" * 512}, "limit of 1023 bytes"),
    ("1" + " 1 UADD" * 256, {}, "limit of 512 tokens"),
    ("A 0 READ" + " A 0 READ UMUL" * 14, {}, "limit of 896 bits"),
])
def test_bad_counter(tmp_path, equation, attributes, cause):
    extra = write_metrics(tmp_path / "x.xml", set_xml(GOOD, counter_xml("Bad", equation,
                                                                        **attributes)))
    message = refusal(tmp_path, extra, intel_xml=HASWELL)
    assert message.startswith(f"{extra}:4: error: set Mine, counter Bad: ")
    assert cause in message


def chain(count, equation):
    return [counter_xml("N0", "A 0 READ")] + [
        counter_xml(f"N{index}", equation.format(f"$N{index - 1}")) for index in range(1, count)]


CLOCKS = {"name": "GPU Core Clocks", "units": "cycles"}


@pytest.mark.parametrize("lines, line, cause", [
    (["<counter"], 3, "XML syntax"),
    (['<counter name="a & b"/>'], 2, "write & as &amp;"),
    (["<counters/>"], 2, "<counters> does not belong in <metrics>"),
    (["<counter>A 0 READ</counter>"], 2, "stray text"),
    (["<a>" * 100_000], 2, "limit of 8"),
    ([set_xml()], 2, "at least one counter"),
    ([set_xml(GOOD, GOOD)], 4, "already has this symbol"),
    ([set_xml(GOOD, chipset="SKL")], 2, "chipset 'SKL' is not one of"),
    ([set_xml(GOOD, chipset="IVB")], 2, "no OA unit"),
    ([set_xml(GOOD, symbol="RenderBasic")], 2, "already names the set"),
    ([set_xml(GOOD, attributes='name="Monitor Status"')], 2, "already names the set or group"),
    ([set_xml(GOOD, attributes='hw_config_guid="12"')], 2, "8-4-4-4-12"),
    ([set_xml(GOOD, attributes=f'hw_config_guid="{RENDER_BASIC_GUID.upper()}"')], 2,
     f"duplicate GUID {RENDER_BASIC_GUID}: set RenderBasic"),
    ([set_xml(GOOD, registers="")], 2, "without any register"),
    ([set_xml(GOOD, registers=noa("0x20cc"))], 4, "does not accept address 0x20cc"),
    ([set_xml(GOOD, registers=noa("0x9802"))], 4, "does not accept address 0x9802"),
    ([set_xml(GOOD, registers=noa("0xe458").replace("NOA", "FLEX"))], 4, "type FLEX"),
    ([set_xml(GOOD, registers=noa("0x100009888"))], 4, "not a 32-bit number"),
    ([set_xml(GOOD, noa("0x9888"), registers=noa("0x9840"))], 5, "never used"),
    ([set_xml(counter_xml("GpuCoreClocks", "B 0 READ"))], 3, "its name is 'GPU Core Clocks'"),
    ([set_xml(counter_xml("GpuCoreClocks", "B 0 READ 2 UMUL", **CLOCKS))], 3, "two meanings"),
    ([set_xml(counter_xml("vertices", "B 0 READ"))], 3, "is taken by counter vertices"),
    ([counter_xml("EUACTIVE", "1")], 2, "is taken by counter EuActive"),
    ([counter_xml("a+b", "1")], 2, "letters, digits"),
    ([counter_xml("fps", "1")], 2, "GALLIUM_HUD"),
    ([counter_xml("SliceMask", "1")], 2, "device variable"),
    ([counter_xml("X", "$Y"), counter_xml("Y", "$X")], 2, "circular reference $X -> $Y -> $X"),
    ([counter_xml("X", "$GpuBussy")], 2, "missing counter $GpuBussy on any platform"),
    ([counter_xml("X", "$GpuBusy", chipset="IVB")], 2, "missing counter $GpuBusy on ivb"),
    ([counter_xml("X", "1", chipset="HWS")], 2, "chipset 'HWS'"),
    ([counter_xml("X", "B 0 READ")], 2, "depends on the set"),
    ([counter_xml("X", "$SamplerTexels $TypedAtomics UADD")], 2, "no single set"),
    (chain(18, "{} 1 UADD"), 19, "limit of 16"),
    (chain(2000, "{} 1 UADD")[::-1], 2, "limit of 16"),
    (chain(7, "{}" + " A 1 READ USUB" * 100), 8, "limit of 512 steps"),
    ([set_xml(GOOD, symbol=f"S{index}") for index in range(251)], 1002, "limit of 256 sets"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_bad_file(tmp_path, lines, line, cause):
    extra = write_metrics(tmp_path / "x.xml", *lines)
    message = refusal(tmp_path, extra, intel_xml=HASWELL)
    assert message.startswith(f"{extra}:{line}: error: ")
    assert cause in message


@pytest.mark.parametrize("data, cause", [
    (b"", "no element found"),
    (b"<html/>", "the root element is <html>"),
    (b'<!DOCTYPE m [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><metrics version="&b;"/>', "DOCTYPE"),
    (b'<metrics version="caf\xe9"/>', "encoding"),
    (b'<?xml version="1.0" encoding="no-such"?><metrics/>', "save the file as UTF-8"),
    (b'<?xml version="1.0" encoding="Shift_JIS"?><metrics/>', "save the file as UTF-8"),
    (None, "cannot read it: No such file"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_unreadable_file(tmp_path, data, cause):
    extra = tmp_path / "x.xml"
    if data is not None:
        extra.write_bytes(data)
    message = refusal(tmp_path, extra, intel_xml=HASWELL)
    assert message.startswith(f"{extra}:") and cause in message


def test_another_flex_event_is_another_meaning(tmp_path):
    counter = counter_xml("EuActive", "A 7 READ $EuCoresTotalCount UDIV 100 UMUL $GpuCoreClocks "
                          "FDIV", name="EU Active", units="percent", data_type="float")
    extra = write_metrics(tmp_path / "x.xml", set_xml(
        counter, chipset="CHV", registers=noa("0xe458").replace("NOA", "FLEX")))
    assert "FLEX registers select another event" in refusal(tmp_path, extra)


@pytest.mark.parametrize("chipset, address", [("GLK", "0x91d0"), ("ADL", "0xd08"),
                                              ("ADL", "0x91b8"), ("GEN9", "0x9888")])
def test_a_set_is_held_against_its_own_generation(tmp_path, chipset, address):
    extra = write_metrics(tmp_path / "x.xml",
                          set_xml(GOOD, chipset=chipset, registers=noa(address)))
    assert ("is not one of" if chipset == "GEN9" else f"does not accept address {address}"
            ) in refusal(tmp_path, extra, intel_xml=HASWELL)


def test_too_many_counters(tmp_path):
    extra = write_metrics(tmp_path / "x.xml", *(counter_xml(f"N{n}", "1") for n in range(4097)))
    assert "limit of 4096 counters" in refusal(tmp_path, extra, intel_xml=HASWELL)


def test_oversized_file(tmp_path):
    with (tmp_path / "x.xml").open("wb") as file:
        file.truncate((32 << 20) + 1)
    assert "limit of 32 MiB" in refusal(tmp_path, tmp_path / "x.xml", intel_xml=HASWELL)


def test_references_in_intels_files_stay_in_their_set(tmp_path):
    broken = tmp_path / "oa-hsw.xml"
    broken.write_text(HASWELL[0].read_text().replace("$VsThreads UDIV", "$TypedAtomics UDIV", 1))
    assert ("set RenderBasic, counter VsEuActivePerThread: equation: unknown variable or missing "
            "counter $TypedAtomics") in refusal(tmp_path, intel_xml=[broken])


@pytest.mark.parametrize("counter, replacement, cause", [
    ("GpuClocks", "Other", "'GPU Core Clocks' is taken by counter GpuCoreClocks"),
    ("NonSamplerShader11AccessStalledOnL3", "Other", "(s0.ss1)' is taken"),
    ("EuThreadOccupancy", "Other", "counter EuThreadOccupancy: one symbol with two meanings"),
    ("LlcHits", "Other", "hsw has no 'PERFCNT 1 READ'"),
    ("Sampler2L2CacheMisses", "Other", "counter Other: this correction matches nothing"),
])
def test_a_missing_correction_is_noticed(tmp_path, counter, replacement, cause):
    own = shutil.copytree(OWN_XML, tmp_path / "own")
    corrections = own / "corrections.xml"
    corrections.write_text(corrections.read_text().replace(f'counter="{counter}"',
                                                           f'counter="{replacement}"'))
    assert cause in refusal(tmp_path, options=["--own-xml", own])


def test_an_error_keeps_the_earlier_output(tmp_path):
    output = tmp_path / "tables.c"
    output.write_text("earlier")
    assert generate(output, write_metrics(tmp_path / "x.xml", "<"), intel_xml=HASWELL).returncode
    assert output.read_text() == "earlier"


def test_unwritable_output(tmp_path):
    output = tmp_path / "missing" / "tables.c"
    result = generate(output, intel_xml=HASWELL)
    assert result.returncode == 1
    assert result.stderr == f"{output}: error: cannot write it: No such file or directory\n"
