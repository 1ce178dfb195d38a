# SPDX-License-Identifier: MIT
"""Drives tests/gl/client: a GL program on a simulated device.

    with Client(folder, "hsw-gt2") as client:
        gl = client.context()
        with gl.monitor("GPU Core Clocks", "N vertices submitted") as monitor:
            gl.draw()
        monitor.check()     # every value against the simulator's log

A GL error raises GLError. Leaving the client destroys its contexts and screens, and fails on a
bad exit, a sanitizer's report or a violation in the simulator's log.
"""

import itertools
import json
import os
import re
import socket
import subprocess
import tempfile
from pathlib import Path

from support import gl_queries, places, true_values
from support.sim_log import Log, Work
from support.true_values import Status

PROGRAMS = places.BUILD / "tests" / "gl"
# Our driver, with our sources under a sanitizer and with allocations that can be made to fail.
ASAN = "asan"
TSAN = "tsan"

HANG_S = int(os.environ.get("CROCUS_TEST_HANG_S", 120))
MAX_THREADS = 4
INVOCATIONS_PER_GROUP = 24
TARGET_WIDTH_PX = 2048

GL_INVALID_VALUE = 0x501
GL_INVALID_OPERATION = 0x502
GL_OUT_OF_MEMORY = 0x505
GL_EXTENSIONS = 0x1F03


class GLError(Exception):
    def __init__(self, code, command, fields):
        super().__init__(f"GL error {code:#x} from '{command}'")
        self.code = code
        self.fields = fields


def sanitizer_findings(stderr):
    """ThreadSanitizer sees malloc and free in the Mesa code that it did not compile, but not that
    code's locks. So a race between two calls into libc is no finding."""
    def is_blind_guess(report):
        in_libc = re.findall(r"(?i)(?<!atomic )(?:read|write) of size .*\n +#0 .*libtsan", report)
        return "data race" in report and len(in_libc) == 2

    return [report for report in stderr.split("==================\n")
            if re.search(r"(ERROR|WARNING|FATAL): \w+Sanitizer|runtime error", report)
            and not is_blind_guess(report)]


class Thread:
    """One thread of the client. Different ones may be used from different Python threads."""

    def __init__(self, client, connection):
        connection.settimeout(HANG_S)
        self._client = client
        self._connection = connection
        self._answers = connection.makefile("r")
        self.current = None

    def call(self, *words):
        command = " ".join(map(str, words))
        try:
            self._connection.sendall(command.encode() + b"\n")
            answer = self._answers.readline()
        except OSError as error:
            answer = repr(error)
        if not answer.endswith("\n"):
            self._client.stop()
            raise AssertionError(f"no answer to '{command}': {answer}\n{self._client.stderr()}")
        *fields, error = answer.split("\t")
        if int(error):
            raise GLError(int(error), command, fields)
        return fields

    def close(self):
        self._answers.close()
        self._connection.close()


class Client:
    def __init__(self, folder, device, options="", driver=places.OURS, environment=None,
                 logged=True, allowed_violations=()):
        self.device = device
        self.options = options
        self.folder = Path(tempfile.mkdtemp(prefix=f"{device}-", dir=folder))
        self.log = Log(self.folder / "log.jsonl") if logged else None
        self.contexts = []
        self.screens = []
        self.issued = set()
        self._allowed_violations = allowed_violations
        self._stopped = False
        self._sizes = itertools.count(1)
        self._context_numbers = itertools.count(1)

        sanitized = driver in (ASAN, TSAN)
        variables = places.simulated(device, places.OURS if sanitized else driver, options,
                                     self.log.path if logged else None)
        if sanitized:
            variables["LD_LIBRARY_PATH"] = f"{PROGRAMS / driver}:{variables['LD_LIBRARY_PATH']}"
            # The symbolizer can deadlock in the simulator's munmap; addr2line reads the offsets.
            variables["TSAN_OPTIONS"] = "atexit_sleep_ms=0:exitcode=0:symbolize=0"
            # ThreadSanitizer cannot see iris wait for its compiler's threads, so they get no work.
            variables["shader_precompile"] = "false"
        # Mesa leaves the threaded context off on a machine with one core.
        variables.update({"GALLIUM_THREAD": "1", **(environment or {})})

        ours, theirs = zip(*(socket.socketpair() for _ in range(1 + MAX_THREADS)))
        self._spare = [(mine, its.fileno()) for mine, its in zip(ours[1:], theirs[1:])]
        with open(self.folder / "stderr", "w") as stderr:
            self.process = subprocess.Popen(
                [PROGRAMS / (driver if sanitized else "") / "gl-client"], env=variables,
                stdin=theirs[0], stdout=theirs[0], stderr=stderr,
                pass_fds=[descriptor for _, descriptor in self._spare])
        for each in theirs:
            each.close()
        self.main = Thread(self, ours[0])
        self._threads = [self.main]

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        if kind is None:
            self.close()
        else:
            self.kill()

    def close(self):
        """Ends the program in good order. Returns the simulator's last state."""
        if self._stopped:
            return self._hang_up()
        try:
            for context in list(self.contexts):
                context.destroy()
            for screen in list(self.screens):
                self.destroy_screen(screen)
            state = self.state()
            self._hang_up()
            assert self.process.wait(HANG_S) == 0, self.stderr()
        finally:
            self.kill()

        assert sanitizer_findings(self.stderr()) == []
        if self.log:
            assert not any(event["hold"] for event in self.log.events("stream_open"))
            assert [event for event in self.log.events("violation")
                    if event["kind"] not in self._allowed_violations] == []
        else:
            assert state["violations"] == 0
        return state

    def _hang_up(self):
        for each in self._threads + [connection for connection, _ in self._spare]:
            each.close()

    def stop(self):
        self._stopped = True
        self.process.kill()
        self.process.wait()

    def kill(self):
        self.stop()
        self._hang_up()

    def stderr(self):
        return (self.folder / "stderr").read_text(errors="replace")

    def warnings(self):
        """What our module wrote to Mesa's log."""
        return re.findall(r"^crocus-perf: warning: (.*)", self.stderr(), re.MULTILINE)

    def thread(self):
        connection, descriptor = self._spare.pop()
        self.main.call("thread", descriptor)
        self._threads.append(Thread(self, connection))
        return self._threads[-1]

    def screen(self):
        self.screens += self.main.call("screen")
        return self.screens[-1]

    def destroy_screen(self, screen):
        self.main.call("destroy-screen", screen)
        self.screens.remove(screen)

    def context(self, screen=None, thread=None, synchronous_debug=False):
        screen = screen or (self.screens[0] if self.screens else self.screen())
        return Context(self, screen, thread or self.main, next(self._context_numbers),
                       synchronous_debug)

    def set(self, options):
        """Changes the simulator's options at once, even if the driver's thread lags behind."""
        self.main.call("set", options)

    def state(self):
        return json.loads(self.main.call("state")[0])

    def mark(self, label):
        self.main.call("mark", label)

    def heap_B(self):
        return int(self.main.call("heap")[0])

    def fail_allocations(self, nth=1, count=0):
        """On ASAN and TSAN. Returns how many allocations our code made since the last call."""
        return int(self.main.call("fail-allocations", nth, count)[0])

    def judge(self, values, work, *statuses):
        """Holds values against the log. Their status must be one of these, or exact."""
        status = Status(values.get("Result Status", Status.EXACT))
        assert status in (statuses or [Status.EXACT]), f"the status is {status.name}"
        self.state()  # brings the log up to date
        return true_values.check(self.log, values, work, self.issued, status)

    def new_size(self):
        """The log tells pieces of work apart by their sizes, so each gets its own."""
        return next(self._sizes)


