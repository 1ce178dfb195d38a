# SPDX-License-Identifier: MIT
"""The commands that start a program in the containers of tests/games."""

from support import places

STEAM = ["/usr/bin/python3", places.ROOT / "tests/games/steam_container.py"]

# The test application's runtime is empty, and --usr-path lends it the machine's /usr.
FLATPAK_RUN = ["flatpak", "run", "--usr-path=/usr"]
APP = "org.example.Game"
