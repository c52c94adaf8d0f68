# SPDX-License-Identifier: GPL-2.0-or-later
"""The build directory works in place, installs and uninstalls."""

import tarfile
from pathlib import Path

import pytest

from harness import BIN, BUILD, GUESTS, ROOT, need_program, run, valgrind

STOCK_TOOLS = ["memcheck", "cachegrind", "callgrind", "helgrind", "drd", "massif", "dhat", "lackey",
               "none", "exp-bbv"]


def make(*arguments):
    return run("make", "-s", "-C", BUILD, *arguments, timeout=600)


@pytest.mark.parametrize("tool", STOCK_TOOLS)
def test_stock_tools_run_in_place(tool):
    assert valgrind("/bin/echo", "hello", tool=tool).stdout == "hello\n"


def test_children_are_traced_in_place():
    result = valgrind("--trace-children=yes", "/bin/sh", "-c", "exec /bin/echo hi", tool="none")
    assert result.stdout == "hi\n" and "Command: /bin/echo hi" in result.stderr


def test_the_guest_gets_its_environment_and_arguments():
    Path("link").symlink_to(BIN / "valgrind")
    result = run("env", "-i", "odd-name=a b", "./link", "-q", "--tool=none", "/usr/bin/env", "B= ")
    kept = [line for line in result.stdout.splitlines()
            if not line.startswith(("LD_PRELOAD=", "VALGRIND_LIB="))]
    assert kept == ["odd-name=a b", "B= "]


def test_install_and_uninstall():
    stage = Path("stage").resolve()
    make("install", f"DESTDIR={stage}")
    installed = {"/".join(path.parts[-2:]): path for path in stage.rglob("*") if path.is_file()}
    assert installed.keys() >= {"bin/valgrind", "bin/jitreg", "bin/vgdb", "bin/callgrind_annotate",
                                "valgrind/hotspot.supp",
                                "lib/libjitreg-client.a", "lib/libjitreg-client.so",
                                "include/jitreg-client.h", "pkgconfig/jitreg-client.pc",
                                "valgrind/valgrind.h", "valgrind/jitreg.h", "man1/valgrind.1",
                                "pkgconfig/jitreg.pc", "man1/jitreg.1", "completions/jitreg.bash",
                                "site-functions/_jitreg"}
    assert {f"jitreg/{path.name}" for path in BUILD.glob("libexec/jitreg/[!.]*")} <= set(installed)
    assert not any(path.is_symlink() for path in installed.values())
    prefix = installed["bin/valgrind"].parents[1]
    assert all(path.is_relative_to(prefix) for path in installed.values())

    flags = run(need_program("pkg-config"), "--cflags", "--keep-system-cflags", "jitreg", env={
        "PKG_CONFIG_LIBDIR": installed["pkgconfig/jitreg.pc"].parent,
        "PKG_CONFIG_SYSROOT_DIR": stage}).stdout.split()
    headers = run("gcc", "-MM", *flags, GUESTS / "all_macros.c").stdout.split()
    assert {str(installed[f"valgrind/{name}.h"]) for name in ("jitreg", "valgrind")} <= set(headers)

    run(installed["bin/jitreg"], "record", "env", "/bin/true",
        env={"VALGRIND_LIB": installed["valgrind/default.supp"].parent})
    assert "/bin/true" in run(installed["bin/jitreg"], "info").stdout

    make("uninstall", f"DESTDIR={stage}")
    assert [path for path in stage.rglob("*") if not path.is_dir()] == []


def test_the_release_holds_every_source_and_nothing_built():
    make("dist")
    with tarfile.open(max(BUILD.glob("jitreg-*.tar.gz"), key=lambda p: p.stat().st_mtime)) as tar:
        tar.extractall()
    [source] = Path().resolve().iterdir()
    assert not [*source.rglob("*.o"), *source.rglob("*.pyc"), *source.rglob("m_main.c")]
    for directory in "include", "jitreg", "patches", "docs", "tests":
        for path in (ROOT / directory).rglob("*"):
            if path.suffix in (".c", ".h", ".patch", ".py", ".md") and not path.is_symlink():
                assert (source / path.relative_to(ROOT)).read_bytes() == path.read_bytes()
    run("./configure", cwd=source)
    run("make", "libpure.a", "CFLAGS=-O0", cwd=source)
