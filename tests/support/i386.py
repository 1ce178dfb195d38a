# SPDX-License-Identifier: MIT
"""Builds and starts 32-bit x86 programs, on the Debian packages that scripts/setup unpacks."""

import platform
import subprocess
from pathlib import Path

import pytest

from support import places

ROOT = places.CACHE / "i386-programs"
LIBRARIES = ROOT / "usr/lib/i386-linux-gnu"
only_on_x86_64 = pytest.mark.skipif(platform.machine() != "x86_64",
                                    reason="only x86-64 has a second set of layers")


def build(output: Path, *arguments: object) -> Path:
    subprocess.run(["cc", "-m32", "-D_GNU_SOURCE", "-w", "-o", output, *map(str, arguments),
                    f"-L{LIBRARIES}", "-Wl,--allow-shlib-undefined"], check=True)
    return output


def command(*words: object, multiarch: bool = False) -> list[str]:
    """The command that runs a 32-bit program on Debian's 32-bit Mesa.

    The dynamic linker of libc6-i386 expands $LIB to lib32. With `multiarch` the program gets that
    of libc6:i386, which expands it to lib/i386-linux-gnu.
    """
    linker = next(ROOT.glob("**/i386-linux-gnu/ld-linux.so.2"))
    folders = [*([] if multiarch else ["/usr/lib32"]), linker.parent, LIBRARIES]
    return ["env", "LD_LIBRARY_PATH=" + ":".join(map(str, folders)),
            f"LIBGL_DRIVERS_PATH={LIBRARIES}/dri", *map(str, [linker] * multiarch),
            *map(str, words)]
