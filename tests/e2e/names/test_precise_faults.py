# SPDX-License-Identifier: GPL-2.0-or-later
"""Generated code traps, resumes and rewrites itself as it does natively, under every tool."""

import difflib
import os

import pytest
from harness import EMULATED, GUESTS, MACHINE, guest, run, valgrind
from runtimes import prepare
from tracing import amd64_only

TOOLS = "none", "memcheck", "callgrind", "jitreg"
SEEDS = int(os.environ.get("JITREG_FAULT_SEEDS", 300))


def random_programs():
    parts = sorted(f"faults/{path.name}" for path in GUESTS.glob(f"faults/{MACHINE}*.c"))
    return guest("faults/main.c", *parts, "-O1")


def natively(*arguments):
    return run(random_programs(), *arguments, env={"FAULTS_QEMU": "alone" * EMULATED})


def under(tool, *command):
    return valgrind("--jit=yes", "--log-file=log", *command, tool=tool, timeout=120 + SEEDS / 10,
                    env={"FAULTS_QEMU": "valgrind" * EMULATED})


def first_difference(tool, seed):
    native, ours = (result.stdout.splitlines() for result in (
        natively(seed, 1, "v"), under(tool, random_programs(), seed, 1, "v")))
    lines = list(difflib.unified_diff(native, ours, "native", tool, lineterm=""))
    return "\n".join([f"seed {seed}, whose code is {native[0]}", *lines[:20]])


@pytest.mark.parametrize("tool", TOOLS)
def test_random_programs(tool):
    native = natively(0, SEEDS).stdout.splitlines()
    assert len(native) == SEEDS and sum(int(line.split()[1]) for line in native) > SEEDS
    ours = under(tool, random_programs(), 0, SEEDS).stdout.splitlines()
    wrong = [line.split()[0] for line, other in zip(native, ours) if line != other]
    assert not wrong, f"{len(wrong)} differ; " + first_difference(tool, wrong[0])
    assert len(ours) == SEEDS


@amd64_only
@pytest.mark.parametrize("case, trap", [("ud2", "signal 4, code 2, at 4094"),
                                        ("cut-off", "signal 11, code 2, at 4094"),
                                        ("into-data", "signal 11, code 2, at 4096"),
                                        ("into-nothing", "signal 11, code 2, at 4096")])
def test_a_handled_trap_is_silent_and_the_handlers_edits_hold(case, trap):
    program = guest("faults/edges.c")
    expected = f"{trap}\nresult 42, blocked 1\n"
    assert run(program, case).stdout == expected
    result = valgrind("-q", "--jit=yes", program, case)
    assert result.stdout == expected
    if case == "ud2":
        assert result.stderr == ""


@amd64_only
def test_code_may_end_at_the_last_byte_before_a_guard_page():
    assert valgrind(guest("faults/edges.c"), "last-byte").stdout == "result 7, blocked 0\n"


@pytest.mark.full
@pytest.mark.parametrize("tool", ["none", "jitreg"])
@pytest.mark.parametrize("compiler", ["-XX:TieredStopAtLevel=1", "-XX:-TieredCompilation"])
def test_hotspot_catches_divisions_by_zero_and_unused_reads_of_null(tool, compiler):
    command = prepare(["java", "-Xbatch", compiler, "Traps"])
    run("javac", "Traps.java")
    native = run(*command).stdout
    assert int(native) // 10**9 == 60000 // 7001
    assert valgrind("--jit=yes", *command, tool=tool, timeout=1200).stdout == native


@pytest.mark.full
def test_random_programs_while_their_instructions_are_counted() -> None:
    ours = under("jitreg", "--mode=code", "--sanity-level=2", random_programs(), 0, SEEDS)
    assert ours.stdout == natively(0, SEEDS).stdout


def test_a_call_that_a_signal_restarts_keeps_its_arguments():
    run(guest("faults/restarted_calls.c"))
    valgrind(guest("faults/restarted_calls.c"), tool="none")
