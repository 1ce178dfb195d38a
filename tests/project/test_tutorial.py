# SPDX-License-Identifier: MIT
"""Runs the commands of docs/tutorial.md in one shell, and compares their output with the page's."""

import os
import re
import subprocess
from pathlib import Path

from support import places

END_OF_STEP = "--- end of step ---"
FIGURE = r"-?\d[\d.,]*(?: ?(?:ns|us|ms|s|k|M)\b)?"

# Other figures depend on the machine or on the simulator's model. These follow from the examples'
# source and our Mesa's compiler, so they must be exactly as the page shows them.
EXACT = re.compile(r"^N vert|^N primitives|^Result Status|^exit status|^FAIL: instructions"
                   r"|^program 10 water|^[-+] for")

# The clock decides which frames are the slowest and why, and what a gate on times answers. Of such
# a line, only the part that matches here is compared.
TIMED = re.compile(rf"^(?:{FIGURE} ){{3}}{FIGURE}(?= [a-z]{{3}})|^frame_time {FIGURE}"
                   r"|^Metric before after change|^(?=FAIL: frame_time)")


def steps() -> list[tuple[str, list[str]]]:
    """Each block of commands, with the lines of the block of output that follows it."""
    page = (places.ROOT / "docs/tutorial.md").read_text()
    found = re.findall(r"^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", page, re.S | re.M)
    assert sum(bool(shown) for _, shown in found) == page.count("```text")
    return [(commands, shown.splitlines()) for commands, shown in found]


def built_checkout(folder: Path) -> Path:
    """Looks like a checkout after scripts/setup, but keeps what the tutorial writes to itself."""
    (folder / "build").mkdir()
    (folder / "examples").symlink_to(places.ROOT / "examples")
    for name in ("src", "examples"):
        (folder / "build" / name).symlink_to(places.BUILD / name)
    return folder


def matches(shown: str, printed: str) -> bool:
    shown, printed = " ".join(shown.split()), " ".join(printed.split())
    if EXACT.match(shown):
        return shown == printed
    if timed := TIMED.match(shown):
        shown = timed[0] + "..."
    pattern = ".*".join(FIGURE.join(map(re.escape, re.split(FIGURE, part)))
                        for part in shown.split("..."))
    return bool(re.fullmatch(pattern, printed))


def test_the_tutorial_prints_what_it_shows(tmp_path):
    (setup, _), *rest = steps()
    # scripts/test has already done this first step, provided that it installs the same packages.
    build, install = setup.splitlines()
    listed = re.findall(r"^\S+", (places.ROOT / "scripts/packages.txt").read_text(), re.M)
    assert build == "scripts/setup"
    assert set(install.split("--no-install-recommends")[1].split()) <= set(listed)

    script = """trap 'echo "failed: $BASH_COMMAND"' ERR\n"""
    script += "".join(f"{commands}echo '{END_OF_STEP}'\n" for commands, _ in rest)
    environment = {name: value for name, value in os.environ.items()
                   if name not in ("CROCUS_PERF_LIBDIR", "DISPLAY", "WAYLAND_DISPLAY")}
    run = subprocess.run(["bash", "-c", script], cwd=built_checkout(tmp_path), text=True,
                         env={**environment, "XDG_CACHE_HOME": str(tmp_path / "cache")},
                         stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert run.stdout.count(END_OF_STEP) == len(rest), run.stdout
    failed = re.findall(r"^failed: (.*)", run.stdout, re.M)
    assert [command for command in failed if "--fail-above" not in command] == [], run.stdout

    for (commands, shown), printed in zip(rest, run.stdout.split(END_OF_STEP)):
        lines = iter(printed.splitlines())
        for line in shown:
            if line.strip() not in ("", "..."):
                assert any(matches(line, each) for each in lines), \
                    f"{commands}did not print\n{line}\nbut\n{printed}"
