# SPDX-License-Identifier: MIT
"""How often scenes with a planted cause get a wrong answer, with stack samples and without.

Whether these answers are right depends on the machine's speed and load, so they are not tests. Run
them on a quiet machine. The benchmark fails if a scene is wrong in most rounds with stack samples.
"""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median, mode
from typing import Any

from support import places
from support.profiling import LLVMPIPE, RECIPE, Profiler, Result

from .rows import Row, in_turn

ROUNDS = 3
CPU_HITCH, GPU_HITCH = 12, 20
SCENES = RECIPE.with_name("scenes")

Check = Callable[[Result], object]  # true if the result is right


@dataclass(frozen=True)
class Scene:
    program: Path
    arguments: str
    checks: list[Check]
    flags: str = ""
    device: str = LLVMPIPE

    def __str__(self) -> str:
        return f"{self.flags} {self.program.name} {self.arguments}".strip()


def verdict(**expected: str) -> Check:
    return lambda result: bool(expected.items() <= result.summary["verdict"].items())


def frame(number: int, cause: str, **culprit: str) -> Check:
    def check(result: Result) -> bool:
        (found,) = (each for each in result.frames if each["frame"] == number)
        return bool(found["cause"] == cause and culprit.items() <= (found["culprit"] or {}).items())
    return check


def experiment(result: Result) -> Any:
    return result.summary["costliest_draws"][0]["experiment"]


def is_overrated(result: Result) -> bool:
    return "the totals overrate small draws" in " ".join(result.summary["verdict"]["figures"])


def cpu_scenes() -> Iterator[Scene]:
    """Each is planted in every frame for 25 ms, and in one frame for 60 ms."""
    for name, cause, in_c, in_cpp in [
        ("function", "program", "rebuild_navmesh", "world::Navmesh::rebuild"),
        ("memcpy", "program", "copy_vertices", None),
        ("worker", "program", "animate_crowd", "world::Crowd::animate"),
        ("bystander", "program", "animate_crowd", None),
        ("lock", "program", "animate_crowd", None),
        ("join", "program", None, "world::Crowd::animate"),
        ("state", "driver", "set_materials", "Renderer::set_materials"),
        ("objects", "driver", "churn_textures", None),
        ("query", "gpu", "test_visibility", None),
        ("file", "io", "read_level", "world::read_level"),
        ("starved", "starved", "", ""),
        ("sleep", "idle", "", ""),
        ("spin", "idle", "", ""),
        ("unexplained", "unknown", "", ""),
    ]:
        for program, function in (("cpu_scenes", in_c), ("cpu_scenes_cpp", in_cpp)):
            if function is None:
                continue
            path = RECIPE.with_name(program)
            check = frame(CPU_HITCH, cause, **({"function": function} if function else {}))
            yield Scene(path, f"{name} 20 25", [verdict(cause=cause), check])
            if cause != "idle":
                yield Scene(path, f"hitch-{name} 14 60", [check])


def mixed_scenes() -> Iterator[Scene]:
    """In each, one kind of slowness could be taken for another."""
    on_gpu, on_vertices = verdict(cause="gpu"), verdict(cause="gpu", bottleneck="vertex")
    for per in ("--per draw", "--per frame"):
        yield Scene(RECIPE, "5 shade=2 finish work=1", [on_gpu], per)
        yield Scene(RECIPE, "5 calls=100 shade=4 finish", [on_gpu], per)
        yield Scene(RECIPE, "6 parts=300 finish", [on_gpu], per)
        yield Scene(SCENES, "draw-calls 7", [verdict(cause="draw calls")], per)
    yield Scene(SCENES, "hitch-draw-calls 22", [frame(GPU_HITCH, "draw calls")])
    yield Scene(RECIPE, "12 calls=2000 finish", [
        is_overrated,
        lambda result: mode(each["cause"] for each in result.frames) == "draw calls",
        lambda result: median(each["rank_ns"] / each["frame_time_ns"]
                              for each in result.frames) < 0.5], "--frames 1-")
    yield Scene(RECIPE, "8 fill finish sleep=200 6:work=150",
                [frame(6, "program"), verdict(cause="idle", hitch_cause="program")])
    yield Scene(RECIPE, "4 shade=2 finish 0:sleep=2000", [
        on_gpu, lambda result: not is_overrated(result),
        lambda result: result.summary["slowest_frames"][0]["frame"] == 0])
    yield Scene(RECIPE, "8 sample texel sleep=80 6:sample=600 texel finish",
                [frame(6, "gpu", label="sample")])

    # A long call with few vertices could be a compile, and a compile could be the GPU's time.
    yield Scene(RECIPE, "5 fill amplify=2 finish", [on_vertices])
    yield Scene(SCENES, "few-vertices 6", [on_vertices], "--frames 3-")
    yield Scene(SCENES, "hitch-compile 22", [
        lambda result: result.frames[GPU_HITCH]["values"]["gpu_time"]
        < result.frames[GPU_HITCH]["time_ns"]["compile"] / 2])
    yield Scene(places.BUILD / "examples/slow_frames", "", [
        frame(40, "compile", label="water"),
        lambda result: result.frames[40]["cause_ns"]["readback"]
        < result.frames[40]["time_ns"]["wait"] / 2], device="hsw")


def experiment_scenes() -> Iterator[Scene]:
    for stage in ("vertex", "fragment", "sampler"):
        yield Scene(SCENES, f"{stage} 4", [verdict(bottleneck=stage)], "--explain")
    yield Scene(RECIPE, "4 slivers=500000 finish", [
        verdict(bottleneck="vertex"), lambda result: experiment(result)["geometry"] > 0.5],
        "--explain")

    # Of two draws that look alike, one is off the screen and has nothing but geometry.
    for hidden in (0, 1):
        yield Scene(RECIPE, f"8 twins={hidden} finish", [
            lambda result: {stage for stage, fragments in result.columns("bottleneck", "fragments")
                            if fragments} == {"fragment"},
            lambda result: experiment(result)["fragment"] > 0.5,
            lambda result: experiment(result)["speaks_for"] > 0], "--explain")


def _wrong_among(scenes: list[Scene], profiler: Profiler, *options: str) -> list[str]:
    def is_right(scene: Scene) -> bool:
        result = profiler.result("run", *options, *scene.flags.split(), "--", scene.program,
                                 *scene.arguments.split(), device=scene.device)
        return all(check(result) for check in scene.checks)
    return [str(scene) for scene in scenes if not is_right(scene)]


def run() -> Iterator[Row]:
    mistakes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        profiler = Profiler(Path(folder))
        for kind, scenes in [("a cause on the CPU", list(cpu_scenes())),
                             ("mixed causes", list(mixed_scenes())),
                             ("--explain", list(experiment_scenes()))]:
            theirs, ours = in_turn(ROUNDS, lambda: _wrong_among(scenes, profiler, "--no-stacks"),
                                   lambda: _wrong_among(scenes, profiler))
            mistakes.update(name for wrong in ours for name in wrong)
            yield Row(f"Wrong answers among {len(scenes)} scenes with {kind}", "",
                      [len(wrong) for wrong in theirs], [len(wrong) for wrong in ours],
                      peer_name="--no-stacks")

    if mostly_wrong := [name for name, count in mistakes.items() if count > ROUNDS / 2]:
        raise SystemExit(f"these scenes got a wrong answer: {'; '.join(mostly_wrong)}")
