# SPDX-License-Identifier: MIT
"""The staged command, with lavapipe as the only Vulkan driver."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from support import vulkan, x_server
from support.profiling import Profiler, Result


@pytest.fixture(scope="session")
def display() -> Iterator[str]:
    with x_server.running("-noreset") as display:
        yield display


@pytest.fixture
def profiler(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Profiler:
    for name, value in {**vulkan.on_lavapipe(), "XDG_RUNTIME_DIR": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    return Profiler(tmp_path)


@pytest.fixture
def profile(profiler: Profiler, display: str) -> Callable[..., Result]:
    """Profiles a scenario of the subject, on lavapipe or with `mock` on the mock driver.

    The validation layer lies below the profiler's, and may report nothing but `errors`.
    """
    def run(scenario: str, flags: str = "", mock: str = "", status: int = 0,
            errors: tuple[str, ...] = ()) -> Result:
        driver = vulkan.on_mock(profiler.folder, mock) if mock else {}
        result = profiler.result("run", "--no-stacks", *flags.split(), "--", vulkan.SUBJECT,
                                 scenario, status=status, DISPLAY=display, **vulkan.VALIDATION,
                                 **driver)
        assert vulkan.complaints(result.process) == set(errors), result.process.stdout[:2000]
        return result
    return run
