# SPDX-License-Identifier: GPL-2.0-or-later
"""The tool's requests, filters and options."""

import os
import re
import subprocess
import time

import pytest

from harness import BIN, guest, not_emulated, run, valgrind
from subject import rows
from tracing import Trace, amd64_only, record

WHOLE = "tree(leaf top(middle(leaf slow getpid) leaf) middle(leaf slow getpid))"


def tree(*options):
    return record("tool/choosing.c", "tree", options=options)


def test_no_filter():
    assert tree().shape("getpid") == WHOLE


def test_fn_skip_charges_the_caller():
    whole = tree().functions
    os.rename("trace", "whole")
    trace = tree("--fn-skip=mid*", "--fn-skip=slow")
    assert trace.shape("getpid") == "tree(leaf top(leaf getpid leaf) leaf getpid)"
    assert trace.functions["top"]["total"] == whole["top"]["total"]
    skipped = rows("-F", "top", "whole")
    assert trace.functions["top"]["self"] == sum(
        skipped[name]["self"] for name in ("top", "middle", "slow"))


def test_skipped_tail_call_is_charged_to_the_one_that_jumped():
    trace = record("tool/calls.c", "tail_calls", 3, options=["--fn-skip=odd"])
    assert trace.shape() == "tail_calls(even even leaf)"
    trace = record("tool/calls.c", "tail_calls", 3, options=["--fn-skip=even"])
    assert trace.shape() == "tail_calls(odd odd leaf)"


@pytest.mark.parametrize("pattern", ["libc.so*", "*/libc.so.6"])
def test_obj_skip(pattern):
    trace = tree(f"--obj-skip={pattern}")
    assert trace.shape("getpid") == WHOLE.replace(" getpid", "")
    assert not [row for row in trace.report["functions"] if "libc.so" in row["object"]]


def test_max_depth():
    depth, = tree().depths("top")
    trace = tree(f"--max-depth={depth + 1}")
    assert trace.shape("getpid") == "tree(leaf top middle)"
    assert max(event.depth for event in trace.events() if event.kind == "enter") == depth


def test_min_duration_keeps_long_calls_with_their_times():
    def of_interest(trace):
        return [event for event in trace.events() if event.name in ("top", "middle", "slow")]

    whole = of_interest(tree())
    trace = tree("--min-duration=10000")
    assert trace.shape("getpid") == "tree(top(middle(slow)) middle(slow))"
    assert of_interest(trace) == whole


def test_min_duration_is_inclusive():
    each = tree().functions["slow"]["total"] // 2
    assert tree(f"--min-duration={each}").calls("slow") == 2
    assert tree(f"--min-duration={each + 1}").calls("slow") == 0


def test_toggle_collect_knows_its_callers():
    whole = tree().functions
    trace = tree("--toggle-collect=middle")
    assert trace.shape() == "tree(top(middle(leaf slow))) tree(middle(leaf slow))"
    assert [trace.calls(name) for name in ("middle", "leaf", "top", "main")] == [2, 2, 0, 0]
    assert trace.functions["main"]["total"] == whole["middle"]["total"]


def test_filters_combine():
    trace = tree("--toggle-collect=top", "--fn-skip=middle", "--min-duration=10000")
    assert trace.shape() == "tree(top(slow))"


def test_start_stop_and_mark():
    trace = record("tool/choosing.c", "regions", options=["--collect-atstart=no"])
    once = r"regions(turn_on(leaf) !half\x09way top(middle(leaf slow) leaf))"
    assert trace.shape() == f"{once} {once}"
    assert [trace.calls(name) for name in ("slow", "top", "turn_on", "main")] == [2, 2, 0, 0]


