# SPDX-License-Identifier: MIT
"""Makes a subcommand's man page from a hand-written source and crocus-perf's list of options.

SYNTAX.json is the output of `crocus-perf --syntax-as-json`. The page's title, name, synopsis and
list of options come from it, so they always match --help.
In the source's OPTIONS section, the text after a line ".OPTION name" is appended to the
description of that option.

Usage: gen_man.py SYNTAX.json crocus-perf-SUBCOMMAND.1
"""

import json
import re
import sys
from pathlib import Path


def roff(text: str) -> str:
    return "\\&" + text.replace("-", "\\-")


def main() -> None:
    syntax, source = map(Path, sys.argv[1:])
    (command,) = (each for each in json.loads(syntax.read_text())["subcommands"]
                  if source.stem == f"crocus-perf-{each['name']}")
    licence, _, page = source.read_text().partition("\n")
    before, section, after = re.split(r"(?<=\.SH OPTIONS\n)(.*?)(?=\.SH )", page, 1, re.S)
    options, *pieces = re.split(r"^\.OPTION (\S+)\n", section, flags=re.M)
    more = dict(zip(pieces[::2], pieces[1::2]))

    for option in command["options"]:
        names = f"-{option['letter']}, " * bool(option["letter"]) + f"--{option['name']}"
        text = option["help"][0].upper() + option["help"][1:]
        options += (f".TP\n\\fB{roff(names)}\\fR \\fI{option['value'] or ''}\\fR\n{roff(text)}.\n"
                    + more.pop(option["name"], ""))
    if more:
        sys.exit(f"{source} describes options that the command lacks: {', '.join(more)}")

    synopsis = re.findall(r"^(?:Usage|  or): +(.*)", command["usage"], re.M)
    print(licence, f'.TH {source.stem.upper()} 1 "" crocus-perf "User Commands"', ".SH NAME",
          f"{source.stem} \\- {command['summary']}", ".SH SYNOPSIS",
          "\n.br\n".join(map(roff, synopsis)), before + options + after, sep="\n", end="")


if __name__ == "__main__":
    main()
