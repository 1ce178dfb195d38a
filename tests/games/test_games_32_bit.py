# SPDX-License-Identifier: MIT
"""A 32-bit program gets the 32-bit layers, and the same profile as a 64-bit one."""

import re
import shlex
import shutil
import subprocess
from collections import Counter

import pytest

from support import i386, places, profiling
from support.profiling import SUBJECT

pytestmark = i386.only_on_x86_64

SOURCES = places.ROOT / "tests/profiler"
GL = ["-l:libEGL.so.1", "-l:libGL.so.1"]
GLXGEARS = i386.ROOT / "usr/bin/glxgears.i386-linux-gnu"


@pytest.fixture(scope="module")
def subject(tmp_path_factory):
    parts = ["", "_calls", "_drawing", "_hazards", "_lifetime", "_state", "_window"]
    return i386.build(tmp_path_factory.mktemp("i386") / "subject",
                      *(SOURCES / f"subject{part}.c" for part in parts), *GL)


def layouts(folder, header, width):
    """The size of each struct and the place of each member, from the debug information."""
    subprocess.run(["cc", f"-m{width}", "-g", "-fno-eliminate-unused-debug-types", "-D_GNU_SOURCE",
                    "-Wno-psabi", f"-I{places.ROOT}/src/tools", "-c", "-xc", "-", "-o", "types.o"],
                   input=f'#include "{header}"', text=True, cwd=folder, check=True)
    dump = subprocess.check_output(["readelf", "--debug-dump=info", folder / "types.o"], text=True)
    found = {}
    for entry in re.split(r"^ <1>", dump, flags=re.M):
        if "DW_TAG_structure_type" in entry.split("\n")[0]:
            names = re.findall(r"DW_AT_name .*: (\w+)$", entry, re.M)
            found[names[0]] = (names, re.findall(r"(?:byte_size|member_location) *: (\d+)", entry))
    return found


def test_the_spool_has_one_layout(tmp_path):
    compared = set()
    for header in (places.ROOT / "src/tools").rglob("*.h"):
        text = header.read_text()
        shared = re.findall(r"^struct SPOOL_LAYOUT (\w+) \{", text, re.M)
        if header.name.endswith("_records.h") or header.match("capture/spool.h"):
            shared += re.findall(r"^struct (\w+) \{", text, re.M)
        if shared:
            narrow, wide = layouts(tmp_path, header, 32), layouts(tmp_path, header, 64)
            assert {name: narrow[name] for name in shared} == {name: wide[name] for name in shared}
            compared.update(shared)
    assert compared >= {"spool_session", "spool_row", "opencl_command"}


@pytest.mark.parametrize("multiarch", [False, True])
def test_both_widths_in_one_run(profiler, subject, multiarch):
    narrow = shlex.join(i386.command(subject, "frames", 2, 2, 30, multiarch=multiarch))
    result = profiler.result("run", "sh", "-c", f"{narrow} && '{SUBJECT}' frames 1 1 6")

    assert result.columns("frame", "context", "vertices", "status") == [
        (0, 0, 30, "exact"), (0, 0, 33, "exact"), (1, 0, 30, "exact"), (1, 0, 33, "exact"),
        (2, 1, 6, "exact")]
    assert result.data["complete"] and all(result.column("gpu_time"))
    assert all(line.startswith("crocus-perf: ") for line in result.process.stderr.splitlines())


@pytest.mark.parametrize("scenario", ["passes 2", "debug_output", "textured"])
def test_the_rows_are_those_of_the_64_bit_program(profiler, subject, scenario):
    wide = profiler.run("", *scenario.split())
    narrow = profiler.result("run", *i386.command(subject, *scenario.split()))

    names = ["frame", "call", "group", "label", "vertices", "primitives", "status"]
    assert wide.rows and narrow.columns(*names) == wide.columns(*names)
    assert narrow.process.stdout == wide.process.stdout


def test_debians_glxgears(profiler, display):
    narrow, wide = (profiler.result("run", "--frames", "1-3", "--stop", *words, DISPLAY=display)
                    for words in (i386.command(GLXGEARS), ["glxgears"]))
    assert narrow.column("call") == ["glClear", "glCallList", "glCallList", "glCallList"] * 3
    assert narrow.column("vertices") == wide.column("vertices")


def test_opencl(profiler):
    program = i386.build(profiler.folder / "program", places.ROOT / "tests/opencl/mock_loader.c",
                         "-DCL_TARGET_OPENCL_VERSION=300")
    result = profiler.result("run", program)
    assert Counter(result.columns("call", "queue", "gpu_time", "bytes")) == {
        ("clEnqueueMemcpyINTEL", queue, 5000, 1000): 50 for queue in (0, 1)}


def test_a_plug_in_that_searches_with_rtld_next(profiler):
    host = i386.build(profiler.folder / "host", SOURCES / "plug_in.c")
    plug_in = i386.build(profiler.folder / "plug_in.so", "-shared", "-fPIC", "-DIS_PLUG_IN",
                         SOURCES / "plug_in.c", SOURCES / "subject_window.c", *GL)
    result = profiler.result("run", *i386.command(host, plug_in, "local"))
    assert result.column("vertices") == [30] * 3


def test_weak_references_stay_unbound(profiler):
    program = i386.build(profiler.folder / "weak", SOURCES / "subject_weak.c")
    assert profiler.call("run", program, status=1).stdout == "0 0\n"


@pytest.mark.parametrize("flags, cause", [
    (["-static"], "is a static program"), ([], "was built without layers for those")])
def test_a_build_without_32_bit_layers_says_so(profiler, flags, cause):
    prefix = profiling.command().parents[1]
    shutil.copytree(prefix, profiler.folder / "copy", symlinks=True,
                    ignore=shutil.ignore_patterns("libgallium*", "share"))
    for layer in (profiler.folder / "copy").glob("**/layer/lib32/*"):
        layer.unlink()
    program = i386.build(profiler.folder / "program", SOURCES / "subject_weak.c", *flags)

    invocation = profiler.invocation("run", program)
    invocation["args"][0] = profiler.folder / "copy/bin/crocus-perf"
    assert cause in subprocess.run(**invocation, capture_output=True).stderr
