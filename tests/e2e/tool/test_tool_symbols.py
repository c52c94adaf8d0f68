# SPDX-License-Identifier: GPL-2.0-or-later
"""Which function the tool makes of an ELF symbol, and of an address that has none."""

import os
import re
import signal
from pathlib import Path

import pytest

from harness import guest, jitreg, run, valgrind
from tracing import record


def namesakes(*flags, options=()):
    program = guest("symbols/namesakes.c", "-O2", "symbols/left.c", "symbols/right.c", *flags)
    return record(program, options=options)


def calls_by_file(trace, name):
    return [(row["file"] and Path(row["file"]).name, row["calls"])
            for row in sorted(trace.report["functions"], key=lambda row: row["calls"])
            if row["name"] == name]


@pytest.mark.parametrize("mode", ["trace", "ring", "profile"])
def test_static_functions_are_told_apart_by_file(mode):
    trace = namesakes(options=[f"--mode={mode}"])
    assert calls_by_file(trace, "helper") == [("namesakes.c", 1), ("left.c", 3), ("right.c", 5)]
    assert calls_by_file(trace, "in_header") == [("shared.h", 2)]
    report = jitreg("report", "-F", "main", "trace").stdout
    assert sorted(re.findall(r"(\w+)  \[namesakes\]  \S*/(\w+\.c)$", report, re.M)) == [
        ("helper", "left.c"), ("helper", "namesakes.c"), ("helper", "right.c")]


def test_static_functions_need_no_debug_information():
    trace = namesakes("-g0")
    assert calls_by_file(trace, "helper") == [(None, 1), ("left.c", 3), ("right.c", 5)]
    assert {row["line"] for row in trace.report["functions"] if row["name"] == "helper"} == {None}


@pytest.mark.parametrize("has_debug_file", [False, True])
def test_a_symbol_of_size_0_reaches_to_the_next(has_debug_file):
    program = guest("symbols/unsized.c")
    if has_debug_file:
        objcopy = os.environ.get("OBJCOPY", "objcopy")
        run(objcopy, "--only-keep-debug", program, "unsized.debug")
        run(objcopy, "--strip-all", "--add-gnu-debuglink=unsized.debug", program, "unsized")
        program = "./unsized"
    trace = record(program)
    assert trace.shape() == "typed untyped private described"
    own = {"typed": 5, "untyped": 2, "private": 2, "described": 4}
    assert {name: trace.functions[name]["self"] for name in own} == own
    assert [row["self"] for row in trace.report["functions"]
            if row["name"].startswith("unsized+0x")] == [1]


def handlers(*options, tool):
    result = valgrind("--jit-symbols=map", *options, guest("symbols/handlers.c"), tool=tool)
    Path("map").unlink()
    return re.findall(r": trace .*\n.*: (\S+)", result.stderr)


def test_a_map_may_win_over_elf_symbols():
    assert handlers(tool="none") == ["interpret"] * 3
    assert handlers("--jit-over-elf=yes", tool="none") == ["interpret", "op_print", "op_print"]


def test_the_tool_charges_handlers_inside_an_elf_function():
    trace = record(guest("symbols/handlers.c"), options=["--jit-symbols=map", "--jit-over-elf=yes"])
    shape = trace.shape().replace("(VALGRIND_PRINTF_BACKTRACE)", "")
    assert shape == "interpret(trace) interpret" + " interpret(op_add op_print(trace))" * 2


def test_an_unmapped_address_is_not_generated_code():
    trace = record(guest("symbols/unnamed.c"), "wild_call", status=-signal.SIGSEGV)
    assert "[jit]" not in trace.result.stderr
    assert (trace.functions["0x12340"]["object"], trace.functions["0x12340"]["jit"]) == ("", False)


def test_a_map_does_not_make_an_unmapped_address_generated_code():
    Path("map").write_text("12340 10 stale\n")
    log = valgrind("--jit-symbols=map", guest("symbols/unnamed.c"), "wild_call", tool="none",
                   status=-signal.SIGSEGV).stderr
    assert "at 0x12340: stale (in ???)\n" in log


def test_toggle_collect_waits_for_the_start():
    toggled = record("tool/choosing.c", "regions", options=["--toggle-collect=slow"])
    assert toggled.calls("slow") == 3
    waiting = ["--toggle-collect=slow", "--collect-atstart=no"]
    assert record("tool/choosing.c", "regions", options=waiting).calls("slow") == 2
    assert record("tool/choosing.c", "tree", options=waiting).functions == {}
    assert "nothing called JITREG_START()" in jitreg("report", "trace").stderr
