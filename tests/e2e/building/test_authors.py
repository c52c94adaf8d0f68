# SPDX-License-Identifier: GPL-2.0-or-later
"""The author of a JIT gets our requests by CMake, by pkg-config, or by copying one file."""

import os
import shutil
from pathlib import Path

import pytest

import authors
from authors import CC, NAMED_FRAME, VERSION
from harness import BUILD, GUESTS, MACHINE, ROOT, jitreg, need_program, not_emulated, run, valgrind

CXX = os.environ.get("CXX", "g++").split()
STRICT = "-Wall", "-Wextra", "-Wshadow", "-pedantic", "-Werror"


@not_emulated(reason="that build cannot be installed from here")
def test_cmake_and_pkg_config_find_an_installation():
    stage = Path("stage").resolve()
    run("make", "-s", "-C", BUILD, "install", f"DESTDIR={stage}", timeout=600)
    [library] = stage.rglob("libjitreg-client.so")
    prefix = next(stage.rglob("bin/valgrind")).parents[1]
    programs = *authors.with_cmake(prefix), *authors.with_pkg_config(prefix, library.parent, stage)
    for program in programs:
        assert NAMED_FRAME in valgrind("-q", program).stderr, program
    shutil.rmtree(stage)  # It is large, and pytest keeps a test's directory.


@pytest.mark.portable
@pytest.mark.parametrize("wanted, is_found", [
    ("0.1", True), (f"{VERSION} EXACT", True), (f"0.1...{VERSION}", True),
    ("99", False), ("0.0.1 EXACT", False), (f"0.0.1...<{VERSION}", False)])
def test_cmake_compares_versions(wanted, is_found):
    Path("CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.19)
        project(tiny NONE)
        find_package(jitreg {wanted} PATHS {BUILD} NO_DEFAULT_PATH QUIET)
        message("${{jitreg_FOUND}} ${{jitreg_CONSIDERED_VERSIONS}}")""")
    assert run(need_program("cmake"), ".").stderr == f"{is_found:d} {VERSION}\n"


def compile_alone(compiler, source, *flags):
    """Builds ./program with a copy of jitreg.h, and all the system's headers but Valgrind's."""
    headers = Path("system/usr/include")
    headers.mkdir(parents=True)
    for entry in Path("/usr/include").iterdir():
        if entry.name != "valgrind":
            (headers / entry.name).symlink_to(entry)
    Path("valgrind").mkdir()
    shutil.copy(ROOT / "include/valgrind/jitreg.h", "valgrind")
    run(*compiler, "--sysroot=system", "-I.", "-MD", *flags, "-c", source, "-o", "program.o")
    used = Path("program.d").read_text()
    assert "valgrind/jitreg.h" in used and "valgrind.h" not in used
    run(*compiler, "program.o", "-o", "program")


@pytest.mark.parametrize("compiler, flags", [
    (CC, ["-std=c89"]), (CXX, ["-xc++", "-std=c++98", "-O2"]),
    (["clang", f"--target={MACHINE}-linux-gnu"], ["-O2"])], ids=["c89", "c++", "clang"])
def test_the_header_alone_compiles_cleanly(compiler, flags):
    need_program(compiler[0])
    compile_alone(compiler, GUESTS / "all_macros.c", *STRICT, *flags)
    assert run("./program").stdout == "0\n"
    assert valgrind("./program", tool="none").stdout == "2\n"


def test_the_header_alone_passes_every_argument():
    authors.write_sources()
    Path("jit.c").write_text(Path("macros.c").read_text().replace(
        "    int *single", 'VALGRIND_JIT_REGISTER_INLINE(code, code + size, "part", "a.src", 3);\n'
                           'JITREG_MARK("the mark");\nint *single'))
    compile_alone(CC, "jit.c", "-w")
    shown = valgrind("-q", "./program").stderr
    assert "part (pairs.src:7)" in shown and "second (a.src:3)" in shown
    valgrind("./program", tool="jitreg")
    assert "\tthe mark\n" in jitreg("dump").stdout


def test_the_header_alone_can_be_switched_off():
    compile_alone(CC, GUESTS / "all_macros.c", *STRICT, "-DNVALGRIND")
    assert valgrind("./program", tool="none").stdout == "0\n"
