# SPDX-License-Identifier: MIT
"""An X server without a screen, on which GL programs get llvmpipe."""

import contextlib
import os
import subprocess
from collections.abc import Iterator


@contextlib.contextmanager
def running(*options: str) -> Iterator[str]:
    """Gives the value for DISPLAY."""
    read_end, write_end = os.pipe()
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", str(write_end), "-screen", "0", "1024x768x24", "-nolisten", "tcp",
         *options], pass_fds=[write_end], stderr=subprocess.DEVNULL)
    os.close(write_end)
    try:
        with open(read_end) as number:
            yield ":" + number.readline().strip()
    finally:
        server.terminate()
        server.wait()
