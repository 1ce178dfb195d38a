# SPDX-License-Identifier: MIT
"""What the layer makes of a frame's calls: rows, transfers, programs, state and trace numbers."""

import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import places
from support.profiling import LLVMPIPE, SUBJECT, environment, record_trace

on_both = pytest.mark.parametrize("device", [LLVMPIPE, "hsw"])
REGISTRY = Path("/usr/share/khronos-api")

# A command whose name has one of these words gives the GPU work, unless it is listed below.
WORK_WORDS = (r"Draw|Clear|Copy|Blit|Dispatch|Mipmap|Bitmap|Accum|Rect|Resolve|Call(?!back)"
              r"|Eval(Mesh|Maps)|(Fill|Stroke)Path|^glBegin$")
SETS_STATE_ONLY = (r"DrawBuffer|Clear(Accum|Color|Depth|Index|Stencil|Tag)|WindowRectangles"
                   r"|ListDrawCommands")
RUNS_ON_THE_CPU = r"CopyPathNV|IsPointIn"
IMMEDIATE = {"glBegin", "glCallList", "glCallLists"}


def exported():
    symbols = subprocess.run(["nm", "-D", "--defined-only",
                              places.libdir() / "layer/libcrocus-perf-layer.so"],
                             capture_output=True, text=True, check=True).stdout
    return set(symbols.split()[2::3])


def commands(file):
    return {name.text for name in ElementTree.parse(REGISTRY / file).iterfind(".//proto/name")}


def test_every_command_of_the_registry_that_gives_work_is_hooked():
    work = {name for name in commands("gl.xml") if re.search(WORK_WORDS, name)
            and not re.search(f"{SETS_STATE_ONLY}|{RUNS_ON_THE_CPU}", name)}
    rows = (places.BUILD / "src/tools/layers/gl/work_calls.inc").read_text()
    assert len(work) > 200 and work <= exported()
    assert work == set(re.findall(r"^WORK_HOOK\(\w+, (\w+)", rows, re.MULTILINE)) | IMMEDIATE


def test_every_swap_is_hooked():
    egl = re.findall(r"EGLAPIENTRY (\w+)", "".join(
        Path("/usr/include/EGL", name).read_text() for name in ("egl.h", "eglext.h")))
    swaps = {name for name in [*egl, *commands("glx.xml")]
             if re.search("SwapBuffers|(Post|Copy)SubBuffer", name)}
    assert len(swaps) >= 9 and swaps <= exported()


@on_both
def test_rarer_work_gets_rows(profiler, device):
    result = profiler.run("", "rare_work", device=device)
    assert result.column("call") == [
        "glMultiModeDrawArraysIBM", "glBitmap", "glCopyTextureSubImage2D", "glClearTexImage",
        "glCopyImageSubData", "glGenerateTextureMipmap", "glCopyNamedBufferSubData"]

    # Mesa draws a bitmap as a quad.
    assert result.column("vertices")[:2] == [6, 4]


def test_gles_1_draws_textures(profiler):
    """On our driver, since Debian 13 builds its Mesa without GLES 1."""
    assert profiler.run("", "draw_tex", device="hsw").columns("frame", "call") == [
        (frame, "glDrawTexiOES") for frame in range(3)]


@on_both
@pytest.mark.parametrize("per", ["frame", "pass", "draw"])
def test_a_second_context_adds_to_the_frame(profiler, device, per):
    frames = profiler.run(f"--per {per}", "helper_context", 5, 15, device=device).data["frames"]
    assert [(frame["frame"], frame["values"]["vertices"]) for frame in frames] == [
        (number, 45) for number in range(5)]


def test_work_that_moves_to_a_second_context_is_a_regression(profiler):
    profiler.run("", "helper_context", 5, 0, output="before.json")
    profiler.run("", "helper_context", 5, 15, output="after.json")
    profiler.call("diff", "before.json", "after.json", "-c", "vertices", "--fail-above", 5,
                  status=1)


def test_each_threads_swap_is_a_frame_of_its_own(profiler):
    frames = profiler.run("", "threads").data["frames"]
    assert [frame["frame"] for frame in frames] == list(range(60))
    assert sorted(frame["values"]["vertices"] for frame in frames) == [3] * 20 + [6] * 20 + [9] * 20


@pytest.mark.parametrize("per", ["frame", "draw"])
def test_a_frames_times_add_up_and_its_transfers_have_their_bytes(profiler, per):
    frame = profiler.run(f"--per {per}", "transfers").data["frames"][1]
    assert (frame["upload_bytes"], frame["readback_bytes"]) == (4096 + 1000 + 500, 1200 + 16384)
    assert sum(frame["time_ns"].values()) == frame["frame_time_ns"]
    assert frame["time_ns"]["upload"] > 0 and frame["time_ns"]["readback"] > 0


def test_a_shared_program_has_its_source(profiler):
    result = profiler.run("", "shared_program")
    program = result.data["programs"][result.rows[0]["program_id"]]
    sources = {source["stage"]: source["text"] for source in program["sources"]}
    assert program["label"] == "from the loader" and set(sources) == {"vertex", "fragment"}
    assert sources["fragment"].startswith("#version 130\n")
    assert sources["fragment"].endswith("color.z = 0.125;}")


