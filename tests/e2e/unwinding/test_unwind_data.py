# SPDX-License-Identifier: GPL-2.0-or-later
"""VALGRIND_JIT_REGISTER_UNWIND and __register_frame, for code without a frame pointer."""

import re
import resource
from pathlib import Path

import pytest

from payload import (BASE, ELSEWHERE, HOST, Payload, function_names, is_whole, play, stacks,
                     traces)


@pytest.fixture
def code():
    return Payload()


def wholeness(result):
    """For each `trace` of the script, which makes two stacks."""
    return [is_whole(stack) for stack in traces(result)[::2]]


def test_only_unwind_data_gets_through(code):
    go = ["trace", code.outer]
    result = play(*code.load(), *code.names(), *go, *code.unwind(), *go)
    assert wholeness(result) == [False, True]


def test_it_needs_no_name(code):
    result = play(*code.load(), *code.unwind(), "trace", code.outer, *code.names(), "trace",
                  code.outer)
    unnamed, _, named, _ = map(function_names, traces(result))
    assert unnamed == ["???", "???", *HOST] and named == ["inner", "outer", *HOST]


@pytest.mark.parametrize("frame", ["-fomit-frame-pointer", "-fno-omit-frame-pointer"])
def test_every_instruction(frame):
    code = Payload(frame)
    callers = {"inner": ["inner", "outer"], "outer": ["outer"]}
    traps = [(name, address) for name in callers for address in code.instructions(name)]
    result = play(*code.load(), *code.names(), *code.unwind(),
                  *(word for _, address in traps for word in ("trap", code.outer, address)),
                  tool="none", options=["--sigill-diagnostics=no"],
                  preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CORE, (0, 0)))
    assert len(traps) > 15
    # A trap just after one of the two calls also shows the return that led there.
    leads = re.findall(r"(.*)\n.*   at 0x", result.stderr)
    shown = {True: [], False: []}
    for lead, stack in zip(leads, stacks(result), strict=True):
        shown["returned to that address" in lead].append(function_names(stack))
    assert shown[False] == [[*callers[name], "call", "trap", *HOST[1:]] for name, _ in traps]
    assert shown[True] == [["inner", "outer", "call", "trap", *HOST[1:]]] * 2


def test_a_frame_described_by_expressions():
    code = Payload("-DREALIGNED")
    result = play(*code.described(), "trace", code.ranges["realigned"][0])
    assert function_names(traces(result)[0]) == ["inner", "outer", "realigned", *HOST]


def test_it_moves_with_its_entry(code):
    result = play(*code.described(), *code.move(), "trace", code.outer + ELSEWHERE, "trace",
                  code.outer)
    assert wholeness(result) == [True, False]


@pytest.mark.parametrize("how", ["replaced", "unregistered", "unmapped"])
def test_it_goes_with_its_code(code, how):
    ending = {"replaced": code.names("new_"), "unregistered": ["unname", code.outer],
              "unmapped": ["remap", *code.load()]}[how]
    go = ["trace", code.outer]
    assert wholeness(play(*code.described(), *go, *ending, *go)) == [True, False]


def test_one_fde_at_a_time(code):
    _, *fdes = code.records()
    result = play(*code.load(), *(word for fde in fdes for word in ("unwind", *fde)), "trace",
                  code.outer)
    assert result.stdout == "11" and wholeness(result) == [True]


@pytest.mark.portable
@pytest.mark.parametrize("offset, patch, cause", [
    (0, b"\xff\xff", "a record is cut off"),
    (4, b"\x08", "an FDE does not point to a CIE"),
    (17, b"\x3f", "a call frame instruction is unknown"),
    (17, b"\x0b", "a state is restored that was never remembered"),
])
def test_a_fault_in_the_last_record_refuses_them_all(code, offset, patch, cause):
    at = list(code.records())[-1][0] + offset
    Path("patch").write_bytes(patch)
    result = play(*code.load(), "load", at, "patch", *code.names(), *code.unwind(), "trace",
                  code.outer)
    assert result.stdout == "110"
    assert re.findall(r"Warning: .* refused: (.*)", result.stderr) == [cause]
    assert traces(result)[0][0] == "inner (in [jit])" and wholeness(result) == [False]


@pytest.mark.parametrize("address, size, cause", [
    (0, 64, "the data is unreadable"),
    (2**64 - 8, 64, "the data is unreadable"),
    (BASE, 0, "the size is 0"),
    (BASE, 2**40, "the size is past the limit of 256 MiB"),
])
def test_refusals(address, size, cause):
    result = play("unwind", address, size)
    assert result.stdout == "0" and f"refused: {cause}\n" in result.stderr
