# SPDX-License-Identifier: MIT
"""The commits of our patch series for Mesa, in order, with their messages."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import sources


@dataclass(frozen=True)
class Step:
    patches: Sequence[str] = ()  # patch files to apply, relative to subprojects/packagefiles
    adds: Sequence[Path] = ()  # our files to add; the headers that they include are added too
    removes: Sequence[str] = ()  # files of Mesa to delete
    message: str = ""  # the commit message; if empty, the first patch's message is used


GENERATOR = """\
intel/perf: add a generator of exact counter tables

This starts the OA module, which is to serve crocus and iris in place of
intel_perf. Its rule is that every value is exact or says why not.
Vulkan and Perfetto keep intel_perf. The module has been tested only on
a simulated i915 device, with piglit, apitrace and the tests of the
crocus-perf project, and has not run on a real GPU.

gen_perf.py turns the equations into C that overflows in a long
measurement, and lists a counter again for each set. This generator
reads the same XML, gives each counter one meaning, works out which sets
can supply it, and compiles each equation to integer arithmetic that is
as wide as its operands need.

oa-xml/ adds the pipeline statistics, raw and portable counters, a
measurement's status, and corrections to Intel's files."""

# The patch series adds the folders of src/intel/perf to Mesa with one commit each, in this order
# and with these commit messages. Each folder depends only on those listed before it, so Mesa builds
# after every commit.
CORE_FOLDERS = {
    "metrics": """\
intel/perf: add the OA module's counter catalog and arithmetic

A client may select counters from several groups, so the module has to
find one set that supplies them all, and to say why when it cannot
measure. The arithmetic needs no __int128, because distributions also
build Mesa for 32-bit x86.""",
    "hw": """\
intel/perf: add the OA module's snapshots and reports

A snapshot stalls the GPU and stores its counters, and the difference of
two is added to 64-bit totals. All that the generations differ in is in
one descriptor, so that no other code has to test for a generation.""",
    "i915": """\
intel/perf: add the OA module's interface to i915 perf

Keep the ioctls and sysfs files of i915 perf in one place, so that each
refusal by the kernel becomes a status that names its cause, and no
other code has to interpret errno.""",
    "stream": """\
intel/perf: add the OA module's stream owner

The kernel allows one OA stream for each GPU, while a process may have
many contexts. Give the stream one owner in the process, which keeps it
open only while it is needed, and which keeps the reports for the
measurements that two snapshots alone cannot give exactly: a long one,
whose counters wrap, and from Gen9 a preempted one. We never ask the
kernel to hold preemption, which can get a long batch reset. Other
contexts' share is cut out at the context-switch reports instead.

An open stream keeps the GPU awake, and makes a system suspend wait for
ever. So while one is open, a thread empties the kernel's buffer, closes
the stream after an idle second, and holds systemd-logind's delay lock
on sleep, to close it ahead of a suspend. libsystemd or libelogind is
loaded with dlopen() at that point, and is optional. The thread may
outlive the screen, so the driver then pins itself with RTLD_NODELETE.
A program that selects no OA counter causes none of this.""",
}

LAST_OF_CORE = """\
intel/perf: add the OA module's monitors

Other contexts run between two batches, and the counters go on counting.
So a monitor is a sum of spans, each with both of its snapshots inside
one batch. A measurement that could not be taken still becomes
available, with a status, because clients poll without a time limit.

A driver supplies its batch operations in struct oa_driver_ops."""

GALLIUM = """\
gallium/intel_perf: add counter lists and queries on the OA module

GL_AMD_performance_monitor, GL_INTEL_performance_query and the HUD need
the same lists and hooks in crocus as in iris, so keep them in one place.
Nothing is set up until a client asks for counters, so that other
programs pay nothing when they start."""


def _core_steps() -> list[Step]:
    rest = sources.listed_files("files_oa_core")
    steps: list[Step] = []
    for folder, message in CORE_FOLDERS.items():
        files = [path for path in rest if path.is_relative_to(sources.CORE / folder)]
        rest = [path for path in rest if path not in files]
        if steps:
            steps.append(Step(adds=files, message=message))
        else:
            # This is the commit for the first folder. Its patch, core.patch, also makes Mesa
            # compile the C file that gen_metrics.py generates, and that file includes oa_exact.h. A
            # Step adds the headers that its listed files include, but the generated file is not
            # listed, so oa_exact.h must be named here.
            steps.append(Step(["mesa-series/core.patch"],
                              [*files, sources.CORE / "metrics/oa_exact.h"], message=message))
    return [*steps, Step(adds=rest, message=LAST_OF_CORE)]


def all_steps() -> list[Step]:
    return [
        *(Step([name]) for name in sources.fix_patches()),
        Step(["mesa-series/generator.patch"], sources.generator_files(), message=GENERATOR),
        *_core_steps(),
        Step(["mesa-hooks/threaded-context.patch"]),
        Step(["mesa-series/gallium.patch"], sources.listed_files("files_oa_pipe"), message=GALLIUM),
        Step(["mesa-hooks/crocus.patch", "mesa-series/crocus.patch"],
             sources.listed_files("files_crocus_perf"),
             [f"src/gallium/drivers/crocus/crocus_{name}"
              for name in ("monitor.c", "perf.c", "perf.h", "performance_query.c")]),
        Step(["mesa-hooks/iris.patch", "mesa-series/iris.patch"],
             sources.listed_files("files_iris_perf")),
        Step(["mesa-series/iris-data-size.patch"]),
    ]
