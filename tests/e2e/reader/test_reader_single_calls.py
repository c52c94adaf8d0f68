# SPDX-License-Identifier: GPL-2.0-or-later
"""`jitreg diff --first` and `jitreg calls`, which both look at single calls."""

import os
import re
from pathlib import Path

import pytest

import handmade
from harness import BIN, guest, jitreg, run, valgrind

VALUES = [f"--values={text}" for text in ("fib:i32->i64", "last:i32->i32", "halve:f32->f32",
                                          "echo:str->str", "integers:i32,i64,u32,u64,ptr")]
OWN = [f"--function={name}" for name in ("fib", "last", "halve", "echo", "integers")]


def record(name: str, script: str, *options: str, **keywords) -> str:
    valgrind("--clock=instr", f"--jitreg-out-file={name}", *(options or VALUES),
             guest("tool/values.c", "-O2"), *script.split(), tool="jitreg", **keywords)
    return name


def first(*arguments: str, status: int = 3) -> list[str]:
    return jitreg("diff", "--first", *OWN, *arguments, status=status).stdout.splitlines()


@pytest.mark.parametrize("old, new, where, shown", [
    ("l1 l2", "l1 h2", "what is called, after 1 call", ["calls last(2)", "calls halve(2)"]),
    pytest.param("h0", "h-0", "argument 1 of halve, after 0 calls", ["halve(0)", "halve(-0)"],
                 marks=pytest.mark.full),
    pytest.param("ea eb", "ea ec", "argument 1 of echo", ['echo("b")', 'echo("c")'],
                 marks=pytest.mark.full),
    ("p8", "p0", "argument 5 of", ["integers(0, 0, 0, 0, 0x8)", "integers(0, 0, 0, 0, NULL)"]),
    ("l1 l2", "l1", "what is called", ["calls last(2)", "has no more calls in that thread"]),
    ("l1", "l1 -a", "what is called", ["has no calls in such a thread", "calls last(97)"])])
def test_each_way_to_part(old, new, where, shown):
    lines = first(record("old", old), record("new", new))
    assert lines[0].startswith(f"The traces part in {where}")
    assert [line[len("  old: "):] for line in lines[2:4]] == shown
    assert [line[len("  old: "):] for line in first("new", "old")[2:4]] == shown[::-1]


def test_times_addresses_and_kinds_of_nan_do_not_count():
    record("old", "p8 hnan ea f15")
    record("new", "p16 h-nan ea f15", *VALUES, "--clock=time", env={"MOVES_THE_ARGUMENTS": 1})
    assert first("old", "new", status=0) == ["The traces agree in 1,976 calls."]


def test_a_late_difference_is_shown_with_what_came_before():
    text = "\n".join(first(record("old", "f15 l1"), record("new", "f15 l2")))
    assert "after 1,973 calls" in text
    assert "    } fib = 233\n  } fib = 610\n\nThe old stack, in thread 1" in text
    stacks = jitreg("diff", "--first", "-F", "main", "-N", "*strto*", "old", "new", status=3).stdout
    assert re.findall(r"#0  (.*)\n(?:  #1  script\n)?  #.  main", stacks) == ["last(1)", "last(2)"]


def test_threads_pair_by_name_and_then_by_order():
    record("old", "-one -two")
    assert "agree in 6 calls" in first("old", record("new", "-two -one"), status=0)[0]
    text = "\n".join(first("old", record("new", "-two -one", env={"SKEW": 1})))
    assert "old: last(116)\n  new: last(117)" in text
    assert "old stack, in thread 3 (two)" in text and "new stack, in thread 2 (two)" in text
    assert "agree in 3 calls" in first("--tid=one", "old", "new", status=0)[0]
    assert "old: last(111)\n  new: last(120)" in "\n".join(first("old", record("new", "-one -twx")))


def write_calls(path: str, *names: str, is_complete: bool = True) -> str:
    """A trace with one call of each generated function in turn."""
    body = bytes([0x70, 0, 1, 1])
    for number, name in enumerate(names, 1):
        body += handmade.record(2, number, 1, 0, 0, 0, 0, name.encode())
        body += bytes([0x30, 1, number, 0x40, 1])
    body += handmade.record(5, 0, 0) if is_complete else b""
    Path(path).write_bytes(handmade.header() + handmade.chunk(0, body))
    return path


