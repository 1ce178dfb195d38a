# SPDX-License-Identifier: MIT
"""The staged command, an X server, and a Flatpak that is built without any download."""

import shutil
import subprocess

import pytest

from support import stack_samples, x_server
from support.containers import APP
from support.profiling import SUBJECT, Profiler, environment

METADATA = {
    "org.example.Platform": """
[Runtime]
name=org.example.Platform
[Environment]
XDG_DATA_DIRS=/app/share:/usr/share:/usr/share/runtime/share
""",
    APP: f"""
[Application]
name={APP}
runtime=org.example.Platform/{{architecture}}/master
command=subject
[Environment]
LD_PRELOAD=libm.so.6
""",
}


@pytest.fixture
def profiler(tmp_path):
    profiler = Profiler(tmp_path)
    yield profiler
    assert not list(profiler.temporary.glob("crocus-perf-*")), "temporary files were left behind"


@pytest.fixture(scope="session")
def display():
    with x_server.running("-noreset") as display:
        yield display


@pytest.fixture(scope="session")
def installation(tmp_path_factory):
    """The variables that select a private Flatpak installation, which has the application."""
    folder = tmp_path_factory.mktemp("flatpak")
    variables = {name: folder / name.lower() for name in (
        "HOME", "FLATPAK_USER_DIR", "FLATPAK_SYSTEM_DIR", "XDG_RUNTIME_DIR", "XDG_CACHE_HOME")}
    for path in variables.values():
        path.mkdir(0o700)
    variables["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={folder}/no-bus"

    def flatpak(*words):
        return subprocess.check_output(["flatpak", *words], env=environment(**variables), text=True)

    # Only root may create the system's repository, and other users need it to exist.
    repository = variables["FLATPAK_SYSTEM_DIR"] / "repo"
    for name, metadata in METADATA.items():
        for part in ("files/bin", "usr", "export"):
            (folder / name / part).mkdir(parents=True)
        (folder / name / "metadata").write_text(
            metadata.format(architecture=flatpak("--default-arch").strip()))
        for program in (SUBJECT, stack_samples.PROGRAMS / "drawing"):
            shutil.copy(program, folder / name / "files/bin")
        kind = [] if name == APP else ["--runtime"]
        flatpak("build-export", *kind, repository, folder / name)
        flatpak("install", "--user", "--noninteractive", repository, name)
    return variables
