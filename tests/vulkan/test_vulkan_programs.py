# SPDX-License-Identifier: MIT
"""Unmodified programs, counted against gfxreconstruct and watched by the validation layer."""

import collections
import json
import re
import subprocess
from pathlib import Path

import pytest

from support import opencl, profiling, vulkan
from support.profiling import Profiler, Result

COUNTED = re.compile("vkCmd(Draw|Dispatch|Copy(?!Query)|Blit|Clear|Resolve|Fill|Update)")
# By default it adds a blit to each frame.
REPLAY = ["gfxrecon-replay", "--use-captured-swapchain-indices"]
VKCUBE = ["vkcube", "--c", "10"]
FFMPEG = ("ffmpeg -v error -init_hw_device vulkan -f lavfi -i testsrc=size=64x48 -frames:v 10 "
          "-vf format=rgba,hwupload,gblur_vulkan,hwdownload,format=rgba -f framecrc -").split()


def mpv() -> list[str]:
    (device,) = re.findall(r"deviceName\s*= (.*)", vulkan.alone("vulkaninfo", "--summary").stdout)
    return ["mpv", "--no-config", "--vo=gpu", "--gpu-api=vulkan", "--gpu-sw", "--framedrop=no",
            f"--vulkan-device={device}", "--frames=10", "--untimed",
            "av://lavfi:testsrc=size=64x48"]


def capturing(path: Path) -> dict[str, str]:
    return {"VK_INSTANCE_LAYERS": "VK_LAYER_LUNARG_gfxreconstruct",
            "GFXRECON_CAPTURE_FILE": str(path), "GFXRECON_CAPTURE_FILE_TIMESTAMP": "false",
            "GFXRECON_CAPTURE_FILE_FLUSH": "true", "GFXRECON_LOG_LEVEL": "error"}


def executed_in(capture: Path, frame_count: int | None = None) -> collections.Counter[str]:
    """The commands in a capture, each as often as its command buffer was submitted."""
    recorded: dict[int, list[str]] = {}
    executed: collections.Counter[str] = collections.Counter()
    presents = 0
    for line in vulkan.alone("gfxrecon-convert", "--output", "stdout", capture).stdout.splitlines():
        call = json.loads(line).get("vkFunc") if line.startswith("{") else None
        name, arguments = (call["name"], call["args"]) if call else ("", {})
        if name == "vkBeginCommandBuffer":
            recorded[arguments["commandBuffer"]] = []
        elif COUNTED.match(name):
            recorded[arguments["commandBuffer"]].append(name)
        elif name == "vkQueueSubmit":
            for batch in arguments["pSubmits"] or []:
                for handle in batch["pCommandBuffers"] or []:
                    executed.update(recorded[handle])
        elif name.startswith("vkQueueSubmit2"):
            for batch in arguments["pSubmits"] or []:
                for info in batch["pCommandBufferInfos"] or []:
                    executed.update(recorded[info["commandBuffer"]])
        elif name == "vkQueuePresentKHR" and (presents := presents + 1) == frame_count:
            break
    return executed


def rows_by_call(result: Result) -> collections.Counter[str]:
    return collections.Counter(filter(COUNTED.match, result.column("call")))


def test_vkcube(profiler: Profiler, display: str) -> None:
    result = profiler.result("run", "--", *VKCUBE, DISPLAY=display)
    assert vulkan.draws(result, "frame", "api", "call", "vertices", "primitives", "status") == [
        (frame, "Vulkan", "vkCmdDraw", 36, 12, "exact") for frame in range(10)]
    assert all(vulkan.draws(result, "gpu_time")) and all(vulkan.draws(result, "fragments"))


@pytest.mark.parametrize("name", ["vkcube", "ffmpeg", "mpv"])
def test_the_validation_layer_finds_nothing_new(profiler: Profiler, display: str,
                                                name: str) -> None:
    words = mpv() if name == "mpv" else VKCUBE if name == "vkcube" else FFMPEG
    alone = vulkan.alone(*words, DISPLAY=display, **vulkan.VALIDATION)
    result = profiler.result("run", "--no-stacks", "--", *words, DISPLAY=display,
                             **vulkan.VALIDATION)
    # Under load, Debian 12's mpv gets this in about one run of four, with the profiler or without.
    by_chance = {"VUID-vkDestroySemaphore-semaphore-01137"} if name == "mpv" else set()
    assert vulkan.complaints(result.process) <= vulkan.complaints(alone) | by_chance
    assert len(result.rows) >= 10


