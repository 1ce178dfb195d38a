# SPDX-License-Identifier: MIT
"""The Vulkan layer reaches its program through the loader, so it has paths of its own to test."""

import json
import shlex

import pytest

from support import containers, i386
from support.profiling import SUBJECT

VKCUBE = ["vkcube", "--c", "3", "--width", "64", "--height", "64"]
LAVAPIPE = {"file_format_version": "1.0.0",
            "ICD": {"library_path": "libvulkan_lvp.so", "api_version": "1.3.0"}}


@pytest.fixture
def on_lavapipe(profiler, display):
    """The variables. A bare library name finds the driver of each width."""
    (profiler.folder / "lavapipe.json").write_text(json.dumps(LAVAPIPE))
    return {"DISPLAY": display, "VK_DRIVER_FILES": profiler.folder / "lavapipe.json"}


def check_cube(result):
    draws = [row for row in result.rows if row["call"] == "vkCmdDraw"]
    assert [(row["frame"], row["values"]["vertices"]) for row in draws] == [
        (frame, 36) for frame in range(3)]
    assert result.data["complete"] and "ld.so" not in result.process.stderr


@i386.only_on_x86_64
@pytest.mark.parametrize("container", [[], containers.STEAM], ids=["host", "steam"])
@pytest.mark.parametrize("width", [32, 64])
def test_debians_vkcube(profiler, on_lavapipe, container, width):
    cube = i386.command(i386.ROOT / "usr/bin/vkcube", *VKCUBE[1:]) if width == 32 else VKCUBE
    check_cube(profiler.result("run", "--", *container, *cube, **on_lavapipe,
                               PRESSURE_VESSEL_FILESYSTEMS_RO=i386.ROOT))


def test_in_a_flatpak(profiler, on_lavapipe, installation):
    check_cube(profiler.result(
        "run", "--", *containers.FLATPAK_RUN, "--socket=x11", "--share=ipc",
        f"--filesystem={on_lavapipe['VK_DRIVER_FILES']}:ro",
        f"--env=VK_DRIVER_FILES={on_lavapipe['VK_DRIVER_FILES']}", "--command=vkcube",
        containers.APP, *VKCUBE[1:], **on_lavapipe, **installation))


def test_it_needs_no_ld_preload(profiler, on_lavapipe):
    check_cube(profiler.result("run", "sh", "-c", f"LD_PRELOAD=libm.so.6 {shlex.join(VKCUBE)}",
                               **on_lavapipe))


@pytest.mark.parametrize("setting", [
    "XDG_DATA_DIRS=/usr/share", "CROCUS_PERF_DISABLE_VULKAN=1", "VK_LOADER_LAYERS_DISABLE=~all~"])
def test_the_variable_that_hid_the_layer_is_named(profiler, on_lavapipe, setting):
    errors = profiler.call("run", "env", setting, *VKCUBE, status=1, **on_lavapipe).stderr
    names = ["XDG_DATA_DIRS", "CROCUS_PERF_DISABLE_VULKAN", "VK_LOADER_LAYERS_DISABLE"]
    assert [name for name in names if name in errors] == [setting.split("=")[0]]


@pytest.mark.parametrize("library", ["libm.so.6", "libGL.so.1"])
def test_a_measured_launcher_does_not_hide_an_unmeasured_game(profiler, on_lavapipe, library):
    """A Vulkan driver may load GL's libraries, which does not make the game a GL program."""
    script = (f"{shlex.join(VKCUBE)}; XDG_DATA_DIRS=/usr/share LD_PRELOAD=$LD_PRELOAD:{library} "
              "vkcube --c 100 --width 64 --height 64")
    result = profiler.result("run", "sh", "-c", script, **on_lavapipe)
    assert len(result.frames) == 3 and not result.data["complete"]
    assert "vkcube" in result.data["problems"][0] and "XDG_DATA_DIRS" in result.data["problems"][0]


@pytest.mark.parametrize("container", [
    [], ["bwrap", "--unshare-net", "--unshare-pid", "--dev-bind", "/", "/"]], ids=["host", "bwrap"])
def test_a_gl_program_that_only_loads_vulkan_is_no_loss(profiler, on_lavapipe, container):
    draw = shlex.join(map(str, [*container, SUBJECT, "frames", 2, 1, 3]))
    script = ("export XDG_DATA_DIRS=/usr/share; vulkaninfo --summary > /dev/null; "
              f"LD_PRELOAD=$LD_PRELOAD:libvulkan.so.1 {draw}")
    result = profiler.result("run", "sh", "-c", script, **on_lavapipe)
    assert (len(result.rows), result.data["complete"], result.data["problems"]) == (2, True, [])


def test_a_helper_that_only_lists_the_gpus_features_is_no_loss(profiler, on_lavapipe):
    """MangoHud runs glxinfo like this."""
    script = f"env -u LD_PRELOAD glxinfo > /dev/null; {shlex.join(VKCUBE)}"
    check_cube(profiler.result("run", "sh", "-c", script, **on_lavapipe))


def test_a_game_that_quits_during_the_delay(profiler, on_lavapipe):
    errors = profiler.call("run", "--delay", 600, *VKCUBE, status=1, **on_lavapipe).stderr
    assert "ended before the capture started" in errors
