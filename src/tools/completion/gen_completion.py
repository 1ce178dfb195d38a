# SPDX-License-Identifier: MIT
"""Makes a shell's completion script, by inserting crocus-perf's options into a template.

Usage: gen_completion.py SYNTAX.json TEMPLATE bash|zsh OUTPUT
"""

import json
import re
import shlex
import sys
from pathlib import Path
from typing import TypedDict

PLACEHOLDER = "# @TABLES@\n"


class Option(TypedDict):
    name: str
    letter: str | None
    value: str | None
    help: str
    kind: str
    choices: list[str]


class Command(TypedDict):
    name: str | None
    summary: str
    operands: str
    options: list[Option]


class Syntax(TypedDict):
    top_level: Command
    subcommands: list[Command]
    devices: list[str]


def spellings(option: Option) -> list[str]:
    return [f"--{option['name']}", *([f"-{option['letter']}"] if option["letter"] else [])]


def words_of(syntax: Syntax, kind: str, choices: list[str]) -> list[str]:
    """Returns the possible values of an argument, as far as they are known at build time."""
    if kind == "subcommand":
        return [str(command["name"]) for command in syntax["subcommands"]]
    return syntax["devices"] if kind == "device" else choices


def case_function(name: str, subject: str, branches: list[tuple[str, str]]) -> str:
    lines = "".join(f"    {pattern}) {body} ;;\n" for pattern, body in branches)
    return f"{name}() {{\n    case {subject} in\n{lines}    esac\n}}\n"


def bash_tables(syntax: Syntax) -> str:
    def answer(kind: str, choices: list[str]) -> str:
        words = words_of(syntax, kind, choices)
        return f"kind=words words={shlex.quote(' '.join(words))}" if words else f"kind={kind}"

    options, values = [], []
    for command in [syntax["top_level"], *syntax["subcommands"]]:
        name = command["name"] or ""
        every = " ".join(word for option in command["options"] for word in spellings(option))
        options.append((shlex.quote(name), f"words={shlex.quote(every)}"))
        values.append((f"{name}:", answer(command["operands"], [])))
        values += [(" | ".join(f"{name}:{word}" for word in spellings(option)),
                    answer(option["kind"], option["choices"]))
                   for option in command["options"] if option["value"]]
    return "\n".join([
        case_function("_crocus_perf_options", "$1", options),
        case_function("_crocus_perf_value", "$1:$2", [*values, ("*", "return 1")])])


def zsh_action(syntax: Syntax, kind: str, choices: list[str]) -> str:
    actions = {"file": "_files", "counters": "_crocus_perf_counters", "set": "_crocus_perf_sets",
               "subcommand": "_crocus_perf_subcommands", "nothing": " "}
    return actions.get(kind) or f"({' '.join(words_of(syntax, kind, choices))})"


def zsh_specs(syntax: Syntax, command: Command) -> list[str]:
    """Describes a command's options and operands in the syntax of zsh's _arguments."""
    specs = []
    for option in command["options"]:
        text = re.sub(r"([][:\\])", r"\\\1", option["help"])
        action = zsh_action(syntax, option["kind"], option["choices"])
        for word in spellings(option):
            joint = "=" if word.startswith("--") else "+"
            specs.append(f"*{word}{joint}[{text}]:{option['value']}:{action}" if option["value"]
                         else f"{word}[{text}]")

    kind = command["operands"]
    if not command["name"]:
        specs += ["(-)1:command:_crocus_perf_subcommands", "(-)*:: :->subcommand"]
    elif kind == "program":
        specs += ["(-)1:program:_command_names -e", "(-)*::argument:_normal"]
    elif kind != "nothing":
        specs.append(f"*:{kind}:{zsh_action(syntax, kind, [])}")
    return specs


def zsh_tables(syntax: Syntax) -> str:
    def array(words: list[str]) -> str:
        return "reply=(" + "".join(f"\n        {shlex.quote(word)}" for word in words) + ")"

    summaries = [f"{command['name']}:{command['summary']}" for command in syntax["subcommands"]]
    branches = [(shlex.quote(command["name"] or ""), array(zsh_specs(syntax, command)))
                for command in [syntax["top_level"], *syntax["subcommands"]]]
    return "\n".join([f"_crocus_perf_summaries() {{\n    {array(summaries)}\n}}\n",
                      case_function("_crocus_perf_specs", "$1", [*branches, ("*", "return 1")])])


def main() -> None:
    syntax_path, template_path, shell, output_path = sys.argv[1:]
    syntax: Syntax = json.loads(Path(syntax_path).read_text())
    before, after = Path(template_path).read_text().split(PLACEHOLDER)
    tables = {"bash": bash_tables, "zsh": zsh_tables}[shell](syntax)
    Path(output_path).write_text(before + tables + after)


if __name__ == "__main__":
    main()
