# SPDX-License-Identifier: MIT
"""python3-dbusmock's logind, on a bus of its own that stands for the system bus."""

import subprocess
import sys

import dbus

from support.gl_cases import wait_until

SERVICE, PATH = "org.freedesktop.login1", "/org/freedesktop/login1"
MANAGER = f"{SERVICE}.Manager"
DELAY_LOCK = [("sleep", "crocus-perf", "delay")]
BUS_CONFIG = """<busconfig>
  <listen>{address}</listen>
  <policy context="default">
    <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>"""


class Logind:
    """A `with` block. Give `environment` to the program under test."""

    def __init__(self, folder):
        # An abstract socket, because the path of one in the folder could be too long.
        config = folder / "bus.conf"
        config.write_text(BUS_CONFIG.format(address=f"unix:abstract={abs(hash(folder))}"))
        self._daemon = subprocess.Popen(
            ["dbus-daemon", "--nofork", "--print-address", f"--config-file={config}"],
            env={}, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        address = self._daemon.stdout.readline().strip()
        self.environment = {"DBUS_SYSTEM_BUS_ADDRESS": address}
        self._mock = subprocess.Popen(
            [sys.executable, "-m", "dbusmock", "--system", "--template", "logind"],
            env=self.environment, stdout=subprocess.DEVNULL)
        self._bus = dbus.bus.BusConnection(address)
        wait_until(lambda: self._bus.name_has_owner(SERVICE))
        self._manager = self._bus.get_object(SERVICE, PATH, introspect=False)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.stop()

    def stop(self):
        self._bus.close()
        for process in (self._mock, self._daemon):
            process.terminate()
            process.wait()
        self._daemon.stdout.close()

    def locks(self):
        """What each lock inhibits, who has it, and its mode."""
        return [(what, who, mode) for what, who, _, mode, *_ in
                self._manager.ListInhibitors(dbus_interface=MANAGER)]

    def _announce(self, sleeps):
        self._manager.EmitSignal(MANAGER, "PrepareForSleep", "b", [sleeps], signature="sssav",
                                 dbus_interface="org.freedesktop.DBus.Mock")

    def announce_sleep(self):
        self._announce(True)

    def suspend(self):
        """Returns at the moment at which the real one would put the machine to sleep."""
        self.announce_sleep()
        wait_until(lambda: not self.locks())

    def wake(self):
        self._announce(False)
