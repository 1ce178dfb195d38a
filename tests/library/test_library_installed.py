# SPDX-License-Identifier: MIT
"""The library as installed: its files, its catalog, its example, and the commands it emits."""

import ctypes
import itertools
import os
import random
import re
import subprocess
from ctypes import POINTER, byref, c_size_t, c_void_p
from xml.etree import ElementTree

import pytest
from library import binding
from library.binding import Status, array
from support import exact_metrics, places, sim_log

HEADER = places.ROOT / "include/crocus-perf.h"


def installed(name):
    return next(places.STAGE.glob(f"**/{name}"))


def output(*command, **environment):
    return subprocess.check_output(command, text=True, env={**os.environ, **environment})


@pytest.fixture(scope="module")
def lib():
    return binding.Library(installed("libcrocus-perf.so.0"))


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    program = tmp_path_factory.mktemp("example") / "measured_batch"
    flags = output("pkg-config", "--cflags", "--libs", "crocus-perf",
                   PKG_CONFIG_PATH=str(installed("crocus-perf.pc").parent),
                   PKG_CONFIG_SYSROOT_DIR=str(places.STAGE)).split()
    output("cc", places.ROOT / "examples/measured_batch.c", "-o", program, *flags,
           f"-Wl,-rpath,{installed('libcrocus-perf.so').parent}",
           *output("pkg-config", "--cflags", "--libs", "libdrm_intel").split())
    return program


def test_it_exports_the_headers_functions_and_nothing_else():
    library = installed("libcrocus-perf.so")
    code = re.sub(r"/\*.*?\*/", "", HEADER.read_text(), flags=re.S)
    exported = {line.split()[-1].split("@")[0]
                for line in output("nm", "-D", "--defined-only", library).splitlines()}
    assert exported - {"CROCUS_PERF_0"} == set(re.findall(r"(crocus_perf_\w+)\(", code))
    assert re.search(r"SONAME +libcrocus-perf\.so\.0\n", output("objdump", "-p", library))


@pytest.mark.parametrize("language", [("cc", "-xc", "-std=c99"), ("c++", "-xc++", "-std=c++11")])
def test_the_header_stands_alone(language):
    output(*language, "-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only",
           installed("crocus-perf.h"))


@pytest.mark.parametrize("device", ["snb", "ivb", "hsw", "bdw", "chv"])
def test_the_example_measures_its_batch(example, device, tmp_path):
    environment = places.simulated(device, options="fatal=1", log=tmp_path / "log")
    printed = dict(re.findall(r"(\w+): (\d+)", output(example, **environment)))

    has_oa = device not in ("snb", "ivb")
    begin, end = sim_log.Log(tmp_path / "log").events("rpc" if has_oa else "timestamp")
    assert int(printed["gpu_time"]) == 80 * (end["ticks"] - begin["ticks"]) > 0
    if has_oa:
        assert int(printed["gpu_cycles"]) == end["clock"] - begin["clock"] > 0


def decode_with_libdrm(pci_id, dwords):
    libdrm, libc = ctypes.CDLL("libdrm_intel.so.1"), ctypes.CDLL(None)
    libdrm.drm_intel_decode_context_alloc.restype = libc.fdopen.restype = c_void_p
    with os.fdopen(os.memfd_create("decoded")) as text:
        file = c_void_p(libc.fdopen(text.fileno(), b"w"))
        decoder = c_void_p(libdrm.drm_intel_decode_context_alloc(pci_id))
        commands = array(ctypes.c_uint32, dwords)
        libdrm.drm_intel_decode_set_batch_pointer(decoder, commands, 0, len(dwords))
        libdrm.drm_intel_decode_set_output_file(decoder, file)
        libdrm.drm_intel_decode(decoder)
        libc.fflush(file)
        text.seek(0)
        decoded = text.read()
    assert not re.search("bad|unknown", decoded, re.I)
    return re.findall(r"0x\w{8}: ([A-Z_]{7,})", decoded)


def decode_with_genxml(dwords):
    """libdrm's decoder ends at Gen7.5, so Gen8's headers are looked up in Mesa's tables."""
    headers = {}
    for name in ("gen40", "gen45", "gen50", "gen60", "gen70", "gen75", "gen80"):
        for command in ElementTree.parse(places.MESA_SOURCE / f"src/intel/genxml/{name}.xml").iter(
                "instruction"):
            headers[command.get("name")] = sum(
                int(field.get("default"), 0) << int(field.get("start"))
                for field in command.findall("field[@default]") if int(field.get("end")) < 32)
    names = {header: name for name, header in headers.items()}
    decoded = []
    while dwords:
        decoded.append(names[dwords[0]])
        dwords = dwords[(dwords[0] & 0xff) + 2:]
    return decoded


