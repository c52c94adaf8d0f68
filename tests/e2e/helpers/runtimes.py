# SPDX-License-Identifier: GPL-2.0-or-later
"""Prepares a small program for each real runtime, and takes its command line from the manual."""

import fcntl
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from harness import GUESTS, MACHINE, ROOT, need_program, run

SOURCES = GUESTS / "runtimes"
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "jitreg", "runtimes")
FROM_CONDA = {"python3": ("python", "python>=3.13"), "ruby": ("ruby", "ruby>=3.3"),
              "dotnet": ("dotnet", "dotnet-runtime>=10"), "julia": ("julia", "julia>=1.10"),
              "luajit-with-symbols": ("luajit", "luajit-openresty")}
FOLDERS = {"dotnet": "lib/dotnet"}
BUN = "@oven/bun-linux-x64-baseline"
COMPILERS = {
    "lli": ["clang", "-g", "-S", "-emit-llvm", "-o", "fib.ll", "fib.c"],
    "mono": ["mcs", "Fib.cs"],
    "dotnet": ["mcs", "-out:Fib.dll", "Fib.cs"],
    "java": ["javac", "Fib.java"],
    "erl": ["erlc", "fib.erl"],
}


def documented_rows():
    """(label, environment, what follows `valgrind`) of each line in docs/runtimes.md."""
    page = (ROOT / "docs" / "runtimes.md").read_text()
    return re.findall(r"^\| ([^|]+) \| `((?:\w+=\S+ )*)valgrind ([^`]+)` \|", page, re.MULTILINE)


def documented_settings(label):
    """The environment variables that the runtime's line sets."""
    return dict(word.split("=") for name, words, _ in documented_rows() if name == label
                for word in words.split())


def documented_commands():
    """By the runtime's label: Valgrind's options, and the guest's command."""
    commands = {}
    for label, _, line in documented_rows():
        words = shlex.split(line)
        count = next(i for i, word in enumerate(words) if not word.startswith("-"))
        commands[label] = words[:count], words[count:]
    return commands


def from_conda(program):
    """The program's path in the user's cache, where it is installed first if need be."""
    name, wanted = FROM_CONDA[program]
    path = CACHE / name / FOLDERS.get(program, "bin") / program.removesuffix("-with-symbols")
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            if not shutil.which("micromamba"):
                pytest.skip(f"{wanted} comes from conda-forge, and micromamba is not installed")
            run("micromamba", "create", "-y", "-p", CACHE / name, "-c", "conda-forge", wanted,
                timeout=900)
    return path


def bun_from_npm():
    """Like from_conda. Bun has a newer JavaScriptCore than Debian."""
    if MACHINE != "x86_64":
        pytest.skip("the tests fetch Bun only for x86-64")
    path = CACHE / "bun" / "node_modules" / BUN / "bin" / "bun"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            run(need_program("npm"), "install", "--ignore-scripts", "--prefix", CACHE / "bun",
                f"{BUN}@1.4", timeout=900)
    return path


def locate(program):
    if program == "bun":
        return bun_from_npm()
    return from_conda(program) if program in FROM_CONDA else need_program(program)


def prepare(command):
    """Puts the programs in the current directory, and gives the command with its full path."""
    program, *arguments = command
    path = locate(program)
    shutil.copytree(SOURCES, ".", dirs_exist_ok=True)
    if program in COMPILERS:
        need_program(COMPILERS[program][0])
        run(*COMPILERS[program])
    return [path, *arguments]
