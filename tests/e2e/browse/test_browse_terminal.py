# SPDX-License-Identifier: GPL-2.0-or-later
"""How `jitreg browse` treats its terminal: sizes, characters, errors, and every way out."""

import os
import random
import re
import resource
import signal
import time
from pathlib import Path

import pytest

from harness import BIN, jitreg, need_program
from subject import subject
from terminals import (ALTERNATE_SCREEN, DOWN, END, ENTER, ERASE, HOME, LEFT, PAGE_DOWN, PAGE_UP,
                       RIGHT, UP, Terminal, browse)

ODD_NAME = "漢字e\u0301\033[2J\007\t\u202e\u0085\udcff" + "語" * 60 + "end"
ODD_START = r"\x1b[2J\x07\x09\xe2\x80\xae\xc2\x85\xff"


def test_resizing_draws_what_a_start_at_that_size_does():
    subject()
    with browse(COLUMNS="33", LINES="5") as terminal:
        for size in (132, 40), (2, 1), (40, 8), (3, 2), (20, 3), (2, 30), (80, 24):
            with browse(size=size) as fresh:
                assert fresh.text.strip()
                terminal.resize(*size)
                terminal.until(lambda: terminal.lines == fresh.lines)


def test_a_narrow_screen_gives_up_columns_and_never_digits():
    subject()
    with browse("-F", "fib", size=(100, 5)) as terminal:
        whole = terminal.chosen.split()
        for width in 60, 45, 30, 12:
            terminal.resize(width, 5)
            terminal.until("fib")
            terminal.settle()
            shown = terminal.chosen.split()
            assert len(shown) < len(whole) and "fib" in shown and set(shown) <= set(whole)


def test_wide_and_control_characters():
    subject(name=ODD_NAME)
    with browse(size=(250, 10)) as terminal:
        terminal.press(f"/漢字{ENTER}")
        assert terminal.chosen.endswith(f"  漢字é{ODD_START}{'語' * 60}end  [jit]")
        for width in 119, 118:
            terminal.resize(width, 10)
            terminal.until("1/1")
            assert ".." in terminal.chosen and not any(terminal.lines[3:-2])
        assert f"漢字é{ODD_START}{'語' * 60}end" in terminal.press("i").replace("\n", "")
        assert b"\007" not in terminal.output and "\u202e".encode() not in terminal.output


@pytest.mark.parametrize("locale", ["C", "xx_XX.UTF-8"])
def test_a_locale_without_utf8_gets_only_ascii(locale):
    subject(name=ODD_NAME)
    with browse("--jit-only", LC_ALL=locale) as terminal:
        assert r"\xe6\xbc\xa2\xe5\xad\x97e\xcc\x81\x1b[2J" in terminal.chosen
        assert "end" in terminal.press("/é" + ENTER + "/" + ENTER + "i").replace("\n", "")
        assert terminal.output.isascii()


@pytest.mark.parametrize("options, env, colour", [
    ([], {}, "cyan"), (["--color=never"], {}, "default"), ([], {"NO_COLOR": "1"}, "default")])
def test_generated_code_has_a_colour(options, env, colour):
    subject()
    with browse("--jit-only", *options, **env) as terminal:
        assert terminal.lines[-2] == "stub  [jit]"
        assert terminal.screen.buffer[terminal.screen.lines - 2][0].fg == colour


@pytest.mark.parametrize("arguments, term, status, cause", [
    ([], None, 1, "TERM is not set"),
    ([], "no\033such", 1, r"does not know the terminal 'no\x1bsuch'"),
    ([], "dumb", 1, "cannot move its cursor"),
    (["-o", "out"], "xterm", 2, "needs a terminal for its output"),
    (["absent"], "xterm", 1, "cannot open absent"),
    (["-s", "size"], "xterm", 2, "--sort takes"),
])
def test_an_error_leaves_the_terminal_alone(arguments, term, status, cause):
    subject()
    with Terminal("jitreg", "browse", *arguments, TERM=term) as terminal:
        assert terminal.status() == status and cause.encode() in terminal.output
        assert b"\033" not in terminal.output and terminal.is_restored()
    assert os.listdir() == ["jitreg.out.1"]


def test_a_progress_bar_comes_before_the_screen():
    """A pipe that is slow to fill makes the work long."""
    trace = subject().read_bytes()
    os.mkfifo("pipe")
    with Terminal("jitreg", "browse", "pipe") as terminal:
        with open("pipe", "wb") as pipe:
            time.sleep(1.1)
            pipe.write(trace)
        terminal.until("q quit")
        assert re.match(rb"(\rreading \[[= ]+\] +\d+%\033\[K)+\r\033\[K\033", terminal.output)


def test_without_a_terminal():
    subject()
    result = jitreg("browse", status=2)
    assert "needs a terminal" in result.stderr and not result.stdout


