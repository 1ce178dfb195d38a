# SPDX-License-Identifier: MIT
"""What all tests share: where the staged driver is, and the closing line."""

import os
import signal

import pytest

from support import places

pytest.register_assert_rewrite("support.gl_client", "support.gl_queries", "support.true_values")


def pytest_configure(config):
    # No test takes a lock from the machine's own logind.
    os.environ["DBUS_SYSTEM_BUS_ADDRESS"] = "unix:path=/nonexistent"
    # A shell starts a background job with SIGINT ignored, and the programs that the tests interrupt
    # would inherit that. They do not inherit a handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if places.STAGE.exists():
        os.environ.setdefault("CROCUS_PERF_LIBDIR", str(places.libdir()))


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    is_worker = hasattr(config, "workerinput")
    if reporter is None or is_worker or config.option.collectonly or config.option.help:
        return
    passed, failed, errors, skipped = (
        len(reporter.stats.get(outcome, [])) for outcome in ("passed", "failed", "error", "skipped")
    )
    suffix = f", {skipped} skipped" if skipped else ""
    print(f"{passed} passed, {failed + errors} failed{suffix}")
