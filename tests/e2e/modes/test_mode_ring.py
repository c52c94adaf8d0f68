# SPDX-License-Identifier: GPL-2.0-or-later
"""--mode=ring, with the full trace as the witness."""

import os
import re
import signal

import pytest

from harness import ends_with_a_blocked_thread, jitreg
from tracing import REPEATABLE, Trace, record


def ring(*command, options=(), **keywords):
    return record(*command, options=["--mode=ring", *options], **keywords)


def calls_and_marks(trace):
    return [event for event in trace.events() if event.kind in ("enter", "exit", "mark")]


@REPEATABLE
def test_a_ring_that_holds_everything_is_the_full_trace(command):
    whole = record(*command.split())
    events = calls_and_marks(whole)
    trace = ring(*command.split(), options=["--ring-size=32M"])
    assert calls_and_marks(trace) == events
    assert trace.report["functions"] == whole.report["functions"] and trace.report["complete"]


@pytest.mark.portable
@REPEATABLE
@pytest.mark.parametrize("filters", [(), ("--fn-skip=leaf", "--min-duration=20")])
def test_a_small_ring_is_the_end_of_the_full_trace(command, filters):
    whole = calls_and_marks(record(*command.split(), options=filters))
    events = calls_and_marks(ring(*command.split(), options=["--ring-size=16K", *filters]))
    exits = [event for event in events if event.kind == "exit"]
    all_exits = [event for event in whole if event.kind == "exit"]
    # Of the ring's 2,048 words a call takes two. Changes of stack take most of a fibre's.
    assert min(256 if "fibres" in command else 900, len(all_exits)) <= len(exits) < 1100
    if "reused" in command:
        # An abandoned fibre ends as the next begins. The ring lacks one that never ran in its time.
        start = next(event.time for event in events if event.name == "fibre")
        assert set(exits) <= set(all_exits) and exits[20].time > start
        exits = [event for event in exits if event.time > start]
    # Each exit has its true depth and name, so the frames beneath it were all inherited.
    assert exits == all_exits[-len(exits):]


def test_snapshot_begins_with_the_whole_stack():
    whole = calls_and_marks(record("tool/modes.c", "tangle", 3000, 1))
    ring("tool/modes.c", "tangle", 3000, 1, options=["--ring-size=4K"])
    snapshot = Trace("trace.1")
    events = [event for event in snapshot.events() if event.kind == "enter"]
    assert events[0].name == "_start" and snapshot.calls("pong") == 0
    assert [event.depth for event in events] == list(range(len(events)))
    # The ring holds only returns: from the frames that it began with, down to tangle's.
    returns = [event for event in whole if event.kind == "exit" and event.name in ("ping", "pong")]
    assert [(event.depth, event.name) for event in events[:4:-1]] == [
        (event.depth, event.name) for event in returns[5 - len(events):]]
    assert 480 < len(events) - 5 <= 512
    ring("tool/calls.c", "deep", options=["--main-stacksize=100000000",
                                          "--snapshot-slower-than=leaf:0", "--ring-size=4K"])
    outer = 5  # _start, two of the C library's, main and the scenario
    dump = jitreg("dump", "trace.1").stdout  # too long for Trace.events()
    assert set(re.findall(r"\tenter\t(\d+)\tleaf\n", dump)) == {str(outer + 1000000)}
    times = list(map(int, re.findall(r"\n(\d+)", "\n" + dump)))
    assert times == sorted(times)


def test_snapshots_on_request():
    last = ring("tool/modes.c", "snapshots")
    assert sorted(os.listdir()) == ["trace", "trace.1", "trace.2"]
    assert [trace.shape() for trace in (Trace("trace.1"), Trace("trace.2"), last)] == [
        "snapshots(one)", "snapshots(one three)", "snapshots(one three one)"]
    assert "second" in jitreg("info", "trace.2").stdout and Trace("trace.2").report["complete"]
    assert "Wrote a snapshot to trace.2" in last.result.stderr


def test_slow_calls_are_caught_up_to_a_cap():
    slow = record("tool/modes.c", "serve").functions["request"]["longest"]
    result = ring("tool/modes.c", "serve", options=["--snapshot-slower-than=req*:50000",
                                                    "--max-snapshots=3", "--ring-size=4K"]).result
    assert sorted(os.listdir()) == ["trace", "trace.1", "trace.2", "trace.3"]
    assert result.stderr.count("--max-snapshots=3") == 1
    for number in (1, 2, 3):
        assert Trace(f"trace.{number}").functions["request"]["longest"] == slow
        assert f"request took {slow} instr" in jitreg("info", f"trace.{number}").stdout


@ends_with_a_blocked_thread
def test_waiting_and_lately_ended_threads_are_kept():
    trace = ring("tool/modes.c", "threads_in_turn", 100)
    assert trace.shape(thread=2, under=None) == "stuck"
    kept = sorted({event.thread for event in trace.events() if event.name == "brief"})
    # The last thread found 16 that had ended, and no new one came to displace any.
    assert kept == list(range(102 - 16, 103))


def test_no_event_is_written_before_a_snapshot():
    trace = ring("tool/endings.c", "is_killed", 100000, status=-signal.SIGKILL)
    assert not trace.functions and not trace.report["complete"]
