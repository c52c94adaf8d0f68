# SPDX-License-Identifier: GPL-2.0-or-later
"""A map that is written only at exit still names everything."""

import json
import re
from pathlib import Path

import pytest

from harness import jitreg
from profiles import CALLGRIND_OPTIONS, read_profile, read_trace
from publishing import CODE, MAP, line, names, publish

STUB_COST = 5  # instructions, on either architecture
AT_EXIT = "create", MAP, "write", line("a") + line("b", 64)[:-1]

# The first code at offset 0 is gone before any name comes, and must not pass for `a`.
WORK = "leak", 0, "remap", "leak", 0, "leak", 0, "leak", 64, *AT_EXIT
LEAKS = "leak", 0, "leak", 0, "leak", 64
BUFFER = "register", "buffer", 0x10000

# Mono unmaps its code before it flushes its map.
WAYS = pytest.mark.parametrize("work", [
    WORK, ("leak", 0, "unmap", "map", *LEAKS, "unmap", *AT_EXIT),
    ("leak", 0, "remap", *BUFFER, *LEAKS, *AT_EXIT),
    ("leak", 0, "remap", *BUFFER, *LEAKS, "unmap", *AT_EXIT),
], ids=["mapped", "unmapped", "in_buffer", "in_unmapped_buffer"])


@WAYS
def test_callgrind(work):
    publish(*work, tool="callgrind", options=CALLGRIND_OPTIONS)
    costs, calls = read_profile()
    assert costs["[jit]", "a"] == 2 * STUB_COST and costs["[jit]", "b"] == STUB_COST
    assert costs["???", f"0x{CODE:016x}"] == STUB_COST
    assert calls["perform", "[jit]", "a"] == 2
    assert {key[0]: count for key, count in calls.items() if key[2] == "leak"} == \
        {"a": 2, "b": 1, f"0x{CODE:016x}": 1}


def test_callgrind_joins_what_ran_before_and_after_the_name():
    publish("leak", 0, *AT_EXIT, "leak", 0, tool="callgrind",
            options=[*CALLGRIND_OPTIONS, "--separate-callers=1"])
    costs, _ = read_profile()
    assert costs["[jit]", "a'perform"] == 2 * STUB_COST
    assert {name for _, name in costs if name.startswith("leak")} == {"leak'a"}


@WAYS
def test_cachegrind(work):
    publish(*work, tool="cachegrind", options=["--cachegrind-out-file=out"])
    costs = dict(re.findall(r"^fn=([ab])\n0 (\d+)", Path("out").read_text(), re.MULTILINE))
    assert costs == {"a": str(2 * STUB_COST), "b": str(STUB_COST)}


@WAYS
def test_trace(work):
    publish(*work, tool="jitreg", options=["--clock=instr", "--jitreg-out-file=out"])
    assert read_trace("out")[0] == {("[jit]", "a"): 2 * STUB_COST, ("[jit]", "b"): STUB_COST,
                                    ("[jit]", f"0x{CODE:x}"): STUB_COST}


def test_the_symbols_of_a_trace():
    publish(*WORK, tool="jitreg", options=["--jitreg-out-file=out"])
    listed = f"{CODE:x}\t{CODE + 32:x}\ta\n{CODE + 64:x}\t{CODE + 96:x}\tb\n"
    assert jitreg("symbols", "out").stdout == listed
    assert jitreg("symbols", "-", input=Path("out").read_bytes(), text=False).stdout == \
        listed.encode()


@WAYS
def test_massif(work):
    publish(*work, tool="massif", options=["--massif-out-file=out", "--time-unit=B",
                                           "--detailed-freq=1", "--threshold=0"])
    last = Path("out").read_text().split("heap_tree=")[-1]
    assert re.findall(r"(\d+) 0x\w+: (\w+) \(in \[jit\]\)", last) == [("48", "a"), ("24", "b")]


@WAYS
def test_dhat(work):
    publish(*work, tool="dhat", options=["--dhat-out-file=out"])
    profile = json.loads(Path("out").read_text())
    assert {name: point["tb"] for point in profile["pps"] for frame in point["fs"]
            for name in re.findall(r"(\w+) \(in \[jit\]\)", profile["ftbl"][frame])} == \
        {"a": 48, "b": 24}


@WAYS
def test_leak_report(work):
    report = publish(*work, tool="memcheck", options=["-q", "--leak-check=full"]).stderr
    leaks = re.findall(r"(\d+) bytes in .*\n.*malloc.*\n.*leak.*\n.*: (\S+)", report)
    assert sorted(leaks) == [("24", "???"), ("24", "b"), ("48", "a")]
    assert "named afterwards" not in report


def test_errors_already_printed_get_their_names_at_exit():
    report = publish("overrun", 64, "remap", "overrun", 0, "overrun", 128, *AT_EXIT,
                     tool="memcheck", options=["-q"]).stderr
    errors, _, afterwards = report.partition("were named afterwards:\n")
    (address, name), = re.findall(r"(0x\w+): (.*)", afterwards)
    assert name == "a (in [jit])" and f"by {address}: ???" in errors


def afterwards(*script):
    report = publish(*script, tool="none", options=["-q"]).stderr
    return re.findall(r"(?:0x\w+:|Of the) (.*)", report.partition("named afterwards")[2])


def test_printed_frames_get_names_that_come_after_an_unmapping():
    assert afterwards("trace", 0, "unmap", *AT_EXIT) == ["a (in [jit])"]
    assert "without a name" not in publish("trace", 0, "unmap", *AT_EXIT).stderr


def test_printed_frames_get_a_finer_name_than_their_buffers():
    assert afterwards(*BUFFER, "trace", 0, "trace", 128, *AT_EXIT) == ["a (in [jit])"]
    assert afterwards(*BUFFER, "trace", 0, "unmap", *AT_EXIT) == ["a (in [jit])"]


def test_a_name_over_part_of_a_function_is_for_new_code():
    assert afterwards("register", "function", 100, "trace", 0, *AT_EXIT) == []
    assert afterwards("create", MAP, "write", line("big", 0, 0x10000), "trace", 0,
                      "write", line("a")) == []


def test_a_name_for_unmapped_code_reaches_no_other_code():
    assert names("trace", 0, "unmap", *AT_EXIT, "map", "trace", 0) == ["???", "???"]
    assert afterwards("trace", 0, "unmap", "map", *AT_EXIT) == []
    assert afterwards("trace", 0, "unmap", "map", "leak", 0, "unmap", *AT_EXIT) == []
    assert afterwards("trace", 0, "unmap", "map", "trace", 0, "unmap", "create", MAP,
                      "write", line("first") + line("second")) == [
        "second (in [jit])", "2 frames that show it as ???, this is no. 2."]


def test_a_late_name_says_which_frames_at_a_reused_address_it_is_for():
    go = "trace", 0
    assert afterwards(*go, *go, *AT_EXIT) == ["a (in [jit])"]
    assert afterwards(*go, "remap", *go, *go, *AT_EXIT) == [
        "a (in [jit])", "3 frames that show it as ???, this is nos. 2 to 3."]
    assert afterwards(*go, "create", MAP, "write", line("a"), "remap", *go, "write", line("b")) == [
        "a (in [jit])", "2 frames that show it as ???, this is no. 1.",
        "b (in [jit])", "2 frames that show it as ???, this is no. 2."]
