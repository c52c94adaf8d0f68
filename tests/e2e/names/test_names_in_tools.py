# SPDX-License-Identifier: GPL-2.0-or-later
"""Function b replaces a at one address, with the same bytes. Each tool must tell them apart."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from harness import BIN, guest, not_emulated, run, valgrind
from profiles import read_profile
from scripted_jit import play
from tracing import record

# One allocation under a, then two under b; and both names are gone before anything is written.
A_THEN_B = "register a 0 32 allocate 0 register b 0 32 allocate 0 allocate 0 register c 0 32"
STUB_COSTS = [5, 10, 0]  # instructions, on either architecture


@pytest.mark.parametrize("tool, options", [
    ("massif", ["--massif-out-file=out.ms", "--time-unit=B", "--detailed-freq=1", "--threshold=0"]),
    ("memcheck", ["--xtree-memory=allocs", "--xtree-memory-file=out.ms"])])
def test_massif_trees(tool, options):
    play(A_THEN_B, *options, tool=tool)
    last = Path("out.ms").read_text().split("heap_tree=")[-1 if tool == "massif" else 1]
    assert re.findall(r"(\d+) 0x\w+: (\w+) \(in \[jit\]\)", last) == [("48", "b"), ("24", "a")]


def test_dhat():
    play(A_THEN_B, "--dhat-out-file=out", tool="dhat")
    profile = json.loads(Path("out").read_text())
    sizes = {name: point["tb"] for point in profile["pps"] for frame in point["fs"]
             for name in re.findall(r"(\w+) \(in \[jit\]\)", profile["ftbl"][frame])}
    assert sizes == {"a": 24, "b": 48}


def test_cachegrind():
    play(A_THEN_B, "--cachegrind-out-file=out", tool="cachegrind")
    costs, _ = read_profile()
    assert [costs[None, name] for name in "abc"] == STUB_COSTS


def test_callgrind():
    play(A_THEN_B, "--callgrind-out-file=out", "--compress-strings=no", tool="callgrind")
    costs, calls = read_profile()
    assert [costs["[jit]", name] for name in "abc"] == STUB_COSTS
    assert (calls["perform", "[jit]", "a"], calls["perform", "[jit]", "b"]) == (1, 2)
    assert {caller: count for (caller, _, callee), count in calls.items()
            if callee == "allocate"} == {"a": 1, "b": 2}


def test_the_tracer():
    trace = record(guest("names.c", "-ldl"), *A_THEN_B.split())
    assert [trace.calls(name) for name in "abc"] == [1, 2, 0]


@pytest.mark.parametrize("tool", ["helgrind", "drd"])
def test_the_earlier_side_of_a_race(tool):
    earlier = {"helgrind": "This conflicts with a previous", "drd": "Other segment start"}[tool]
    report = valgrind("-q", guest("race_reuse.c"), tool=tool).stderr
    sides = report.split(earlier)[:2]
    assert [re.search(r"(\w+) \(in \[jit\]\)", side)[1] for side in sides] == ["b", "a"]


def test_helgrinds_access_history():
    report = valgrind("-q", guest("race_reuse.c"), "history", tool="helgrind").stderr
    writes = re.findall(r"^write of size 4 .*?(\w+) \(in \[jit\]\)", report, re.M | re.S)
    assert writes == ["a", "b"]


def monitor(command, offset=0):
    result = play(["register", "a", 0, 96, "register", "b", 32, 64, "monitor", command, offset])
    return re.sub(r"0x\w+(\w\w)\b", r"\1", result.stderr).splitlines()


def test_the_monitor_lists_pieces():
    assert monitor("v.info jit") == ["00-20 requests a", "20-40 requests b", "40-60 requests a+64",
                                     "live entries: 2"]


@pytest.mark.parametrize("command, offset, answer", [
    ("v.info  jit %p", 33, "20-40 requests b+1"), ("v.info jit %p", 96, "no entry covers 60"),
    ("v.info jit 12z", 0, "v.info jit: '12z' is not a hexadecimal address")])
def test_the_monitor_looks_up_an_address(command, offset, answer):
    assert monitor(command, offset) == [answer]


@not_emulated(reason="vgdb needs ptrace to reach a blocked program")
def test_the_monitor_through_vgdb(tmp_path):
    prefix = f"--vgdb-prefix={tmp_path}/vgdb"
    command = [BIN / "valgrind", "-q", "--tool=none", prefix, guest("names.c", "-ldl"),
               *"register a 0 96 register b 32 64 await".split()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as waiting:
        code = int(waiting.stdout.readline().removeprefix(b"11"), 16)
        listing, answer = (run(BIN / "vgdb", prefix, f"--pid={waiting.pid}", "v.info", "jit",
                               *address).stdout for address in ([], [hex(code + 33)]))
    b = f"{code + 32:#x}-{code + 64:#x} requests b"
    assert listing.splitlines()[1::2] == [b, "live entries: 2"]
    assert answer == f"{b}+1\n"


def test_stats():
    stats = play("register a 0 96 register b 32 64 allocate 32 unregister 32", "--stats=yes").stderr
    assert re.search(r"jit: 1 live entries in 2 pieces, [1-9][\d,]+ bytes", stats)
    assert "1 past names" in stats and "2 entries added from requests" in stats
