# SPDX-License-Identifier: GPL-2.0-or-later
"""Builds the manual's smallest JIT in the current directory, as its author would.

It comes in two forms: macros.c needs only the header, and functions.c calls libjitreg-client.
"""

import os
import re
import shlex
from pathlib import Path

from harness import ROOT, need_program, run

CC = shlex.split(os.environ.get("CC", "gcc"))
VERSION = re.search(r"AC_INIT\(\[jitreg\], \[(.*?)\]", (ROOT / "configure.ac").read_text())[1]

# What Memcheck says of each form.
NAMED_FRAME = "second (pairs.src:7)"

PROJECT = """
cmake_minimum_required(VERSION 3.13)
project(tiny C)
find_package(jitreg {version} REQUIRED)
find_package(jitreg REQUIRED)
add_executable(header macros.c)
add_executable(static functions.c)
add_executable(shared functions.c)
target_link_libraries(header jitreg::jitreg)
target_link_libraries(static jitreg::client)
target_link_libraries(shared jitreg::client-shared)
"""


def write_sources():
    source = (ROOT / "docs/examples/tiny.c").read_text()
    Path("macros.c").write_text(source)
    Path("functions.c").write_text(
        re.sub(r"VALGRIND_JIT(\w+)", lambda macro: f"jitreg{macro[1].lower()}", source)
        .replace("valgrind/jitreg.h", "jitreg-client.h"))
    Path("CMakeLists.txt").write_text(PROJECT.format(version=VERSION))


def with_cmake(prefix):
    """Gives a program for each target."""
    write_sources()
    run(need_program("cmake"), "-B", "cmake", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "cmake")
    assert f"jitreg_DIR:PATH={prefix}/" in Path("cmake/CMakeCache.txt").read_text()
    return [Path("cmake", name).resolve() for name in ("header", "static", "shared")]


def with_pkg_config(prefix, libdir, stage=""):
    """Gives a program for each module. `stage` is the DESTDIR that `prefix` lies in."""
    write_sources()
    env = {"PKG_CONFIG_LIBDIR": prefix / "share/pkgconfig", "PKG_CONFIG_SYSROOT_DIR": stage}
    for module, form in ("jitreg", "macros"), ("jitreg-client", "functions"):
        flags = run(need_program("pkg-config"), "--cflags", "--libs", f"{module} = {VERSION}",
                    env=env).stdout
        run(*CC, f"{form}.c", *shlex.split(flags), f"-Wl,-rpath,{libdir}", "-o", form)
    return [Path(form).resolve() for form in ("macros", "functions")]
