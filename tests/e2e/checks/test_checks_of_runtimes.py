# SPDX-License-Identifier: GPL-2.0-or-later
"""Correct programs on real runtimes give no finding."""

import re
from pathlib import Path

import pytest

from harness import GUESTS, guest, jitreg, need_program, not_emulated, run

pytestmark = [pytest.mark.full, not_emulated(reason="the runtimes are the host's")]

CALLS_LIBC = GUESTS / "checks/calls_libc.c"


def check(program, *arguments) -> None:
    command = need_program(str(program)), *arguments
    result = jitreg("run", "--tool=none", "--jit-check=all", "--error-exitcode=9", "--", *command,
                    timeout=900)
    assert result.stdout == run(*command).stdout
    assert set(re.findall(r"ERROR SUMMARY: (\d+)", result.stderr)) == {"0"}


def test_libtcc():
    check(guest("tcc_fib.c", "-ltcc", "-ldl"))
    check("tcc", "-run", CALLS_LIBC)


def test_lli():
    run(need_program("clang"), "-g", "-S", "-emit-llvm", "-o", "calls.ll", CALLS_LIBC)
    check("lli", "calls.ll")


def test_pcre2():
    check(guest("agents/patterns.c", "-lpcre2-8"))
    Path("numbers").write_text("".join(f"abbb{number}\n" for number in range(3000)))
    check("grep", "-cP", r"(b+)\d\1?", "numbers")


def test_luajit():
    check("luajit", GUESTS / "checks/churn.lua")


def test_node():
    check("node", GUESTS / "agents/correct.js")


@pytest.mark.parametrize("main", ["Traps", "Churn"])
def test_hotspot(main):
    run(need_program("javac"), "-d", ".", GUESTS / "runtimes/Traps.java",
        GUESTS / "hotspot/Plugins.java", GUESTS / "checks/Churn.java")
    check("java", "-XX:+UseSerialGC", "-XX:ReservedCodeCacheSize=3m", main)