def test_ffmpeg_gives_kernels_and_the_same_pictures(profiler: Profiler) -> None:
    result = profiler.result("run", "--", *FFMPEG)
    assert result.process.stdout == vulkan.alone(*FFMPEG).stdout
    assert rows_by_call(result)["vkCmdDispatch"] >= 20
    assert result.frames == [] and result.data["vulkan"]["kernels"]


def test_mpv_gives_the_same_picture(profiler: Profiler, display: str) -> None:
    def words(name: str) -> list[str]:
        (profiler.folder / f"{name}.lua").write_text(f"""
            mp.register_event("playback-restart", function()
                mp.commandv("screenshot-to-file", "{profiler.folder / name}.png", "window")
                mp.command("quit")
            end)""")
        return [*mpv(), "--pause", "--no-osc", f"--script={profiler.folder / name}.lua"]

    vulkan.alone(*words("alone"), DISPLAY=display)
    result = profiler.result("run", "--", *words("profiled"), DISPLAY=display)
    assert rows_by_call(result)["vkCmdCopyImageToBuffer"] > 0
    assert ((profiler.folder / "profiled.png").read_bytes()
            == (profiler.folder / "alone.png").read_bytes())


@pytest.mark.parametrize("name", ["vkcube", "ffmpeg", "mpv", "vkd3d-gears"])
def test_gfxreconstruct_counts_the_same(profiler: Profiler, display: str, name: str) -> None:
    """It captures the same run from below, where it also sees the layer's own commands."""
    words = {"vkcube": VKCUBE, "ffmpeg": FFMPEG, "mpv": mpv()}.get(name, [name])
    frame_count = 10 if name == "vkd3d-gears" else None
    capture = profiler.folder / "capture.gfxr"
    result = profiler.result("run", *(["--frames", "0-9", "--stop"] if frame_count else []), "--",
                             *words, DISPLAY=display, **capturing(capture))
    assert rows_by_call(result).total() >= 10
    assert rows_by_call(result) == executed_in(capture, frame_count)


def capture_gears(capture: Path, display: str) -> None:
    """vkd3d-gears never ends, so this kills it once gfxreconstruct has ten frames."""
    variables = {**capturing(capture), "GFXRECON_CAPTURE_FRAMES": "1-10",
                 "GFXRECON_LOG_LEVEL": "info"}
    with subprocess.Popen(["stdbuf", "-oL", "vkd3d-gears"], stdout=subprocess.PIPE, text=True,
                          env=profiling.environment(DISPLAY=display, **variables)) as gears:
        assert gears.stdout
        has_finished = any("Finished recording" in line for line in gears.stdout)
        gears.kill()
    assert has_finished
    next(capture.parent.glob(f"{capture.stem}*.gfxr")).rename(capture)


@pytest.mark.parametrize("name", ["vkcube", "vkd3d-gears"])
def test_a_replay_has_the_same_counts_and_pictures(profiler: Profiler, display: str,
                                                   name: str) -> None:
    capture = profiler.folder / "capture.gfxr"
    if name == "vkcube":
        vulkan.alone(*VKCUBE, DISPLAY=display, **capturing(capture))
    else:
        capture_gears(capture, display)
    result = profiler.result("run", "--", *REPLAY, capture, DISPLAY=display)
    assert rows_by_call(result) == executed_in(capture)

    def replay(folder: str) -> list[object]:
        (profiler.folder / folder).mkdir()
        return [*REPLAY, "--screenshots", "1-10", "--screenshot-dir",
                profiler.folder / folder, capture]

    def pictures(folder: str) -> list[bytes]:
        return [path.read_bytes() for path in sorted((profiler.folder / folder).iterdir())]

    vulkan.alone(*replay("alone"), DISPLAY=display)
    profiler.call("run", "--", *replay("profiled"), DISPLAY=display)
    assert len(pictures("alone")) == 10 and pictures("profiled") == pictures("alone")


def test_gl_on_zink_is_counted_once(profiler: Profiler, display: str) -> None:
    result = profiler.result("run", "--", "glmark2", "-s", "64x64", "-b", "build:nframes=5",
                             DISPLAY=display, GALLIUM_DRIVER="zink",
                             MESA_LOADER_DRIVER_OVERRIDE="zink")
    assert "zink" in result.process.stdout
    assert set(result.column("api")) == {"GL"}
    assert result.column("call").count("glDrawArrays") == 5


def test_three_apis_give_one_profile(profiler: Profiler, display: str) -> None:
    result = profiler.result("run", "--", "sh", "-c", 'vkcube --c 3 && "$0" frames 1',
                             opencl.SUBJECT, DISPLAY=display, **opencl.on_pocl())
    assert set(result.column("api")) == {"Vulkan", "GL", "OpenCL"}
    assert profiler.report("", "result.json").rows == result.rows
