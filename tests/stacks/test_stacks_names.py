# SPDX-License-Identifier: MIT
"""The names of functions, with and without debug information."""

import re
import socket
import subprocess
from pathlib import Path

import pytest

from support.stack_samples import PROGRAMS, take, total_ms

SOURCE = Path(__file__).parent / "names.cpp"


def line_of(text):
    return next(number for number, line in enumerate(SOURCE.read_text().splitlines(), 1)
                if text in line)


def check_debug_information(run):
    assert run.running_ms("main", "world::Crowd::animate", "world::Crowd::steer", "spin") > 50
    assert run.running_ms("main", "world::sort_all<int>") > 20
    assert run.running_ms("main", "world::(anonymous namespace)::tidy_up") > 20
    functions = {each["name"]: each for each in run.data["stacks"]["functions"]}
    for name, text, is_inlined in [("world::Crowd::animate", "Crowd::animate(", False),
                                   ("world::Crowd::steer", "void steer(", True)]:
        function = functions[name]
        assert Path(function["file"]).samefile(SOURCE)
        assert (function["line"], function["inlined"]) == (line_of(text), is_inlined)
        assert run.data["stacks"]["modules"][function["module"]]["executable"]


@pytest.mark.parametrize("compiler, options", [
    ("g++", "-g"), ("g++", "-gdwarf-4 -flto"), ("g++", "-g -gsplit-dwarf"), ("clang++", "-g")])
def test_names_lines_and_inlined_functions(tmp_path, build, compiler, options):
    program = build(SOURCE, "-O2", *options.split(), compiler=compiler)
    check_debug_information(take(tmp_path, "timers", program))


def test_a_separate_debug_file(tmp_path):
    for words in (["--only-keep-debug", PROGRAMS / "names", "names.debug"],
                  ["--strip-all", "--add-gnu-debuglink=names.debug", PROGRAMS / "names", "names"]):
        subprocess.run(["objcopy", *words], cwd=tmp_path, check=True)
    check_debug_information(take(tmp_path, "timers", tmp_path / "names"))


def test_a_stripped_file_gives_offsets_and_nothing_is_downloaded(tmp_path):
    subprocess.run(["strip", "-o", tmp_path / "bare", PROGRAMS / "names"], check=True)
    symbols = subprocess.check_output(["nm", "-C", PROGRAMS / "names"], text=True)
    offset = int(re.search(r"(\w+) T world::Crowd::animate", symbols)[1], 16)
    notes = subprocess.check_output(["readelf", "-n", PROGRAMS / "names"], text=True)

    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        run = take(tmp_path, "timers", "sh", "-c", "./bare; echo url $DEBUGINFOD_URLS",
                   DEBUGINFOD_URLS=url, DEBUGINFOD_TIMEOUT=1,
                   DEBUGINFOD_CACHE_PATH=tmp_path / "cache")
        with pytest.raises(BlockingIOError):
            server.accept()
    assert url in run.process.stdout

    name = f"bare+{offset:#x}"
    assert run.running_ms("__libc_start_main", name) > 50
    function, = [each for each in run.data["stacks"]["functions"] if each["name"] == name]
    assert (function["has_symbol"], function["file"], function["line"]) == (False, None, None)
    assert f"Build ID: {run.data['stacks']['modules'][function['module']]['build_id']}" in notes


def test_a_library_that_is_unloaded_overwritten_and_deleted(tmp_path, method):
    libraries = {name: PROGRAMS / f"lib{name}_plug_in.so" for name in ("first", "second")}
    run = take(tmp_path, method, PROGRAMS / "activities", "plug_ins", *libraries.values())
    for name, library in libraries.items():
        assert total_ms(run.during(library.name), lambda s: s.state == "running"
                        and s.calls("main", "run", f"work_of_{name}")) > 70
