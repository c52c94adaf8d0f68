# SPDX-License-Identifier: GPL-2.0-or-later
"""First inputs for fuzz_elf.c."""

from pathlib import Path

from harness import run


def seeds():
    for compiler in ["gcc"], ["clang", "--target=i386-linux-gnu"]:
        run(*compiler, "-xc", "-c", "-o", "seed.o", "-", input="int v; int f(void) { return v; }")
        yield Path("seed.o").read_bytes()
