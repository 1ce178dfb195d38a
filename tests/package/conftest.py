# SPDX-License-Identifier: MIT
"""What an installation must be able to do by itself."""

import platform
import re
import shutil
import subprocess

import pytest

from support import i386, places, profiling, vulkan


def run(*words, **options):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def libraries_in(logs, pattern):
    """The libraries that match the pattern in the dynamic loader's logs."""
    return [name for log in logs for name in re.findall(r"calling init: (.*)", log.read_text())
            if re.search(pattern, name)]


@pytest.fixture
def check_installation(tmp_path):
    """Replays a trace and runs the libdrm example, with nothing from the checkout."""
    folder = tmp_path / "user"
    folder.mkdir()
    trace = profiling.record_trace(folder / "program.trace", "frames", 2, 2, 30)
    shutil.copy(places.ROOT / "examples/measured_batch.c", folder)
    environment = profiling.environment("hsw", LD_DEBUG="files", LD_DEBUG_OUTPUT=folder / "loaded")

    def check(root):
        (command,) = root.glob("**/bin/crocus-perf")
        run(command, "--simulate", "hsw", "replay", "-c", "vertices,VsThreads", "-o", "out.csv",
            "-o", "out.html", trace, cwd=folder, env=environment)
        rows = profiling.read_csv(folder / "out.csv")
        assert [(row["vertices"], row["VsThreads"]) for row in rows] == [
            ("30", "15"), ("33", "17")] * 2
        assert "Dygraph" in (folder / "out.html").read_text()

        run(command, "--simulate", "tgl", "replay", "-c", "vertices,VsThreads", "-o", "iris.csv",
            trace, cwd=folder, env=environment)
        rows = profiling.read_csv(folder / "iris.csv")
        assert [(row["vertices"], row["VsThreads"]) for row in rows] == [
            ("30", "4"), ("33", "5")] * 2

        frames = run(command, "--simulate", "tgl", "exec", "--", "eglretrace", "--headless",
                     "--pframes=GL_AMD_performance_monitor: N vertices submitted", trace,
                     cwd=folder, env=environment)
        assert frames.count("frame\t63") == 2

        # These runs use the system's Mesa, so they get a log of their own.
        on_system = {**environment, "LD_DEBUG_OUTPUT": folder / "on_system"}
        run(command, "run", "-o", "vulkan.csv", vulkan.SUBJECT, "timeline", cwd=folder,
            env={**on_system, **vulkan.on_lavapipe()})
        assert len(profiling.read_csv(folder / "vulkan.csv")) == 5

        if platform.machine() == "x86_64":
            program = i386.build(folder / "narrow", places.ROOT / "tests/opencl/mock_loader.c",
                                 "-DCL_TARGET_OPENCL_VERSION=300")
            run(command, "run", "-o", "narrow.csv", program, cwd=folder, env=on_system)
            assert len(profiling.read_csv(folder / "narrow.csv")) == 100

        (package_file,) = root.glob("**/pkgconfig/crocus-perf.pc")
        libdir = package_file.parents[1]
        (folder / "prefix").symlink_to(command.parents[1])
        flags = run("pkg-config", "--cflags", "--libs", "--define-variable=prefix=prefix",
                    "crocus-perf", env={**environment, "PKG_CONFIG_PATH": libdir / "pkgconfig"})
        flags += run("pkg-config", "--cflags", "--libs", "libdrm_intel")
        run("cc", "measured_batch.c", *flags.split(), cwd=folder)
        (folder / "prefix").unlink()
        output = run("./a.out", cwd=folder, env={
            **environment, "LD_LIBRARY_PATH": f"{libdir}:{libdir / 'crocus-perf'}",
            "LD_PRELOAD": "libcrocus-sim.so"})
        assert "simulated" in output and re.search(r"gpu_time: [1-9]\d* ns", output)

        ours = (libraries_in(folder.glob("loaded.*"), "crocus|gallium|_mesa")
                + libraries_in(folder.glob("on_system.*"), "crocus"))
        assert any("libgallium" in name for name in ours)
        assert [name for name in ours if not name.startswith(str(root))] == []
        for log in folder.glob("loaded.*"):
            log.unlink()

    return check
