# SPDX-License-Identifier: MIT
"""Counters that the user defines with -c NAME=EXPRESSION."""

import json
import re

import pytest

from support.other_drivers import stock_intel
from support.profiling import LLVMPIPE, SUBJECT, read_csv, record_trace

# Two frames, each of three draws of triangles.
SCENE = ("frames", 2, 3, 30)
VERTICES = [30, 33, 36]
RIVALS = ("GtiCmdStreamerMemoryReads", "Sampler0L2CacheMisses")

# Python has the same precedence, so it gives the expected values.
EXPRESSIONS = [
    "vertices/primitives", "vertices - primitives - 1", "vertices/primitives/2", "1+vertices*2",
    "(1+vertices)*2", "-vertices+5", "2*-vertices", "3- -vertices", "-(vertices-40)/+4",
    "1/vertices", "1e3/(vertices*.5)", "vertices*primitives", "2.5", "primitives",
    "(" * 90 + "vertices" + ")" * 90, "1+(" * 80 + "vertices" + ")" * 80,
]


def value_of(expression, vertices):
    return eval(expression, {"vertices": vertices, "primitives": vertices / 3})


def define(profiler, counters, *flags, scene=SCENE, **options):
    return profiler.result("run", "-c", counters, *flags, SUBJECT, *scene, **options)


def metric(result, name):
    return next(each for each in result.data["metrics"] if each["name"] == name)


@pytest.mark.parametrize("device", [LLVMPIPE, "hsw"])
def test_rows_frames_and_the_run_come_from_their_own_inputs(profiler, device):
    named = {f"x{i}": expression for i, expression in enumerate(EXPRESSIONS)}
    result = define(profiler, ",".join(map("=".join, named.items())), device=device)

    def expected(vertices):
        return pytest.approx({name: value_of(text, vertices) for name, text in named.items()})

    assert [row["values"] for row in result.rows] == list(map(expected, VERTICES * 2))
    assert [frame["values"] for frame in result.frames] == [expected(sum(VERTICES))] * 2
    assert result.summary["per_frame"] == expected(sum(VERTICES))


def test_a_run_of_unlike_frames_is_not_a_mean_of_ratios(profiler):
    result = define(profiler, "inverse=1/vertices", "--per", "frame", scene=["threads"])
    assert sorted(result.column("inverse")) == pytest.approx([1/9] * 20 + [1/6] * 20 + [1/3] * 20)
    assert result.summary["per_frame"]["inverse"] == pytest.approx(1 / 6)


def test_it_is_in_every_output_and_in_a_report(profiler):
    outputs = [word for kind in ("csv", "txt", "trace.json") for word in ("-o", f"out.{kind}")]
    result = define(profiler, " Corners = VERTICES / primitives,fragments", *outputs)
    assert [each["name"] for each in result.data["metrics"]] == ["Corners", "fragments"]
    assert metric(result, "Corners")["expression"] == "VERTICES / primitives"
    assert [row["Corners"] for row in read_csv(profiler.folder / "out.csv")] == ["3"] * 6
    assert re.search(r"^  Corners +3$", (profiler.folder / "out.txt").read_text(), re.M)

    events = json.loads((profiler.folder / "out.trace.json").read_text())["traceEvents"]
    steps = [each["args"] for each in events if each["name"] == "Corners"]
    assert [step for step in steps if step != {"number": 0}] == [{"number": 3}] * 6
    assert {each["args"]["Corners"] for each in events if each["ph"] == "X"} == {3}

    again = profiler.report("--frames 1", "result.json")
    assert again.data["metrics"] == result.data["metrics"]
    assert again.column("Corners") == [3] * 3 and again.summary["per_frame"]["Corners"] == 3


def test_rows_that_could_not_be_written_keep_it(profiler):
    (profiler.folder / "gone").mkdir()
    messages = profiler.call("run", "-c", "half=vertices/2,primitives", "-o", "gone/out.json", "sh",
                             "-c", f"rmdir gone; '{SUBJECT}' frames 1 3 30", status=1).stderr
    folder = profiler.temporary / re.search(r"crocus-perf-\w{6}", messages)[0]
    kept = folder.rename(profiler.folder / "kept")
    assert profiler.report("", kept).columns("half", "primitives") == [
        (15, 10), (16.5, 11), (18, 12)]


def test_a_division_by_zero_is_a_missing_value(profiler):
    result = define(profiler, "x=1/(vertices-33),y=0*(vertices/0),z=1/(1/(vertices-33)),"
                    "huge=1e300*1e300*vertices", "-o", "out.csv")
    assert result.columns("x", "y", "z", "huge")[:3] == [
        (pytest.approx(-1 / 3), None, -3, None), (None,) * 4, (pytest.approx(1 / 3), None, 3, None)]
    assert read_csv(profiler.folder / "out.csv")[1]["x"] == ""
    assert result.frames[0]["values"] == {"x": pytest.approx(1 / 66), "y": None, "z": 66,
                                          "huge": None}


def test_it_reads_ratios_clocks_and_earlier_definitions(profiler):
    result = define(profiler, "idle=100-EuActive,twice=2*IDLE,ms=cpu_time/1e6,corners=vertices/"
                    "primitives,EuActive,cpu_time", device="hsw", CROCUS_SIM_OPTIONS="rates=dense")
    everything = [each["values"] for each in result.rows + result.frames]
    for values in [*everything, result.summary["per_frame"]]:
        assert 0 < values["EuActive"] == pytest.approx(100 - values["idle"], rel=1e-5)
        assert (values["twice"], values["ms"]) == pytest.approx(
            (2 * values["idle"], values["cpu_time"] / 1e6))
    assert [metric(result, name)["origin"] for name in ("idle", "ms", "corners")] == [
        "modelled", "measured", "counted"]


