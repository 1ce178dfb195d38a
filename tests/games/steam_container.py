# SPDX-License-Identifier: MIT
"""A bubblewrap container that treats a game as pressure-vessel, Steam's container, does.

It follows pressure-vessel's wrap-setup.c, adverb-preload.c and shared-paths.md:

- /tmp, the working folder and process IDs are shared, and so are the folders that
  PRESSURE_VESSEL_FILESYSTEMS_RW and _RO name. Other folders are not.
- The host's /usr moves to /run/host/usr. Here the new /usr is the old one without /usr/local.
- LD_PRELOAD is taken out of the environment. Each entry is looked up for both architectures, that
  one file is shared, and the game gets a new LD_PRELOAD that leads to those files.
- The host's implicit Vulkan layers are imported in the same way, and XDG_DATA_DIRS is replaced.

Usage: steam_container.py COMMAND...
"""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

# What $LIB is on the host, and what it is in the container.
SPELLINGS = {"lib/x86_64-linux-gnu": ["lib/x86_64-linux-gnu"],
             "lib/i386-linux-gnu": ["lib/i386-linux-gnu", "lib32"]}
IMPORTED = Path("/run/pressure-vessel")


def import_library(options: list[str], entry: str) -> str:
    """Adds the options that share the library, and returns its name inside."""
    name = Path(entry).name
    for outer, inner_spellings in SPELLINGS.items():
        path = Path(entry.replace("$LIB", outer)).resolve()
        if not path.exists():
            continue
        if path.is_relative_to("/usr"):
            path = Path(f"/run/host{path}")
        else:
            options += ["--ro-bind", str(path), str(path)]
        for inner in inner_spellings:
            options += ["--symlink", str(path), str(IMPORTED / inner / name)]
    return f"{IMPORTED}/$LIB/{name}"


def import_vulkan_layers(options: list[str]) -> None:
    for folder in filter(None, os.environ.get("XDG_DATA_DIRS", "").split(":")):
        for path in Path(folder).glob("vulkan/implicit_layer.d/*.json"):
            manifest = json.loads(path.read_text())
            layer = manifest.get("layer", {})
            if "/" in layer.get("library_path", ""):
                layer["library_path"] = import_library(
                    options, str(path.parent / layer["library_path"]))
                with tempfile.TemporaryFile("w+") as file:
                    json.dump(manifest, file)
                    file.seek(0)
                    descriptor = os.dup(file.fileno())
                os.set_inheritable(descriptor, True)
                options += ["--file", str(descriptor),
                            f"{IMPORTED}/share/vulkan/implicit_layer.d/{path.name}"]
    options += ["--setenv", "XDG_DATA_DIRS", f"{IMPORTED}/share:/usr/share"]


def main() -> None:
    options = ["--unshare-user", "--unshare-net", "--ro-bind", "/usr", "/usr",
               "--tmpfs", "/usr/local",
               "--ro-bind", "/usr", "/run/host/usr", "--ro-bind", "/etc", "/etc",
               "--dev", "/dev", "--bind", "/proc", "/proc", "--ro-bind", "/sys", "/sys",
               "--bind", "/tmp", "/tmp", "--bind", os.getcwd(), os.getcwd()]
    for name in ("bin", "lib", "lib32", "lib64"):
        options += ["--symlink", f"usr/{name}", f"/{name}"]
    for suffix, option in (("RW", "--bind"), ("RO", "--ro-bind")):
        folders = os.environ.get(f"PRESSURE_VESSEL_FILESYSTEMS_{suffix}", "")
        for folder in filter(None, folders.split(":")):
            if folder.startswith("/usr/"):
                print(f"pressure-vessel: /usr is reserved, so {folder} is not shared",
                      file=sys.stderr)
            else:
                options += [option, folder, folder]

    entries = filter(None, re.split("[: ]", os.environ.pop("LD_PRELOAD", "")))
    preloaded = ":".join([import_library(options, entry) for entry in entries])
    import_vulkan_layers(options)
    os.execvp("bwrap", ["bwrap", *options, "--setenv", "LD_PRELOAD", preloaded, *sys.argv[1:]])


if __name__ == "__main__":
    main()
