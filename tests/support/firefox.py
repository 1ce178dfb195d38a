# SPDX-License-Identifier: MIT
"""Lets Selenium drive headless Firefox.

Debian has no geckodriver, which only passes WebDriver's commands on to Firefox's own Marionette
server. That takes the same parameters, as length-prefixed JSON, so this passes them on itself.
"""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

from selenium import webdriver
from selenium.common.exceptions import NoSuchElementException, WebDriverException

TIMEOUT_S = 120
PREFERENCES = {
    "marionette.port": 0,  # any free one, which it then writes into its profile
    "network.dns.disabled": True,
    "network.manage-offline-status": False,
    "general.smoothScroll": False,
    "fission.autostart": False,
    "dom.ipc.processPrelaunch.enabled": False,
}

# By Selenium's names for them.
COMMANDS = {
    "actions": "PerformActions",
    "clearElement": "ElementClear",
    "clickElement": "ElementClick",
    "findChildElement": "FindElement",
    "findChildElements": "FindElements",
    "get": "Navigate",
    "getCurrentUrl": "GetCurrentURL",
    "goBack": "Back",
    "screenshot": "TakeScreenshot",
    "sendKeysToElement": "ElementSendKeys",
    "w3cExecuteScript": "ExecuteScript",
    "w3cExecuteScriptAsync": "ExecuteAsyncScript",
    "w3cGetActiveElement": "GetActiveElement",
}


class Marionette:
    """In the place of Selenium's RemoteConnection."""

    def __init__(self, port):
        self.stream = socket.create_connection(("127.0.0.1", port), TIMEOUT_S).makefile("rwb")
        self.count = 0
        self.receive()

    def receive(self):
        length = b""
        while (digit := self.stream.read(1)) not in (b":", b""):
            length += digit
        if not length:
            raise WebDriverException("Firefox has ended")
        return json.loads(self.stream.read(int(length)))

    def call(self, name, parameters):
        self.count += 1
        message = json.dumps([0, self.count, name, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            is_absent = error["error"] == "no such element"
            raise (NoSuchElementException if is_absent else WebDriverException)(error["message"])
        return result["value"] if isinstance(result, dict) and set(result) == {"value"} else result

    def execute(self, command, parameters):
        if command == "newSession":
            parameters = {}
        elif command.startswith("findChildElement"):
            parameters["element"] = parameters.pop("id")
        name = COMMANDS.get(command, command[0].upper() + command[1:])
        return {"value": self.call(f"WebDriver:{name}", parameters)}


class Firefox(webdriver.Remote):
    def __init__(self, port):
        super().__init__(Marionette(port), options=webdriver.FirefoxOptions())
        self._is_remote = False  # or typed text is first tried as a file to upload

    def in_browser(self, script, *arguments):
        """Runs it in Firefox's own window, not in the page."""
        self.command_executor.call("Marionette:SetContext", {"value": "chrome"})
        try:
            return self.execute_script(script, *arguments)
        finally:
            self.command_executor.call("Marionette:SetContext", {"value": "content"})

    def set_viewport(self, width, height):
        inner = self.execute_script("return [innerWidth, innerHeight]")
        if inner != [width, height]:
            outer = self.get_window_rect()
            self.set_window_rect(width=outer["width"] + width - inner[0],
                                 height=outer["height"] + height - inner[1])

    def set_scheme(self, scheme):
        self.in_browser("Services.prefs.setIntPref(...arguments)",
                        "layout.css.prefers-color-scheme.content-override", int(scheme == "light"))

    def take_errors(self):
        return self.in_browser("""
            const errors = Services.console.getMessageArray().filter(message =>
              message instanceof Ci.nsIScriptError && message.sourceName.startsWith('file:')
              && !(message.flags & (message.warningFlag | message.infoFlag)));
            Services.console.reset();
            return errors.map(error => error.errorMessage);""")


@contextmanager
def open_firefox(folder):
    (folder / "user.js").write_text("".join(
        f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items()))
    port_file = folder / "MarionetteActivePort"
    words = [shutil.which("firefox-esr") or "firefox", "--headless", "--offline", "--no-remote",
             "--marionette", "--remote-allow-system-access", "--profile", folder]
    log = open(folder / "log", "w")
    with log, subprocess.Popen(words, stdout=log, stderr=log) as process:
        try:
            deadline = time.monotonic() + TIMEOUT_S
            while not (port_file.exists() and port_file.read_text()):
                assert process.poll() is None and time.monotonic() < deadline, f"see {log.name}"
                time.sleep(0.05)
            yield Firefox(int(port_file.read_text()))
        finally:
            process.terminate()
