# SPDX-License-Identifier: GPL-2.0-or-later
"""What the modes have in common."""

import os
import signal
from pathlib import Path

import pytest

from harness import ends_with_a_blocked_thread, jitreg, valgrind
from tracing import Trace, children, record

every_mode = pytest.mark.parametrize("mode", [
    ["--mode=ring", "--ring-size=8M"], ["--mode=profile"],
    ["--mode=sample", "--sample-interval=1"]], ids=["ring", "profile", "sample"])


@every_mode
def test_fork(mode):
    parent = record("tool/endings.c", "forks", options=mode)
    child, = children()
    names = {"main", "before", "in_parent", "in_child"}
    assert names & set(parent.functions) == {"main", "before", "in_parent"}
    assert names & set(child.functions) == {"main", "in_child"}


@every_mode
@pytest.mark.parametrize("follows", ["yes", "no"])
def test_exec_that_fails_and_then_succeeds(mode, follows):
    options = [f"--trace-children={follows}"]
    whole = record("tool/endings.c", "execs", options=options).functions
    trace = record("tool/endings.c", "execs", options=mode + options)
    assert os.listdir() == ["trace"] and trace.report["complete"]
    assert ("next_program" in trace.functions) == (follows == "yes")
    for name in ["before", "after_failure"] + ["next_program"] * (follows == "yes"):
        assert trace.functions[name]["self"] == whole[name]["self"] > 0


@pytest.mark.parametrize("mode", ["ring", "profile", "sample"])
def test_ended_threads_keep_their_names(mode):
    record("tool/threads.c", "workers", options=[f"--mode={mode}"])
    assert {"first", "second"} <= set(jitreg("info", "trace").stdout.split())


@every_mode
@ends_with_a_blocked_thread
def test_fatal_signal(mode):
    trace = record("tool/endings.c", "thread_crashes", options=mode, status=-signal.SIGSEGV)
    assert {"main", "crashing_thread", "before"} <= set(trace.functions)
    assert trace.report["complete"]


@every_mode
def test_late_name_reaches_the_file_and_its_snapshots(mode):
    mode = [option.replace("interval=1", "interval=1000") for option in mode]
    exact = record("tool/modes.c", "named_late",
                   options=["--jit-symbols=late.map"]).functions["late"]
    os.unlink("late.map")
    record("tool/modes.c", "named_late", options=[*mode, "--jit-symbols=late.map"])
    is_sampled = "--mode=sample" in mode
    paths = sorted(Path().glob("trace*"))
    assert len(paths) == (1 if is_sampled else 2)
    for trace in map(Trace, paths):
        assert trace.report["complete"]
        assert abs(trace.functions["late"]["total"] - exact["total"]) <= 2000 * is_sampled


@pytest.mark.parametrize("options", ["--mode=ring --jitreg-out-file=no/file",
                                     "--mode=profile --jitreg-out-file=no/file",
                                     "--mode=sample --jitreg-out-file=no/file",
                                     "--mode=bbv --bb-out-file=no/file",
                                     "--mode=bbv --pc-out-file=no/file"])
def test_unwritable_path_is_refused_at_once(options):
    result = valgrind(*options.split(), "echo", "ran", tool="jitreg", status=1)
    assert "no/file: No such file" in result.stderr and result.stdout == ""


@pytest.mark.parametrize("options, cause", [
    ("--mode=rings", "trace, ring, profile, sample, bbv and code"),
    ("--ring-size=1M", "does not fit --mode=trace: only --mode=ring"),
    ("--snapshot-slower-than=f:1ms --mode=profile", "only --mode=ring"),
    ("--mode=ring --snapshot-slower-than=f", "a pattern and a duration"),
    ("--mode=ring --snapshot-slower-than=a::b:5", "with a unit"),
    ("--mode=ring --ring-size=4095", "from 4K to 1G"),
    ("--mode=ring --ring-size=1025M", "from 4K to 1G"),
    ("--mode=ring --sample-interval=1ms", "only --mode=sample"),
    ("--mode=sample --sample-interval=999ns", "the least is 1us"),
    ("--mode=sample --min-duration=1ms", "does not time calls"),
    ("--clock=cpu", "use --mode=sample"),
    ("--mode=ring --max-size=1M", "own options set its size"),
    ("--interval-size=5", "only --mode=bbv"),
    ("--mode=bbv --clock=time", "count instructions"),
    ("--mode=bbv --fn-skip=f", "no caller"),
    ("--mode=code --clock=time", "counts instructions"),
])
def test_option_that_does_not_fit_is_refused_with_the_reason(options, cause):
    assert cause in valgrind(*options.split(), "true", tool="jitreg", status=1).stderr
