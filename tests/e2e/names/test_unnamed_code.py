# SPDX-License-Identifier: GPL-2.0-or-later
"""Generated code that has no registered name: suppressions, and libraries made on the spot."""

import re
import shutil
import signal
from pathlib import Path

import pytest

from harness import guest, not_emulated, run, valgrind
from publishing import publish


def suppressing(kind, *frames):
    Path("suppressions").write_text("\n".join(["{", "jit", f"Memcheck:{kind}", *frames, "}", ""]))
    return ["-q", "--error-exitcode=9", "--leak-check=full", "--suppressions=suppressions"]


@pytest.mark.parametrize("frame", ["obj:[jit]", "obj:*jit*", "obj:???", "obj:*"])
def test_a_suppression_matches_unnamed_code(frame):
    publish("overrun", 0, tool="memcheck", options=suppressing("Addr1", "fun:overrun", frame))


def test_a_suppression_matches_unnamed_code_that_is_gone():
    options = suppressing("Leak", "fun:malloc", "fun:leak", "obj:[jit]")
    publish("leak", 0, "remap", tool="memcheck", options=options)


def test_the_suppression_does_not_match_a_wild_address():
    log = valgrind(*suppressing("Jump", "obj:[jit]"), guest("symbols/unnamed.c"), "wild_call",
                   status=-signal.SIGSEGV).stderr
    assert "Jump to the invalid address" in log


def leakers(log):
    """The size of each leak, and the function that called the allocator."""
    return sorted(re.findall(r"(\d+) bytes in \d+ blocks are definitely.*\n(?:.*alloc.*\n)+"
                             r".*: (\S+)", log))


def library(name):
    return guest("symbols/leaker.c", "-shared", "-fPIC", f"-DNAME={name}")


@not_emulated(reason="it runs the machine's shell")
def test_a_library_made_during_the_run_keeps_its_names():
    commands = [f"rm -f made.so; cp {library(name)} made.so" for name in ("one", "two")]
    log = valgrind("--leak-check=full", guest("symbols/loader.c"), *commands).stderr
    assert leakers(log) == [("24", "one"), ("24", "two")]


@not_emulated(reason="it runs the machine's shell")
def test_an_ordinary_library_is_forgotten_as_before():
    shutil.copy2(library("one"), "made.so")
    log = valgrind("--leak-check=full", guest("symbols/loader.c"), "true").stderr
    assert leakers(log) == [("24", "???")]


@pytest.mark.full
def test_libgccjit():
    if not Path(run("gcc", "-print-file-name=libgccjit.so").stdout.strip()).is_absolute():
        pytest.skip("libgccjit is not installed")
    log = valgrind("--leak-check=full", "--undef-value-errors=no",
                   guest("symbols/gccjit_leak.c", "-lgccjit"), timeout=600).stderr
    assert {("771", "first_made"), ("772", "second_made")} <= set(leakers(log))