class Context:
    """A GL context, which makes itself current on its thread whenever it is used."""

    def __init__(self, client, screen, thread, number, synchronous_debug):
        self.client = client
        self.thread = thread
        self.active = []
        self._screen = screen
        self._number = number
        self._groups = None
        (self._handle,) = thread.call("context", screen, number, int(synchronous_debug))
        thread.current = self
        client.contexts.append(self)

    def call(self, *words):
        if self.thread.current is not self:
            self.thread.call("current", self._screen, self._handle)
            self.thread.current = self
        return self.thread.call(*words)

    def destroy(self):
        self.call("destroy-context")
        self.thread.current = None
        self.client.contexts.remove(self)

    def extensions(self):
        return self.call("string", GL_EXTENSIONS)[0].split()

    def messages(self):
        """What our module told this context through KHR_debug."""
        return re.findall(rf"^debug {self._number}: crocus-perf: (.*)", self.client.stderr(),
                          re.MULTILINE)

    def _issue(self, work, command, times=1, flush=False):
        self.client.issued.add(work.key)
        for monitor in self.active:
            monitor.work[work.key] += times
        self.call("repeat", times, command + (";flush" if flush else ""))
        return work

    def draw(self, triangles=None, instances=1, indexed=False, times=1, flush=False):
        """With flush, each of the times is a frame."""
        vertices = 3 * (triangles or self.client.new_size())
        command = f"{'draw-indexed' if indexed else 'draw'} {vertices} {instances}"
        return self._issue(Work("draw", vertices * instances), command, times, flush)

    def dispatch(self, groups=None, times=1, flush=False):
        groups = groups or self.client.new_size()
        return self._issue(Work("dispatch", groups), f"dispatch {groups}", times, flush)

    def _rectangle(self, command):
        width_px = 1 + self.client.new_size()
        assert width_px < TARGET_WIDTH_PX
        return self._issue(Work("blit", width_px * 8), f"{command} {width_px} 8")

    def clear(self):
        return self._rectangle("clear")

    def blit(self):
        return self._rectangle("blit")

    def barrier(self):
        self.call("barrier")

    def flush(self):
        """Returns once the batches are with the kernel."""
        self.call("repeat 1 flush;drain")

    def finish(self):
        self.call("finish")

    def drain(self):
        """Waits for the driver's thread to catch up, without submitting anything."""
        self.call("drain")

    @property
    def groups(self):
        """GL_AMD_performance_monitor's groups, by name."""
        if self._groups is None:
            self._groups = gl_queries.list_groups(self)
        return self._groups

    def counter(self, name):
        """The counter of that name in the first group that lists it."""
        return next(group.counters[name] for group in self.groups.values()
                    if name in group.counters)

    def monitor(self, *counters, status=True):
        """Takes counters or their names. With status, it adds what check() needs to know."""
        monitor = gl_queries.Monitor(self)
        monitor.select(*counters, *(gl_queries.STATUS_COUNTERS if status else ()))
        return monitor

    def intel_queries(self):
        """GL_INTEL_performance_query's kinds of query, by name."""
        return gl_queries.list_intel_queries(self)

    def intel_query(self, kind):
        return gl_queries.IntelQuery(self, kind)
