# SPDX-License-Identifier: MIT
"""The installed completion, as a real bash and a real zsh use it at their prompts."""

import os
import pty
import re
import subprocess

import pytest
from support import places
from support.command import run
from support.profiling import command

# Each prints the line that it was given, in place of running it.
START = {
    "bash": "source {bash}; PS1=; bind '\"\\C-x\": \"\\C-aecho LINE:\\C-m\"'",
    "zsh": "fpath=({zsh.parent} $fpath); autoload compinit; compinit -u -D; PS1=; bindkey -e; "
           "bindkey -s '^X' '^Aecho LINE:^M'; unsetopt auto_remove_slash",
}

COMPLETED = {
    "rep\tl\t": "replay",
    "--simulate tgl-8\tdoc\t--q\t": "--simulate tgl-80 doctor --quick",
    "help di\t": "help diff",
    "info --simulate=ic\t-\t": "info --simulate=icl-48",
    "run --per fr\t--frame-end fi\t--st\t": "run --per frame --frame-end finish --stop",
    "replay --driver i\tgam\t": "replay --driver iris game.trace",
    "record -o gam\t": "record -o game.trace",
    "exec -- eglretr\t": "exec -- eglretrace",
    "--simulate hsw run -c vertices,SamplersB\t": "--simulate hsw run -c vertices,SamplersBusy",
    "top --simulate tgl -s RenderP\t": "top --simulate tgl -s RenderPipeProfile",
    "--simulate hsw list memory_r\t": "--simulate hsw list memory_read_bytes",
    "--simulate hsw run -c x=texels/gpu_c\t": "--simulate hsw run -c x=texels/gpu_cycles",

    # replay has no --stop, and the options after a program's name are the program's.
    "replay --st\t": "replay --st",
    "run true --st\t": "run true --st",
}


def scripts():
    return {"bash": next(places.STAGE.glob("**/bash-completion/completions/crocus-perf")),
            "zsh": next(places.STAGE.glob("**/zsh/site-functions/_crocus-perf"))}


def type_into(shell, folder, lines):
    """What the shell made of each line."""
    ours, theirs = pty.openpty()
    variables = {"PATH": f"{command().parent}:{os.environ['PATH']}", "TERM": "vt100",
                 "HOME": folder, "COLUMNS": "500"}
    process = subprocess.Popen(
        ["timeout", "--foreground", "120", shell, "--norc" if shell == "bash" else "-f", "-i"],
        cwd=folder, env=variables, stdin=theirs, stdout=theirs, stderr=theirs,
        start_new_session=True)
    os.close(theirs)

    def answer(keys):
        os.write(ours, keys.encode())
        seen = ""
        while not (found := re.search(r"(?<!echo )LINE:crocus-perf ?([^\r\n]*)\r\n", seen)):
            seen += os.read(ours, 4096).decode()
        return found[1]

    try:
        answer(START[shell].format(**scripts()) + "; echo LINE:crocus''-perf\n")
        return [answer(f"crocus-perf {line}\x18") for line in lines]
    finally:
        os.write(ours, b"\x03exit\n")
        os.close(ours)
        process.terminate()
        process.wait()


@pytest.mark.parametrize("shell", START)
def test_tab_completes_a_line(shell, tmp_path):
    (tmp_path / "game.trace").touch()
    assert type_into(shell, tmp_path, COMPLETED) == list(COMPLETED.values())


@pytest.mark.parametrize("subcommand", ["run", "replay", "report", "exec", "doctor"])
def test_bash_offers_just_the_options_of_help(subcommand):
    offered = subprocess.check_output(
        ["bash", "-c", f"source '{scripts()['bash']}'; COMP_WORDS=(crocus-perf {subcommand} --); "
         "COMP_CWORD=2; _crocus_perf; echo ${COMPREPLY[@]}"], text=True)
    assert offered.split() == re.findall(r"^  (?:-\w,|   ) (--[\w-]+)",
                                         run(None, subcommand, "--help").stdout, re.M)