def test_another_drivers_ratio_is_read_as_its_column_is(profiler):
    result = define(profiler, 'twice=2*"EU Active",EuActive,gpu_time', "--driver", "system",
                    **stock_intel("hsw"))
    for each in result.rows + result.frames:
        assert 0 < each["values"]["twice"] == pytest.approx(2 * each["values"]["EuActive"])
    assert metric(result, "twice")["origin"] == metric(result, "EuActive")["origin"] != "counted"


def test_replay_takes_operands_from_two_sets_and_run_says_so(profiler):
    counters = f"both={'+'.join(RIVALS)},{','.join(RIVALS)}"
    dense = {"device": "hsw", "CROCUS_SIM_OPTIONS": "rates=dense"}
    replayed = profiler.replay(f"-c {counters}", record_trace(profiler.folder / "t.trace", *SCENE),
                               **dense)
    assert replayed.data["replay_passes"] == 2
    assert all(0 < a and 0 < b and both == a + b
               for both, a, b in replayed.columns("both", *RIVALS))

    live = define(profiler, counters, **dense)
    assert [each["name"] for each in live.data["metrics"]] == [RIVALS[0]]
    assert f"{RIVALS[1]} (needed to compute both)" in live.process.stderr


def test_one_whose_operand_is_missing_is_left_out_with_the_cause(profiler):
    result = define(profiler, "x=EuActive/primitives,vertices", device="skl",
                    CROCUS_SIM_OPTIONS="paranoid=1")
    assert [each["name"] for each in result.data["metrics"]] == ["vertices"]
    assert re.search(r"EuActive \(needed to compute x\).*paranoid=0", result.process.stderr)
    assert "--per frame" in profiler.call("run", "-c", "fps=1e9/frame_time", "true",
                                          status=1).stderr


def test_diff_compares_it_under_its_name(profiler):
    counters = "load=vertices+primitives,debt=-vertices,other={}"
    define(profiler, counters.format("vertices"), scene=("frames", 2, 1, 30), output="before.json")
    define(profiler, counters.format("primitives"), scene=("frames", 2, 1, 60), output="after.json")

    process = profiler.call("diff", "--json", "before.json", "after.json")
    assert [[each[key] for key in ("name", "before", "after", "change_percent")]
            for each in json.loads(process.stdout)["metrics"][-3:]] == [
        ["load", 40, 80, 100], ["debt", -30, -60, -100], ["other", 30, 20, None]]
    assert "'other' is not compared" in process.stderr
    for name, status in [("load", 1), ("debt", 0), ("other", 2)]:
        profiler.call("diff", "-c", name, "--fail-above", 5, "before.json", "after.json",
                      status=status)


@pytest.mark.parametrize("marked, cause", [
    ("x=^", "but the expression ends"), ("x=vertices/^", "but the expression ends"),
    ("x=vertices*^/2", "not '/'"), ("x=vertices ^primitives", "+ - * /, not 'primitives'"),
    ("x=2^vertices", "not 'vertices'"), ("x=vertices^%2", "not '%'"), ("x=vertices^÷2", "not '÷'"),
    ("x=2*^(1+(vertices)", "never closed"), ("x=(vertices)^)", "has no '('"), ("x=(^)", "not ')'"),
    ("x=1+^vertises", "nearest: vertices"), ("x=^x+1", "no counter or metric is called 'x'"),
    ("x=^1e999", "too large"), ("x=^0x10", "decimal"), ("x=^nan", "called 'nan'"),
    ('x=^"vertices', "quote is never closed"), ("x=vertices^=2", "not '='"),
    ("^=vertices", "a name must come"), ("my^ name=1", "only letters"), ("^2x=1", "no digit"),
    ("n" * 64 + "^n=1", "at most 64"), ("^Vertices=1", "a counter has it"),
    ("^frame=vertices", "a field of that name"), ("^all=1", "all counters"),
    ("x=vertices,^X=primitives", "another derived counter"),
])
def test_a_mistake_gets_its_place_and_its_cause(profiler, marked, cause):
    process = profiler.call("run", "-c", marked.replace("^", ""), "echo", "STARTED", status=2)
    message, excerpt, pointer = process.stderr.splitlines()[-3:]
    before, after = marked.split(",")[-1].split("^")

    assert cause in message and f"column {len(before) + 1} " in message and not process.stdout
    assert excerpt[pointer.index("^"):] == after


@pytest.mark.parametrize("counters, cause", [
    ("x=" + "(" * 50000 + "1" + ")" * 50000, "the limit is 4096 bytes"),
    ("v0=vertices," + ",".join(f"v{i + 1}=v{i}+v{i}" for i in range(60)), "operands and operators"),
    ("vertices/primitives", "NAME=EXPRESSION"),
], ids=["long", "doubling", "nameless"])
def test_what_is_too_much_or_no_definition_is_refused(profiler, counters, cause):
    messages = profiler.call("run", "-c", counters, "true", status=2).stderr
    assert cause in messages and len(messages) < 1000