@pytest.mark.parametrize("device", ["snb", "ivb", "hsw", "bdw"])
def test_a_decoder_accepts_the_commands(gpu, device):
    has_oa = device in ("hsw", "bdw")
    query = gpu.query(["vertices", *["EuActive"] * has_oa], registers=[0x2358])
    commands = query.around([])
    decoded = (decode_with_genxml(commands) if device == "bdw"
               else decode_with_libdrm(gpu.info.pci_id, commands))
    sync = {"snb": ["PIPE_CONTROL"] * 2,
            "hsw": ["MI_STORE_REGISTER_MEM", "PIPE_CONTROL", *["MI_LOAD_REGISTER_MEM"] * 2,
                    "MI_NOOP"]}
    assert decoded == 2 * [*sync.get(device, ["PIPE_CONTROL"]),
                           *["MI_REPORT_PERF_COUNT"] * has_oa,
                           *["MI_STORE_REGISTER_MEM"] * 3, "MI_STORE_DATA_IMM"]


def entries(get, device):
    return list(itertools.takewhile(bool, (get(device, index) for index in itertools.count())))


@pytest.mark.parametrize("model", ["hsw-gt3", "bdw-gt3", "chv"])
def test_the_catalog_is_intels(lib, model):
    platform = model[:3]
    device = lib.make("open_catalog", platform.upper())
    sets = exact_metrics.load(platform)
    assert [each.contents.symbol.decode() for each in entries(lib.get_set, device)] == list(sets)

    for symbol, expected in sets.items():
        ours = lib.find_set(device, symbol.lower()).contents
        listed = [ours.counters[index].contents for index in range(ours.counter_count)]
        assert [(each.symbol, each.name, each.unit) for each in listed] == [
            (each.symbol.encode(), each.name.encode(), each.units.encode())
            for each in expected.offered(exact_metrics.DEVICES[model])]

    for counter in entries(lib.get_counter, device):
        for name in (counter.contents.symbol.upper(), counter.contents.name.lower()):
            assert lib.find_counter(device, name).contents.index == counter.contents.index
    options = binding.sized(binding.QueryOptions)
    assert lib.make("query_create", device, byref(options)) == Status.NO_DEVICE
    lib.close(device)


def test_a_typo_gets_the_nearest_names(lib):
    device = lib.make("open_catalog", "hsw")
    nearest = (POINTER(binding.Counter) * 2)()
    for typed, meant in [("eu_actvie", "EuActive"), ("vertics", "vertices")]:
        assert lib.nearest_counters(device, typed, nearest, 2) >= 1
        assert nearest[0].contents.symbol.decode() == meant
    assert lib.nearest_counters(device, "qqqqqqqqqq" * 1000, nearest, 2) == 0
    assert not lib.find_set(device, "RenderBasik") and "nearest: RenderBasic" in lib.error


@pytest.mark.parametrize("platform", ["hsw", "bdw", "chv"])
def test_a_plan_has_the_fewest_passes(lib, platform):
    device = lib.make("open_catalog", platform)
    counters, sets = entries(lib.get_counter, device), entries(lib.get_set, device)
    suppliers = [{index for index, each in enumerate(sets) if lib.equation(device, each, counter)}
                 for counter in counters]
    # Counters with a choice of sets are the ones that a greedy plan gets wrong.
    open_choices = [index for index, own in enumerate(suppliers) if 1 < len(own) < len(sets)]
    open_choices = open_choices or range(len(counters))
    chooser = random.Random(1)

    for _ in range(150):
        wanted = chooser.choices(open_choices, k=5) + chooser.choices(range(len(counters)), k=1)
        passes, count = (c_size_t * len(wanted))(), c_size_t()
        chosen = array(POINTER(binding.Counter), [counters[index] for index in wanted])
        assert lib.plan_passes(device, chosen, len(wanted), passes, byref(count)) == Status.OK

        assert set(passes) == set(range(count.value))
        for number in set(passes):
            assert set.intersection(*(suppliers[index] for index, own in zip(wanted, passes)
                                      if own == number))
        assert not any(all(suppliers[index].intersection(fewer) for index in wanted)
                       for fewer in itertools.combinations(range(len(sets)), count.value - 1))


def test_every_status_has_a_name_and_an_explanation(lib):
    assert len({lib.status_name(status) for status in [*Status, 99]}) == len(Status) + 1
    assert len({lib.status_explanation(status) for status in [*Status, 99]}) == len(Status) + 1


def test_a_file_that_is_no_gpu_is_refused(lib, tmp_path):
    assert lib.make("open", "/dev/null") == Status.NO_DEVICE and "DRM node" in lib.error
    assert lib.make("open", str(tmp_path / "absent")) == Status.NO_DEVICE and "absent" in lib.error