def test_files_and_figures_that_it_declines():
    subject("--mode=bbv", "--bb-out-file=bb", "--pc-out-file=pc", n=22)
    subject("--mode=code", path="code")
    for arguments, cause in ([], "keeps no calls"), (["-s", "total", "code"], "no figures for"):
        with Terminal("jitreg", "browse", *arguments) as terminal:
            assert terminal.status() == 1 and cause.encode() in terminal.output


@pytest.mark.parametrize("term", ["screen", "xterm-256color"])
@pytest.mark.parametrize("way, status", [
    ("q", 0), ("\003", -signal.SIGINT), ("/\003", -signal.SIGINT), ("\034", -signal.SIGQUIT),
    *((number, -number) for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGABRT))])
def test_every_exit_restores_the_terminal(term, way, status):
    subject()
    with browse(TERM=term) as terminal:
        resource.prlimit(terminal.process.pid, resource.RLIMIT_CORE, (0, 0))
        assert not terminal.is_restored() and ALTERNATE_SCREEN[0].encode() in terminal.output
        if isinstance(way, str):
            terminal.type(way)
        else:
            terminal.process.send_signal(way)
        assert terminal.status() == status and terminal.is_restored()


def test_running_out_of_memory_restores_the_terminal_and_says_so():
    """With these settings malloc keeps nothing in reserve."""
    subject()
    with browse(MALLOC_MMAP_THRESHOLD_="0", MALLOC_TOP_PAD_="0") as terminal:
        resource.prlimit(terminal.process.pid, resource.RLIMIT_DATA, (1, 1))
        terminal.type("t")
        assert terminal.status() == 1 and terminal.is_restored()
        assert b"jitreg: out of memory" in terminal.output.rpartition(b"\033[?1049l")[2]


def test_it_ends_when_its_terminal_closes_even_under_nohup():
    subject()
    with Terminal("sh", "-c", "trap '' HUP; exec jitreg browse") as terminal:
        terminal.until("q quit")
        os.close(terminal.ours)
        assert terminal.process.wait(60) == 1
        terminal.ours = -1


def test_suspending_and_resuming():
    subject()
    script = """jitreg browse; touch stopped; read x
                bg; until jobs >jobs; grep -q Stop jobs; do sleep 0.01; done; touch again; read x
                fg; echo ended $?"""
    with Terminal("sh", "-mc", script) as terminal:
        terminal.until("q quit")
        terminal.type(f"/fib{ENTER}")
        terminal.until("1/1")
        for mark, keys in ("stopped", "\032"), ("again", "\n"):
            terminal.type(keys)
            terminal.until(Path(mark).exists)
            terminal.read(0)
            assert terminal.is_restored()
        terminal.resize(70, 10)
        terminal.type("\n")
        terminal.until(lambda: terminal.lines[-1].endswith("1/1") and len(terminal.lines[-1]) == 70)
        terminal.type(RIGHT)
        terminal.until("Called by")
        terminal.type("q")
        assert terminal.status() == 0 and b"ended 0" in terminal.output and terminal.is_restored()


def test_it_is_not_suspended_where_no_shell_could_resume_it():
    subject()
    with browse() as terminal:
        terminal.type("\032")
        terminal.until(lambda: terminal.output.count(ALTERNATE_SCREEN[0].encode()) == 2)
        assert "Threads" in terminal.press("T")


def mash(terminal: Terminal, seed: int, rounds: int) -> None:
    generator = random.Random(seed)
    keys = [*"fctgTaimzesnN?/*é漢\\ \033\014", ENTER, ENTER, ENTER, ERASE, UP, DOWN, DOWN, LEFT,
            RIGHT, RIGHT, HOME, END, PAGE_UP, PAGE_DOWN]
    for _ in range(rounds):
        terminal.resize(generator.choice([1, 2, 5, 23, 80]), generator.choice([1, 2, 3, 4, 8, 24]))
        terminal.press("".join(generator.choices(keys, k=25)) + ENTER)
    terminal.type((END + ENTER) * 40 + "q")
    assert terminal.status() == 0 and terminal.is_restored()


@pytest.mark.parametrize("options", [[], ["--mode=code"]], ids=["trace", "code"])
def test_random_keys_and_sizes(options):
    subject(*options, name=ODD_NAME)
    with browse() as terminal:
        mash(terminal, seed=1, rounds=15)


@pytest.mark.full
@pytest.mark.parametrize("options", [[], ["--mode=code"]], ids=["trace", "code"])
def test_random_keys_and_sizes_under_memcheck(options):
    subject(*options, name=ODD_NAME)
    with Terminal(need_program("valgrind"), "--error-exitcode=9", "--log-file=log",
                  "--leak-check=full", "--errors-for-leak-kinds=definite", BIN / "jitreg",
                  "browse", PATH=os.environ["PATH"]) as terminal:
        terminal.until("q quit")
        mash(terminal, seed=2, rounds=100)
