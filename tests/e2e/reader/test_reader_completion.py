# SPDX-License-Identifier: GPL-2.0-or-later
"""Completion, as a user of bash or zsh meets it on a terminal."""

import re
from pathlib import Path

import pytest

from harness import ROOT, jitreg, need_program
from terminals import Terminal

FOLDER = ROOT / "jitreg/cli/completion"
LIST, FINISH, CLEAR = "\x0f", "\x14", "\x05\x15\x0c"

# Each binds one key that lists the offers, and one that types a mark when it gets its turn.
SHELLS = {
    "bash": (["--norc", "-i"], f"""source {FOLDER}/jitreg.bash
        bind '"\\C-o": possible-completions'; bind '"\\C-t": " END"'
        bind 'set completion-query-items 0'"""),
    "zsh": (["-f", "-i"], f"""fpath=({FOLDER} $fpath); autoload compinit; compinit -u -D
        zstyle ':completion:*' verbose no; unsetopt always_last_prompt
        bindkey -e; bindkey '^O' list-choices; bindkey -s '^T' ' END'"""),
}


@pytest.fixture(params=SHELLS)
def offers(request):
    """Gives a function from the start of a command line to the words that the shell lists."""
    options, setup = SHELLS[request.param]
    Path(".setup").write_text(f"{setup}\nPS1='ready> '\n")
    Path("jitreg.out.1").touch()
    with Terminal(need_program(request.param), *options, size=(200, 60), HOME=".",
                  HISTFILE="/dev/null", INPUTRC="/dev/null") as terminal:
        terminal.type("source ./.setup\r")
        terminal.until("ready>")

        def listed(line, marks="=*"):
            terminal.type(CLEAR)
            terminal.until(lambda: terminal.text.strip() == "ready>")
            terminal.type(line + LIST + FINISH)
            terminal.until(" END")
            words = " ".join(row for row in terminal.lines if "ready>" not in row).split()
            return {word.rstrip(marks) for word in words} - {".setup"}
        yield listed


def test_commands_options_values_and_files(offers):
    expected = {
        "jitreg rep": "report replay",
        "jitreg help ex": "export",
        "jitreg tree --c": "--callers --color",
        "jitreg report --format=": "text csv json",
        "jitreg export --format=f": "folded flamegraph",
        "jitreg export --color-by=": "kind category",
        "jitreg report --color=a": "auto always",
        "jitreg diff -s ": "self total calls",
        "jitreg report --by p": "process",
        "jitreg record --toggle": "--toggle-collect",
        "jitreg record --clock=i": "instr",
        "jitreg record --mode=": "trace ring profile sample bbv code",
        "jitreg record --ou": "--output",
        "jitreg run --jit=": "auto yes no",
        "jitreg run --leak-check=f": "full",
        "jitreg run --tool=callgrind --dump-ins": "--dump-instr",
        "jitreg record -- callgrind_ann": "callgrind_annotate",
        "jitreg record -- cat jitreg.o": "jitreg.out.1",
        "jitreg report -o ": "jitreg.out.1",
        "jitreg report jitreg.o": "jitreg.out.1"}
    assert {line: offers(line) for line in expected} == {
        line: set(words.split()) for line, words in expected.items()}


def test_each_command_offers_the_options_of_its_help(offers):
    commands = set(re.findall(r"(?m)^  ([a-z]+) ", jitreg("--help").stdout))
    assert offers("jitreg ") == commands
    for command in sorted(commands - {"run", "record"}):
        options = re.findall(r"(?m)^ +(?:-., )?(--[a-z-]+)", jitreg(command, "--help").stdout)
        assert offers(f"jitreg {command} --") == set(options), command


@pytest.mark.parametrize("offers", ["bash"], indirect=True)
def test_bash_ends_only_options_that_take_a_value_with_a_sign(offers):
    assert offers("jitreg tree --c", marks="") == {"--callers", "--color="}
    assert offers("jitreg record --toggle", marks="") == {"--toggle-collect="}
    assert offers("jitreg --", marks="") == {"--help", "--version"}
