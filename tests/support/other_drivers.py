# SPDX-License-Identifier: MIT
"""Variables that make one of Debian's drivers the system's, for Profiler's methods."""

from pathlib import Path

from support import places

# Stock Mesa waits for a later report, which the desktop soon causes, and it misreads a B or C
# counter that wraps.
STOCK_IS_RIGHT = "rates=dense,draw_time=200us,desktop=2000,counters=zero,enable_cost=0"


def stock_intel(device: str, version: str = places.STOCK, options: str = "",
                log: Path | None = None) -> dict[str, str]:
    """On the simulated device."""
    return {**places.simulated(device, version, f"{STOCK_IS_RIGHT},{options}", log),
            "LIBGL_ALWAYS_SOFTWARE": "0"}


def on_shim(kernel_driver: str, **choice: str) -> dict[str, str]:
    """On Mesa's stand-in for a kernel driver, which takes every command and runs none."""
    (shim,) = places.CACHE.glob(f"drm-shim-*/usr/lib/*/lib{kernel_driver}_noop_drm_shim.so")
    return {"LD_PRELOAD": str(shim), "LD_LIBRARY_PATH": str(places.libdir(places.STOCK)),
            "LIBGL_ALWAYS_SOFTWARE": "0", "MESA_SHADER_CACHE_DISABLE": "true", **choice}


def radeonsi(chip: str) -> dict[str, str]:
    return on_shim("amdgpu", AMDGPU_GPU_ID=chip)


def r600(chip: str) -> dict[str, str]:
    return on_shim("radeon", RADEON_GPU_ID=chip, MESA_LOADER_DRIVER_OVERRIDE="r600")


def nouveau(chipset: str) -> dict[str, str]:
    """This version has the counters, but a fault in its start-up hides the extension."""
    return on_shim("nouveau", NOUVEAU_CHIPSET=chipset,
                   MESA_EXTENSION_OVERRIDE="+GL_AMD_performance_monitor")
