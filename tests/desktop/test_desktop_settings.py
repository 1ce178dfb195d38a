# SPDX-License-Identifier: MIT
"""Our Mesa obeys drirc files as Debian's does."""

import subprocess

import pytest

from support import places

USERS_FILE = """<driconf><device driver="crocus"><application name="Test" executable="{}">
<option name="force_gl_vendor" value="Mine"/></application></device></driconf>"""
# Mesa 25.0.7 has a workaround that gives this game another vendor.
GAME, GAMES_VENDOR = "EoCApp", "ATI Technologies, Inc."


def start(home, executable, *arguments, driver=places.OURS):
    """Returns the drirc files that the driver asked for, and its vendor string."""
    environment = {**places.simulated("hsw", driver), "HOME": str(home),
                   "MESA_DRICONF_EXECUTABLE_OVERRIDE": executable}
    *files, vendor = subprocess.check_output(
        [places.BUILD / "tests/desktop/print_vendor", *arguments], env=environment,
        text=True).splitlines()
    return list(dict.fromkeys(files)), vendor


@pytest.mark.parametrize("driver", [places.OURS, places.STOCK])
def test_the_users_file_holds_for_the_program_that_it_names(tmp_path, driver):
    (tmp_path / ".drirc").write_text(USERS_FILE.format(GAME))

    assert start(tmp_path, GAME, driver=driver)[1] == "Mine"
    assert start(tmp_path, "other", driver=driver)[1] == "Intel"


def test_the_systems_files_are_read_whatever_our_prefix_is(tmp_path):
    files = start(tmp_path, "other")[0]

    assert files == start(tmp_path, "other", driver=places.STOCK)[0]
    assert files[0].startswith("/usr/share/drirc.d/")
    assert files[-2:] == ["/etc/drirc", f"{tmp_path}/.drirc"]


def test_mesas_workarounds_need_no_file(tmp_path):
    assert start(tmp_path, GAME, "hide")[1] == GAMES_VENDOR
    assert start(tmp_path, GAME, "hide", driver=places.STOCK)[1] == "Intel"
