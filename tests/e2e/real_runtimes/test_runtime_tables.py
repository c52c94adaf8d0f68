# SPDX-License-Identifier: GPL-2.0-or-later
"""Stacks through real runtimes, by their own lines and unwind data and without tracked calls."""

import re
import shutil
from pathlib import Path

import pytest

from harness import GUESTS, guest, need_program, not_emulated, run, valgrind
from payload import function_names, stacks
from runtimes import from_conda

pytestmark = not_emulated(reason="the runtimes are the host's")
START_UP = "__libc_start_call_main"


@pytest.fixture(autouse=True)
def programs():
    shutil.copytree(GUESTS / "tabled", ".", dirs_exist_ok=True)
    shutil.copy(guest("tabled/probe.c", "-shared", "-fPIC"), "probe.so")


def first_stack(*command, tool="none", may_warn="$^"):
    """Down to the C library's start-up code, which it must reach."""
    result = valgrind("-q", "--num-callers=100", "--show-below-main=yes", "--jit-unwind=info",
                      *command, tool=tool, timeout=600, env={"JITDUMPDIR": Path.cwd()})
    pid = re.search(r"==(\d+)==", result.stderr)[1]
    Path(f"/tmp/jit-{pid}.dump").unlink(missing_ok=True)
    assert all(re.search(may_warn, text) for text in re.findall("Warning.*", result.stderr))
    stack = stacks(result)[0]
    return stack[:function_names(stack).index(START_UP) + 1]


def gdb_stack(function, *command):
    """(function, FILE:LINE or None) of each frame at the function's first call."""
    settings = ["debuginfod enabled off", "breakpoint pending on", "backtrace past-main on",
                "print frame-arguments none", "filename-display basename", "width 0"]
    shown = run(need_program("gdb"), "-nx", "-batch", *(f"-iex=set {text}" for text in settings),
                f"-ex=break {function}", "-ex=run", "-ex=bt", "--args", *command, timeout=600,
                env={"JITDUMPDIR": Path.cwd()}).stdout
    frames = re.findall(r"^#\d+ +(?:0x\w+ in )?([^ (]+).*?(?: at (\S+))?$", shown, re.MULTILINE)
    return frames[:[name for name, _ in frames].index(START_UP) + 1]


@pytest.mark.parametrize("sources, kind", [
    ("all", "orc"),
    pytest.param("all", "mcjit", marks=pytest.mark.full),
    pytest.param("jitdump", "mcjit", marks=pytest.mark.full),  # unwinds by __register_frame
])
def test_lli(sources, kind):
    run(need_program("clang-14"), "-g", "-O1", "-S", "-emit-llvm", "chain.c", "-o", "chain.ll")
    command = [need_program("lli-14"), "-O1", f"--jit-kind={kind}", "--dlopen=./probe.so",
               "chain.ll"]
    stack = first_stack("--undef-value-errors=no", f"--jit-sources={sources}", *command,
                        tool="memcheck")
    assert stack[1:5] == ["inner (chain.c:10)", "outer (chain.c:19)", "outer (chain.c:17)",
                          "main (chain.c:26)"]
    theirs = gdb_stack("overrun", *command)
    assert stack[1:5] == [f"{name} ({place})" for name, place in theirs[1:5]]
    assert [re.match(r"[^ (]+", frame)[0] for frame in stack] == [name for name, _ in theirs]


@pytest.mark.full
def test_php_function_jit():
    settings = ["enable_cli=1", "file_update_protection=0", "jit=function", "jit_buffer_size=16M",
                "jit_debug=0x100"]
    command = [need_program("php"), *(f"-dopcache.{text}" for text in settings), "chain.php",
               "./probe.so"]
    stack = first_stack(*command)[1:]
    assert "JIT$inner (chain.php:2)" in stack
    assert function_names(stack) == [
        name.replace("??", "???") for name, _ in gdb_stack("probe", *command)]


@pytest.mark.full
def test_node():
    stack = first_stack(need_program("node"), "--perf-prof",
                        "--perf-prof-unwinding-info", "--allow-natives-syntax",
                        "--no-turbo-inlining", "chain.js", "./probe.so",
                        may_warn="line record dropped")
    assert re.findall(r"\*(\w+) .*\((hot.js:\d+)\)", "\n".join(stack)) == [
        ("inner", "hot.js:3"), ("outer", "hot.js:7")]


@pytest.mark.full
def test_cpython():
    stack = first_stack(from_conda("python3"), "-S", "-X", "perf_jit", "chain.py", "./probe.so")
    assert re.findall(r"py::([\w<>]+)", "\n".join(stack)) == ["inner", "outer", "<module>"]


def test_luajit_frames_without_rules_are_passed_over_quietly():
    result = valgrind("-q", need_program("luajit"), "-e",
                      "local s = 0 for i = 1, 1000 do s = s + i end print(s)", tool="none")
    assert result.stdout == "500500\n" and "dropped" not in result.stderr
