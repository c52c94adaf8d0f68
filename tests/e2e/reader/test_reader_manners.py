# SPDX-License-Identifier: GPL-2.0-or-later
"""The reader on a terminal, its help and its man page."""

import contextlib
import os
import pty
import re
import signal
import subprocess
import time

from harness import BIN, ROOT, jitreg, need_program, run
from subject import subject


def commands():
    found = re.findall(r"(?m)^  ([a-z]+) ", jitreg("--help").stdout)
    assert set(found) >= set("record info report replay tree backtrace dump diff export".split())
    return found


def read_all(descriptor):
    text = b""
    with contextlib.suppress(OSError):  # how a terminal says that its other end is closed
        while part := os.read(descriptor, 65536):
            text += part
    os.close(descriptor)
    return text.decode()


def start_on_terminal(*arguments, stdout=None, **env):
    ours, theirs = pty.openpty()
    env = {"PATH": os.environ["PATH"], "TERM": "xterm", "PAGER": "", **env}
    process = subprocess.Popen([BIN / "jitreg", *arguments], stdout=stdout or theirs, stderr=theirs,
                               env=env)
    os.close(theirs)
    return process, ours


def on_terminal(*arguments, status=0, **env):
    process, terminal = start_on_terminal(*arguments, **env)
    text = read_all(terminal)
    assert process.wait() == status
    return text


def test_colour_only_on_a_terminal():
    subject()
    assert "\033[36mstub\033[m" in on_terminal("report")
    assert "\033[36mstub\033[m" in jitreg("replay", "--color=always", env={"NO_COLOR": 1}).stdout
    for text in (on_terminal("report", NO_COLOR="1"), on_terminal("report", TERM="dumb"),
                 on_terminal("report", "--color=never"), on_terminal("report", "--format=csv"),
                 jitreg("report").stdout):
        assert "stub" in text and "\033" not in text


def test_a_pager_only_on_a_terminal():
    subject()
    pager = "sed s/^/paged:/"
    assert on_terminal("tree", PAGER=pager).startswith("paged:")
    assert on_terminal("dump", PAGER="false", JITREG_PAGER=pager).startswith("paged:")
    assert "paged:" not in on_terminal("tree", "--no-pager", PAGER=pager)
    assert "paged:" not in jitreg("tree", env={"PAGER": pager, "TERM": "xterm"}).stdout


def test_no_binary_export_on_a_terminal():
    subject()
    assert "name a file with -o" in on_terminal("export", "--format=pprof", status=2)


def test_a_progress_bar_on_long_work():
    """A pipe that is not read makes the work long."""
    subject(n=24)
    process, terminal = start_on_terminal("dump", stdout=subprocess.PIPE)
    process.stdout.read(1)
    time.sleep(1.2)
    assert b"reading" not in process.communicate()[0]
    assert re.fullmatch(r"(\rreading \[[= ]+\] +\d+%\033\[K)+\r\033\[K", read_all(terminal))


def test_an_interrupted_command_leaves_no_file():
    os.mkfifo("pipe")
    process = subprocess.Popen([BIN / "jitreg", "export", "-o", "out.svg", "pipe"])
    with open("pipe", "w"):
        assert len(os.listdir()) == 2
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert os.listdir() == ["pipe"]


def test_each_command_has_help_with_examples():
    for command in commands():
        text = jitreg(command, "--help").stdout
        assert text == jitreg("help", command).stdout
        assert f"  jitreg {command}" in text.partition("Examples:")[2]
        assert max(map(len, text.splitlines())) <= 80


def test_the_manuals_have_every_command_option_and_value():
    page = run(need_program("groff"), "-man", "-ww", "-Tascii", "-P-cbou", ROOT / "docs/jitreg.1")
    assert not page.stderr
    pages = "reference.md", "exports.md"
    manual = "".join((ROOT / "docs" / name).read_text() for name in pages)
    for command in commands():
        text = jitreg(command, "--help").stdout
        options = re.findall(r"(?m)^ +(?:-., )?(--[a-z-]+)", text)
        values = re.findall(r"\w+(?=\|)|(?<=\|)\w+", text)
        for word in command, *options, *values:
            whole = rf"(?<![\w-]){word}(?![\w-])"
            assert re.search(whole, page.stdout) and re.search(whole, manual), word
