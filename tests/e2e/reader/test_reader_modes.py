# SPDX-License-Identifier: GPL-2.0-or-later
"""Every command and export understands a file of each mode, or says why it does not."""

import re

import pytest

from harness import jitreg
from subject import dump, report, rows, subject
from viewers import READERS, assert_equals_report

MODES = {"ring": ["--ring-size=64K"], "profile": [], "sample": ["--sample-interval=1000"],
         "bbv": ["--bb-out-file=bb", "--pc-out-file=pc"]}
OF_SUMS = ["report", "report --by=line", "tree --callers", "backtrace -F fib",
           "diff --fail-above=0 jitreg.out.1 jitreg.out.1"]
OF_SINGLE_CALLS = ["replay", "dump", "backtrace --at={moment}"]


def recording(mode, **options):
    return subject(f"--mode={mode}", *MODES[mode], n=22, **options)


def telling_part(mode, command):
    if command.startswith("diff"):
        return " instr (=); 0 functions changed"
    return "half" if mode == "bbv" else "reader_subject.c:" if "line" in command else "fib"


def assert_declined(mode, *arguments):
    result = jitreg(*arguments, status=1)
    assert f"recorded with --mode={mode}, which keeps no" in result.stderr and not result.stdout


@pytest.mark.parametrize("mode", MODES)
def test_commands(mode):
    recording(mode)
    assert re.search(f"Mode: +{mode}\n", jitreg("info").stdout)
    moment = 0
    if mode == "ring":
        moment = [event[0] for event in dump() if event[2:5:2] == ("enter", "fib")][-9]
    understood = {"ring": OF_SUMS + OF_SINGLE_CALLS, "bbv": ["dump"]}.get(mode, OF_SUMS)
    for command in OF_SUMS + OF_SINGLE_CALLS:
        words = command.format(moment=moment).split()
        if command in understood:
            assert telling_part(mode, command) in jitreg(*words).stdout
        else:
            assert_declined(mode, *words)


@pytest.mark.parametrize("kind", READERS)
@pytest.mark.parametrize("mode", MODES)
def test_exports(mode, kind):
    recording(mode)
    if mode == "bbv" or (mode != "ring" and kind in ("perfetto", "chrome")):
        assert_declined(mode, "export", f"--format={kind}")
        return
    # A flame graph leaves out slivers.
    for filters in [["-F", "fib", "-D", 9]] + [[]] * (kind != "flamegraph"):
        jitreg("export", f"--format={kind}", "-o", "out", *filters)
        assert_equals_report(READERS[kind]("out"), *filters)


def test_info_says_from_when_a_ring_holds_calls():
    recording("ring")
    first = next(event[0] for event in dump() if event[2] == "enter")
    assert first > 0 and re.search(f"Calls from: +{first:,} instr\n", jitreg("info").stdout)


def test_a_moment_before_a_rings_reach_is_unknown_and_not_idle():
    recording("ring")
    result = jitreg("backtrace", "--at=300000")
    assert result.stdout == ""
    assert "nothing is recorded of the calls at 300,000 instr; a ring holds only" in result.stderr


def test_filters_treat_a_profile_as_they_do_a_trace():
    trace, profile = subject(n=22, path="trace"), recording("profile", path="profile")
    for filters in ["-F", "outer", "-N", "stub"], ["--jit-only"], ["-F", "fib", "-D", 5]:
        assert rows(*filters, profile) == rows(*filters, trace)
    assert rows(trace, profile)["fib"]["calls"] == 2 * rows(trace)["fib"]["calls"]
    assert_declined("profile", "report", "--time-range=1~2", profile)


def test_samples_have_lines_and_times_but_no_calls():
    path = recording("sample")
    assert rows()["fib"]["calls"] is None
    lines = [row for row in report("--by=line", "-F", "fib")["lines"] if row["self"]]
    assert len(lines) > 1 and sum(row["self"] for row in lines) == rows()["fib"]["self"]
    assert report("--time-range=300000~399999")["total"] == pytest.approx(100000, abs=1000)
    assert "counts no calls" in jitreg("diff", "-s", "calls", path, path, status=1).stderr
    assert "does not measure" in jitreg("report", path, subject(path="trace"), status=1).stderr


def test_a_vector_file_has_its_marks():
    recording("bbv")
    assert [event[2::2] for event in dump()] == [("mark", r"half\x09way")]
