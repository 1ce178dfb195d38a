# SPDX-License-Identifier: MIT
"""The profiler keeps its layout: who may name an API, and that dependencies run one way."""

import graphlib
import json
import os
import re
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest
from support import places

TOOLS = places.ROOT / "src/tools"
SOURCES = sorted(path for path in TOOLS.rglob("*")
                 if path.suffix in {".c", ".h", ".js", ".ts", ".css", ".html"})

API_NAME = re.compile(r"(?i:opencl|vulkan)|\b(GL|GLES|GLSL|GLX)\b|\b(gl|cl|vk)[A-Z_]"
                      r"|\b(GL|CL|VK)_|_(gl|cl|vk)\b")

# Beside the descriptors, these have GL's drivers and files as their very subject: the counters that
# a driver lists through GL's extensions, and the calls in an apitrace file.
MAY_NAME_AN_API = {"api", "counters", "trace"}

# What each folder of the profiler may use, beside itself.
MAY_USE = {
    "model": set(),
    "api": {"model"},
    "analysis": {"model"},
    "format": {"model", "api"},
    "read": {"model", "api", "format"},
    "stacks": {"model"},
    "launch": {"model", "api", "format", "stacks"},
    "write": {"model", "format", "analysis"},
    "diff": {"model", "api", "format", "read", "analysis", "write"},
    "counters": {"model", "api", "format", "read", "launch", ""},
}


def module_of(path):
    """A .c file and its header are one."""
    return Path(os.path.normpath(path)).relative_to(TOOLS).with_suffix("")


def folder_of(module):
    """Within the profiler; empty at its top, and None outside it."""
    return "".join(module.parts[1:-1][:1]) if module.parts[0] == "profiler" else None


def includes():
    for path in SOURCES:
        text = path.read_text()
        for name in re.findall(r'^(?:#include |(?:import|\}) .*from )"(.*)"', text, re.M):
            found = [folder / name for folder in (path.parent, *path.parents[1:3], TOOLS)
                     if (folder / name).exists() and TOOLS in (folder / name).parents]
            if found:
                yield module_of(path), module_of(found[0])


def calls():
    """By the objects' symbols, since a header need not belong to the file with its functions."""
    objects = {}
    for entry in json.loads((places.BUILD / "compile_commands.json").read_text()):
        source = (places.BUILD / entry["file"]).resolve()
        if TOOLS in source.parents and entry["output"].startswith("src/tools/"):
            objects[entry["output"]] = module_of(source)

    defined, used = {}, []
    for line in subprocess.check_output(["nm", "-Ag", *objects], cwd=places.BUILD,
                                        text=True).splitlines():
        output, kind, symbol = re.fullmatch(r"(.*\.o):\w* +(\w) (\S+)", line).groups()
        key = output.split(".p/")[0], symbol
        if kind == "U":
            used.append((objects[output], key))
        else:
            defined[key] = objects[output]
    return [(module, defined[key]) for module, key in used
            # The GL layer stands in for libc's dlsym(), whose callers know nothing of that.
            if key in defined and key[1] != "dlsym"]


@pytest.fixture(scope="module")
def uses():
    graph = defaultdict(set)
    for user, used in [*includes(), *calls()]:
        if user != used:
            graph[user].add(used)
    assert Path("profiler/write/csv") in graph[Path("profiler/write/output")]
    assert Path("profiler/page/header") in graph[Path("profiler/page/main")]
    return graph


def test_only_descriptors_and_layers_name_an_api():
    checked = [path for path in SOURCES if module_of(path).parts[0] == "capture"
               or folder_of(module_of(path)) not in MAY_NAME_AN_API | {None}]
    assert TOOLS / "profiler/page/main.js" in checked and TOOLS / "capture/spool.h" in checked
    assert API_NAME.search((TOOLS / "profiler/api/gl.c").read_text())
    assert [f"{path}: {line}" for path in checked for line in path.read_text().splitlines()
            if API_NAME.search(line)] == []


def test_no_files_depend_on_each_other_in_a_circle(uses):
    graphlib.TopologicalSorter(uses).prepare()


def test_each_folder_uses_only_those_below_it(uses):
    assert [(user, used) for user in uses for used in uses[user]
            if folder_of(user) in MAY_USE
            and folder_of(used) not in MAY_USE[folder_of(user)] | {folder_of(user), None}] == []
    assert [(user, used) for user in uses for used in uses[user]
            if user.parts[0] == "capture" and used.parts[0] != "capture"] == []