@on_both
def test_draws_have_their_state(profiler, device):
    result = profiler.run("", "textured", device=device)
    offscreen, window = (result.data["states"][row["state"]] for row in result.rows[-2:])
    assert [offscreen["target"][key] for key in ("width", "height", "format")] == [
        64, 64, "GL_RGBA16F"]
    assert offscreen["blending"] == "GL_ONE, GL_ONE"
    assert [[texture[key] for key in ("unit", "width", "height", "format", "label")]
            for texture in offscreen["textures"]] == [[2, 32, 32, "GL_RG8", "bricks"]]
    assert (window["target"]["width"], window["textures"]) == (256, []) and not window["blending"]


@on_both
def test_experiments_change_neither_picture_nor_state_nor_rows(profiler, device):
    plain = profiler.run("", "textured", device=device)
    explained = profiler.run("--explain", "textured", device=device)
    assert explained.process.stdout == plain.process.stdout
    assert explained.columns("call", "vertices", "fragments") == plain.columns(
        "call", "vertices", "fragments")

    experiment = explained.data["draws"][explained.rows[-2]["draw_id"]]["experiment"]
    assert experiment["whole_ns"] > 0 and experiment["tiny_textures_ns"] > 0
    if device == LLVMPIPE:
        assert re.findall(r"red (\d)", plain.process.stdout) == ["1", "2", "3"]


@pytest.mark.parametrize("effect, reason", [
    ("buffer", "can write to"), ("feedback", "fed back"), ("query", "counts in a query")])
def test_a_draw_with_side_effects_is_left_out(profiler, effect, reason):
    result = profiler.run("--explain", "side_effect", effect)
    assert result.process.stdout == profiler.run("", "side_effect", effect).process.stdout
    assert re.fullmatch(r"left [1-9]\d*, error 0\n", result.process.stdout)
    assert reason in result.data["draws"][result.rows[-1]["draw_id"]]["experiment"]["left_out"]


def dump(trace):
    return subprocess.run(["apitrace", "dump", "--multiline=no", trace], capture_output=True,
                          text=True, check=True).stdout


def test_a_replay_has_the_traces_call_numbers_and_names(profiler, tmp_path):
    """Without the objects that the program made first, the player's objects get other names."""
    whole, trace = record_trace(tmp_path / "whole.trace", "renamed"), tmp_path / "trimmed.trace"
    first_kept = re.search(r"^(\d+) glFinish", dump(whole), re.MULTILINE)[1]
    last_setup = re.search(r"^(\d+) glFlush", dump(whole), re.MULTILINE)[1]
    subprocess.run(["apitrace", "trim", f"--calls=0-{last_setup},{first_kept}-999999", "-o", trace,
                    whole], check=True, capture_output=True)

    calls = dump(trace)
    result = profiler.replay("", trace)
    assert result.columns("call_number", "call") == [
        (int(number), call) for number, call in re.findall(r"^(\d+) (glClear|glDrawArrays)\(",
                                                           calls, re.MULTILINE)]

    row = result.rows[-1]
    texture = result.data["states"][row["state"]]["textures"][0]
    assert [row["program"], row["framebuffer"], texture["name"]] == [
        int(re.findall(pattern, calls)[-1]) for pattern in (
            r"glUseProgram\(program = (\d+)", r"glBindFramebuffer\(.* = (\d+)\)",
            r"glBindTextureUnit\(.* = (\d+)\)")]
    assert min(row["program"], row["framebuffer"], texture["name"]) > 20


def test_a_live_run_has_no_call_numbers_and_no_note_about_gles(profiler):
    result = profiler.run("", "frames", 1, 1, 3)
    assert result.column("call_number") == [None] and "GLES" not in result.process.stderr


def test_samples_stand_in_for_fragments_only_where_the_two_are_the_same(profiler):
    """Fragments are counted in whole blocks here, which shows the query that a row took."""
    program = SUBJECT.with_name("fragment_counts")
    in_blocks = {"LD_PRELOAD": SUBJECT.with_name("libfragment_blocks.so")}

    def own_counts(kind):
        lines = subprocess.run([program, kind], env=environment(**in_blocks), capture_output=True,
                               text=True, check=True).stdout.splitlines()
        return {name: list(map(int, counts)) for name, *counts in map(str.split, lines)}

    def profiled(*words, **variables):
        rows = profiler.result("run", program, *words, **in_blocks, **variables).columns(
            "frame", "call", "fragments")
        return {name: [count for frame, call, count in rows if (frame, call) == (i, "glDrawArrays")]
                for i, name in enumerate(fragments)}

    samples, fragments = own_counts("samples"), own_counts("fragments")
    assert all(samples[name] != fragments[name] for name in fragments)
    assert profiled() == fragments

    nvidia = {"force_gl_vendor": "NVIDIA Corporation"}
    same = ["plain", "blend", "depth", "depth-equal", "depth-greater", "depth-unwritten"]
    assert profiled(**nvidia) == {**fragments, **{name: samples[name] for name in same}}

    # The program's own occlusion queries stay its own.
    assert profiled("samples", **nvidia) == fragments
