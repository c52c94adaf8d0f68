# SPDX-License-Identifier: GPL-2.0-or-later
"""The tool on generated code and on an unmodified program, with Callgrind as the witness."""

import collections
import re
from pathlib import Path

import pytest

from harness import guest, jitreg, need_program, valgrind
from scripted_jit import play
from tracing import SQL, Trace, record


def test_libtcc_code_is_named_and_counted():
    trace = record(guest("tcc_fib.c", "-ltcc", "-ldl"))
    assert trace.result.stdout == "55\n"
    for name, calls in (("fib", 177), ("add", 88)):
        row = trace.functions[name]
        assert (row["calls"], row["object"], row["jit"]) == (calls, "[jit]", True)
    assert "requests 2" in jitreg("info", "trace").stdout


@pytest.mark.parametrize("change, second", [
    ("register b 0 32", "b"), ("munmap map register b 0 32", "b"), ("unregister 0", "0x"),
    ("map-fixed", "0x"), ("register b 64 96 move 64 0", "b")])
def test_code_at_one_address_is_charged_to_the_name_of_its_time(change, second):
    play(f"register a 0 32 allocate 0 allocate 0 {change} allocate 0", "--jitreg-out-file=trace",
         tool="jitreg")
    rows = [row for row in Trace("trace").report["functions"] if row["jit"]]
    assert {row["name"][:2]: row["calls"] for row in rows} == {"a": 2, second: 1}


def callgrind_calls(path):
    calls = collections.Counter()
    for name, count in re.findall(r"^cfn=(.*)\ncalls=(\d+)", Path(path).read_text(), re.M):
        calls[name] += int(count)
    return calls


def test_sqlite_counts_equal_callgrinds():
    command = (need_program("sqlite3"), ":memory:", SQL)
    witness = valgrind("--callgrind-out-file=witness", "--compress-strings=no", "--separate-recs=1",
                       *command, tool="callgrind")
    trace = record(*command)
    assert trace.result.stdout == witness.stdout
    ours = {name: row["calls"] for name, row in trace.functions.items()
            if re.fullmatch(r"sqlite3\w+", name)}
    theirs = {name: count for name, count in callgrind_calls("witness").items()
              if re.fullmatch(r"sqlite3\w+", name)}
    assert len(ours) > 200
    assert ours == theirs


def test_instruction_clock_repeats():
    program = guest("tool/calls.c", "-O2")
    reports = []
    for _ in range(2):
        record(program, "recursion", 15)
        reports.append(jitreg("report", "--format=csv", "trace").stdout)
    assert reports[0] == reports[1] and "fib" in reports[0]
