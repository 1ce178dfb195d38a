# SPDX-License-Identifier: MIT
"""`diff` and `compare` name the functions that grew."""

import json
import re

import pytest

from support.made_up_runs import MS, MadeUpRuns
from support.profiling import RECIPE, Profiler

RENDER_THREAD, WORKER = 0, 1
FRAME_MS = 100


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return MadeUpRuns(Profiler(tmp_path_factory.mktemp("functions")))


def sampled(made, name, work, frames=21, only_in=(), build_id="1111"):
    """Writes a profile whose frames each have this work: (thread, state, function, ms).

    `only_in` adds work to single frames. A function whose name has a `+` has no symbol.
    """
    data = made.data([[FRAME_MS] * frames])
    thread, states = data["frames"][0]["thread"], data["stacks"]["states"]
    data["samples"], names = [], []
    for number, frame in enumerate(data["frames"]):
        frame["start_ns"] = number * FRAME_MS * MS
        lists = [[], []]
        for index, state, function, time_ms in work + dict(only_in).get(number, []):
            names += [function] * (function not in names)
            lists[index].append([time_ms * 1000, states.index(state), names.index(function), 1,
                                 *([] if state == "running" else [0, None])])
        data["samples"] += [{"thread": index, "start_ns": frame["start_ns"], "list": samples}
                            for index, samples in enumerate(lists) if samples]
    data["call_stacks"] = [{"function": index, "caller": None} for index in range(len(names))]
    data["stacks"] = {
        **data["stacks"], "method": "timers", "why_none": None, "interval_ns": 4 * MS,
        "threads": [{"thread": thread + index, "process": thread, "name": "game"}
                    for index in (RENDER_THREAD, WORKER)],
        "modules": [{"name": "game", "path": f"/{name}/game", "build_id": build_id,
                     "executable": True, "profiler": False}],
        "functions": [{"name": function, "has_symbol": "+" not in function, "inlined": False,
                       "module": 0, "file": None if "+" in function else f"/{name}/world.cpp",
                       "line": None if "+" in function else 12} for function in names]}
    return made.write(f"{name}.json", data)


def runs(**times_ms):
    return [(RENDER_THREAD, "running", name, time_ms) for name, time_ms in times_ms.items()]


def changes(made, *words):
    found = json.loads(made.profiler.call("diff", "--json", *words).stdout)["functions"]
    return [(each["name"], each["waiting"], round(each["before"] / MS, 2),
             round(each["after"] / MS, 2)) for each in found]


def test_growth_comes_first_and_sampling_noise_is_left_out(made):
    """A function of 20 ms in 20 frames has 100 samples, which cannot show a change of 1 ms."""
    before = sampled(made, "old", runs(physics=20, audio=40, navmesh=4))
    after = sampled(made, "new", runs(physics=21, audio=10, navmesh=12, fog=5))
    assert changes(made, before, after) == [
        ("navmesh", False, 4, 12), ("fog", False, 0, 5), ("audio", False, 40, 10)]


def test_one_hitch_names_its_function_and_the_start_up_does_not(made):
    before = sampled(made, "old", runs(physics=30), 401)
    after = sampled(made, "new", runs(physics=30), 401,
                    {0: runs(load_level=60), 200: runs(rebuild=60)})
    assert changes(made, before, after) == [("rebuild", False, 0, 0.15)]
    assert changes(made, "--frames", "1-199", before, after) == []


def test_a_wait_counts_only_on_the_render_thread(made):
    before = sampled(made, "old", runs(save=2))
    after = sampled(made, "new", runs(save=2) + [
        (RENDER_THREAD, "io", "save", 30), (WORKER, "waiting", "take_job", 50),
        (WORKER, "running", "decode", 20)])
    assert changes(made, before, after) == [("save", True, 0, 30), ("decode", False, 0, 20)]
    assert "  save (waiting) " in made.profiler.call("diff", before, after).stdout


@pytest.mark.parametrize("build_id, expected", [
    ("1111", [("game+0x20", False, 0, 50), ("game+0x10", False, 40, 0)]),
    ("2222", [("functions without symbols in the program", False, 40, 50)]),
])
def test_offsets_are_compared_only_within_one_build(made, build_id, expected):
    before = sampled(made, "old", runs(**{"game+0x10": 40}), 101)
    after = sampled(made, "new", runs(**{"game+0x20": 50}), 101, build_id=build_id)
    assert changes(made, before, after) == expected


def test_every_output_names_the_function_and_its_place(made):
    name = "Grid<Cell*>::operator|"
    outputs = [word for extension in ("md", "html", "txt", "json")
               for word in ("-o", f"report.{extension}")]
    process = made.profiler.call("diff", *outputs, sampled(made, "old", runs(**{name: 10})),
                                 sampled(made, "new", runs(**{name: 30})))

    def report(extension):
        return (made.profiler.folder / f"report.{extension}").read_text()

    for text in (process.stdout, report("txt")):
        assert re.search(rf"  {re.escape(name)} +10 ms +30 ms +\+200.00%  world.cpp:12\n", text)
    assert (r"| Grid&lt;Cell\*&gt;::operator\| | 10 ms | 30 ms | +200.00% | world.cpp:12 |"
            in report("md"))
    assert "<td>Grid&lt;Cell*&gt;::operator|</td>\n<td>10 ms</td>" in report("html")
    [found] = json.loads(report("json"))["functions"]
    assert (found["module"], found["file"], found["line"]) == ("game", "/new/world.cpp", 12)


@pytest.mark.parametrize("step, names, waits", [
    ("work", ["work"], False), ("sleep", ["doze", "main"], True)])
def test_compare_names_the_function_of_a_real_program(profiler, step, names, waits):
    """If the compiler makes doze() jump to usleep(), main() is the caller on the stack."""
    def functions(*flags):
        return json.loads(profiler.call(
            "compare", "--json", "--max-time", "1ms", *flags, f"'{RECIPE}' 6 fill",
            f"'{RECIPE}' 6 fill {step}=60", device="hsw").stdout)["functions"]

    first = functions()[0]
    assert first["name"] in names and (first["waiting"], first["before"]) == (waits, 0)
    assert functions("--no-stacks") == []