@not_emulated(reason="vgdb needs ptrace to reach a blocked program")
def test_start_and_stop_from_outside(tmp_path):
    prefix = f"--vgdb-prefix={tmp_path}/vgdb"
    command = [BIN / "valgrind", "-q", "--tool=jitreg", "--collect-atstart=no", prefix,
               "--jitreg-out-file=trace", guest("tool/choosing.c", "-O2"), "serves"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          bufsize=0) as server:
        def serve(rounds):
            for _ in range(rounds):
                server.stdin.write(b".")
                assert server.stdout.readline() == b"done\n"

        def ask(word):
            return run(BIN / "vgdb", prefix, f"--pid={server.pid}", word).stdout

        assert server.stdout.readline() == b"ready\n"
        serve(1)
        start = time.monotonic_ns()
        assert "collection is on" in ask("start")
        serve(2)
        time.sleep(0.4)
        assert "collection is off" in ask("stop")
        elapsed = time.monotonic_ns() - start
        serve(4)
    once = "top(middle(leaf slow) leaf)"
    trace = Trace("trace")
    assert trace.shape() == f"serves({once} {once})"
    # Both commands came while the server was blocked, which is no work of its own.
    row = trace.functions["serves"]
    assert row["waited"] > 0.399e9 and row["waited"] + row["total"] < elapsed


def test_logical_frames():
    trace = record("tool/choosing.c", "logical")
    assert trace.shape() == (
        "logical(script(leaf method(show unbalanced_leave) unbalanced_enter(forgotten(leaf))"
        " escape(escaped) leaf) leaf)")
    assert trace.result.stdout.split() == ["0", "1", "0"]
    printed = re.findall(r"(?:at|by) (?:0x\w+: )?(\w+)", trace.result.stderr.split("Backtrace")[1])
    assert printed[:5] == ["show", "method", "script", "logical", "main"]


@amd64_only
def test_logical_frame_outlasts_jumps():
    trace = record("tool/choosing.c", "jump_threaded")
    assert trace.shape() == (
        "jump_threaded(op_first(threaded(op_add(leaf) op_last)) op_last(leaf) leaf)")
    assert trace.calls("op_last") == 1


def test_bad_texts_are_refused():
    result = record("tool/choosing.c", "bad_texts").result
    assert result.stdout == "0 0 0 0\n"
    assert re.findall(r"refused: its text is (\w+)", result.stderr) == [
        "NULL", "unreadable", "empty", "unreadable"]


def test_backtrace_at():
    stderr = tree("-q", "--backtrace-at=slow").result.stderr
    stacks = [re.findall(r"0x\w+: (\w+) \(choosing.c:\d+\)", part)
              for part in stderr.split("Backtrace on entry")[1:]]
    assert stacks == [["slow", "middle", "top", "tree", "main"], ["slow", "middle", "tree", "main"]]


def test_backtrace_folds_deep_recursion():
    stderr = record("tool/calls.c", "deep", options=["--main-stacksize=100000000",
                                                     "--backtrace-at=leaf"]).result.stderr
    assert re.findall(r"0x\w+: (\w+) \(calls|and (.*) more", stderr) == [
        ("leaf", ""), ("descend", ""), ("descend", ""), ("", "999,997"), ("descend", ""),
        ("deep", ""), ("main", "")]


@pytest.mark.portable
@pytest.mark.parametrize("option", ["toggle-collect", "fn-skip", "obj-skip", "backtrace-at"])
def test_pattern_that_matches_nothing_gets_a_warning(option):
    stderr = tree("-q", f"--{option}=absent*", "--fn-skip=leaf").result.stderr
    assert re.findall("Warning: (.*) matched nothing", stderr) == [f"--{option}=absent*"]


@pytest.mark.parametrize("options, cause", [
    ("--clock=sundial", "'time' and 'instr'"),
    ("--min-duration=5", "with a unit"),
    ("--min-duration=5ms --clock=instr", "bare count"),
    ("--max-size=lots", "such as 500M"),
    ("--max-depth=0", "between 1 and"),
    ("--fn-skip=", "empty"),
])
def test_bad_option_names_its_cause(options, cause):
    assert cause in valgrind(*options.split(), "true", tool="jitreg", status=1).stderr