@pytest.mark.parametrize("old, new, status", [
    (["JS:~f /a/m.js:1:1"], ["JS:*f /b/m.js:7:1"], 0),
    (["JS:~ /a/m.js:1:1", "JS:~ /a/m.js:2:1"], ["JS:* /b/m.js:1:1", "JS:* /b/m.js:2:1"], 0),
    (["JS:~ /a/m.js:1:1", "JS:~ /a/m.js:2:1"], ["JS:* /a/m.js:2:1", "JS:* /a/m.js:1:1"], 3)])
def test_generated_code_matches_across_tiers_but_namesakes_stay_apart(old, new, status):
    jitreg("diff", "--first", write_calls("old", *old), write_calls("new", *new), status=status)
    jitreg("diff", "--first", "--exact-names", "old", "new", status=3)


def test_the_end_of_an_incomplete_trace_is_not_blamed_on_the_program():
    for is_complete in (True, False):
        write_calls("new", "f", is_complete=is_complete)
        text = jitreg("diff", "--first", write_calls("old", "f", "g"), "new", status=3).stdout
        assert ("may only be where its recording ends" in text) != is_complete


def test_a_call_that_returns_in_only_one_run():
    lines = first("-Fquit", "-D1", record("old", "q-1"), record("new", "q0"))
    assert lines[2:4] == ["  old: leaves quit", "  new: never returns from quit"]


@pytest.mark.full
def test_it_says_what_it_could_not_compare():
    record("old", "l1")
    result = jitreg("diff", "--first", *OWN, "old", record("new", "l2", "-q"))
    assert "values in only one trace" in result.stderr and "No arguments or" in result.stdout
    assert "nothing to" in jitreg("diff", "--first", "-Fnone", "old", "old", status=1).stderr
    jitreg("diff", "--first", "--fail-above=1", "old", "new", status=2)
    record("new", "l1", "--mode=profile")
    assert "keeps no single calls" in jitreg("diff", "--first", "old", "new", status=1).stderr


def rows(text: str) -> list[tuple[int, int, str]]:
    return [(int(start.replace(",", "")), int(duration.replace(",", "")), call)
            for start, duration, call in re.findall(r"^ *([\d,]+) +([\d,]+) +1  (.*)", text, re.M)]


def test_calls_are_those_of_the_dump_in_the_order_asked_for():
    record("trace", "f3 f6 l1 f4")
    expected, stack = [], []
    for line in jitreg("dump", "-F", "fib", "trace").stdout.splitlines():
        time, _, kind, _, text = line.split("\t")
        if kind == "arguments":
            stack.append((int(time), text))
        elif kind == "result":
            start, argument = stack.pop()
            expected.append((start, int(time) - start, f"fib({argument}) = {text}"))
    slowest = sorted(expected, key=lambda row: (-row[1], row[0]))
    assert len(expected) == 39 and slowest[0][2] == "fib(6) = 8"
    assert rows(jitreg("calls", "--function=fib", "trace").stdout) == slowest
    few = jitreg("calls", "--function=fib", "-n", "3", "trace").stdout
    assert rows(few) == slowest[:3] and "... and 36 more" in few
    assert rows(jitreg("calls", "-Ffib", "--sort=start", "-n5", "trace").stdout) == \
        sorted(expected)[:5]
    assert "needs --function" in jitreg("calls", "trace", status=2).stderr
    assert "no function matches" in jitreg("calls", "-Fnone", "trace").stderr


@pytest.mark.parametrize("clock", ["instr", "time"])
def test_the_printed_command_replays_that_call(clock):
    Path(record("trace", "f2 f1", *VALUES, f"--clock={clock}")).rename("it's a trace")
    command = jitreg("calls", "-Ffib", "--sort=start", "it's a trace").stdout.splitlines()[-1]
    replayed = run("sh", "-c", command, env={"PATH": f"{BIN}:{os.environ['PATH']}"}).stdout
    assert [line.split("| ")[1] for line in replayed.splitlines()[1:]] == [
        "fib(2) {", "  fib(1) = 1", "  fib(0) = 0", "} fib = 1"]
