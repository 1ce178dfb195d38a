# SPDX-License-Identifier: MIT
"""The command line as a whole: help, suggestions, and where --simulate may stand."""

import re

import pytest
from support import places
from support.command import run, run_json

SUBCOMMANDS = ["info", "list", "doctor", "setup", "top", "record", "report", "exec", "run",
               "replay", "diff", "compare"]


def test_help_lists_the_subcommands():
    overview = run(None, "help").stdout
    assert overview == run(None, "--help").stdout
    assert re.findall(r"^  (\w+)  +\w", overview, re.M) == [*SUBCOMMANDS, "help"]


@pytest.mark.parametrize("subcommand", SUBCOMMANDS)
def test_help_describes_a_subcommand_as_its_man_page_does(subcommand):
    text = run(None, "help", subcommand).stdout
    assert text.startswith(f"Usage: crocus-perf {subcommand} ")
    assert text == run(None, subcommand, "--help").stdout
    assert max(map(len, text.splitlines())) <= 80

    page = next(places.STAGE.glob(f"**/man1/crocus-perf-{subcommand}.1")).read_text()
    in_page = set(re.findall(r"--[\w-]+", page.replace("\\-", "-")))
    assert set(re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", text, re.M)) <= in_page


@pytest.mark.parametrize("words, message", [
    ("rnu", "unknown command 'rnu'; nearest: run"),
    ("help repaly", "nearest: replay"),
    ("LIST", "nearest: list"),
    ("frobnicate", "unknown command 'frobnicate'"),
    ("--simulat=hsw --verison", "unknown option '--verison'; nearest: --version"),
    ("--simluate hsw info", "nearest: --simulate"),
    ("run --frams=1 true", "unknown option '--frams'; nearest: --frames"),
    ("run --frame 1 true", "nearest: --frames, --frame-end"),
    ("run -per frame true", "nearest: --per"),
    ("diff a b --fail-abov3 1", "nearest: --fail-above"),
    ("doctor --quikc", "nearest: --quick"),
    ("report x --ouptut y", "nearest: --output"),
    ("info -x", "unknown option '-x'"),
    ("info --json=yes", "--json takes no value"),
    ("record -o", "--output needs a value: FILE"),
    ("info --simulate", "--simulate needs a value: DEVICE"),
    ("--simulate hws info", "no simulated device is called 'hws'; nearest: hsw"),
    ("--simulate haswell info", "is called 'haswell'; use its short name, hsw"),
    ("--simulate Tiger-Lake info", "use its short name, tgl"),
    ("info --simulate tgl-gt2", "nearest: tgl-gt1"),
    ("report --json -o x.csv x.json", "--json is for a recording, not for a profile"),
    ("help run diff", "unexpected argument 'diff'"),
])
def test_a_mistake_gets_its_cause_and_the_nearest_word(words, message):
    process = run(None, *words.split(), status=2)
    assert process.stderr.splitlines()[0].endswith(message) and not process.stdout


@pytest.mark.parametrize("words", [
    "--simulate tgl info", "info --simulate tgl", "info --simulate=TGL",
    "--simulate hsw info --simulate tgl"])
def test_simulate_stands_before_or_after_the_subcommand(words):
    assert run_json(None, *words.split())["platform"] == "tgl"


def test_simulate_may_follow_an_operand_but_not_a_program():
    assert run_json(None, "list", "EuActive", "--simulate", "bdw")["device"]["platform"] == "bdw"
    for subcommand, status in [("exec", 0), ("run", 1)]:
        process = run(None, subcommand, "--simulate", "hsw", "echo", "--simulate", "x", "--help",
                      status=status)
        assert process.stdout == "--simulate x --help\n" and "our crocus" in process.stderr
