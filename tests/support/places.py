# SPDX-License-Identifier: MIT
"""Where scripts/setup leaves things, and how a program is put on a driver and a device."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# scripts/check-series sets both variables, to test a Mesa that it has built from the series.
BUILD = ROOT / os.environ.get("CROCUS_TEST_BUILD", "build")
STAGE = BUILD / "stage"
MESA_SOURCE = ROOT / os.environ.get("CROCUS_TEST_MESA_SOURCE", "subprojects/mesa-25.0.7")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "crocus-perf"

OURS = "ours"
STOCK = "25.0.7"
OLD_STOCK = "22.3.6"

CROCUS_DEVICES = ("i965", "g45", "ilk", "snb", "ivb", "byt", "hsw", "bdw", "chv")


def _only(folder: Path, pattern: str) -> Path:
    found = next(folder.glob(pattern), None)
    if found is None:
        raise FileNotFoundError(f"no {pattern} in {folder}: run 'scripts/setup test' on Debian")
    return found


def libdir(driver: str = OURS) -> Path:
    if driver == OURS:
        return _only(STAGE, "**/50_mesa.json").parent
    return _only(CACHE, f"stock-{driver}/usr/lib/*/libEGL_mesa.so.0").parent


def simulated(
    device: str, driver: str = OURS, options: str = "", log: Path | None = None
) -> dict[str, str]:
    """The environment of a headless GL program on that simulated device.

    Broadwell gets crocus, and with the suffix "-iris", as in "bdw-iris", iris.
    """
    on_crocus = device.startswith(CROCUS_DEVICES) and not device.endswith("-iris")
    folder = libdir(driver)
    environment = {
        **os.environ,
        "LD_PRELOAD": str(libdir() / "libcrocus-sim.so"),
        "CROCUS_SIM_DEVICE": device.removesuffix("-iris"),
        "CROCUS_SIM_OPTIONS": options,
        "LD_LIBRARY_PATH": str(folder),
        "GBM_BACKENDS_PATH": str(folder / "gbm"),
        "LIBGL_DRIVERS_PATH": str(folder / "dri"),
        "__EGL_VENDOR_LIBRARY_FILENAMES": str(libdir() / "50_mesa.json"),
        "MESA_LOADER_DRIVER_OVERRIDE": "crocus" if on_crocus else "iris",
        "CROCUS_GEN8": "1",
        "MESA_SHADER_CACHE_DISABLE": "true",
        "PIGLIT_PLATFORM": "surfaceless_egl",
        "WAFFLE_PLATFORM": "surfaceless_egl",
    }
    if log is not None:
        environment["CROCUS_SIM_LOG"] = str(log)
    return environment
