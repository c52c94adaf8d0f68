# SPDX-License-Identifier: GPL-2.0-or-later
"""--start-at and --stop-at."""

import json
import re

import pytest

from harness import GUESTS, guest, jitreg, need_program, not_emulated, run, valgrind
from tracing import Trace, record

MARKERS = "--start-at=begin", "--stop-at=end"
SOURCES = GUESTS / "markers"


def marked(scenario: str, *options: str) -> Trace:
    return record("markers/markers.c", scenario, options=options)


def warnings(trace: Trace) -> list[str]:
    return re.findall(r"Warning: (.*)\.", trace.result.stderr)


def total(trace: Trace) -> int:
    return sum(row["self"] for row in trace.report["functions"])


def test_every_mode_holds_the_same_part() -> None:
    each = marked("twice").functions["work"]["self"] // 31
    trace = marked("twice", *MARKERS)
    assert trace.shape() == f"twice(begin work work) twice(begin{' work' * 8})"
    assert [trace.calls(name) for name in ("begin", "end", "twice")] == [2, 0, 0]
    assert trace.functions["work"]["self"] == 10 * each
    assert not warnings(trace) and not jitreg("report", "trace").stderr
    for mode in "ring", "profile", "code":
        other = marked("twice", f"--mode={mode}", *MARKERS)
        assert (other.calls("work"), other.calls("begin"), total(other)) == (10, 2, total(trace))
    assert total(marked("twice", "--mode=sample", "--sample-interval=1", *MARKERS)) == total(trace)
    vectors = valgrind("--mode=bbv", *MARKERS, guest("markers/markers.c", "-O2"), "twice",
                       tool="jitreg")
    assert f"Total instructions: {total(trace)}\n" in vectors.stderr


@pytest.mark.parametrize("options, calls", [
    (["--start-at=begin"], 30), (["--stop-at=end"], 3), ([*MARKERS, "--collect-atstart=yes"], 11),
    (["--start-at=begin", "--stop-at=begin"], 6), ([*MARKERS, "--toggle-collect=work"], 10),
    ([*MARKERS, "--fn-skip=begin", "--fn-skip=end"], 10)])
def test_with_other_options(options: list[str], calls: int) -> None:
    assert marked("twice", *options).calls("work") == calls


def test_tail_calls() -> None:
    assert marked("by_tail_calls", *MARKERS).shape() == "by_tail_calls(begin work jump_to_end)"


@pytest.mark.parametrize("mode", ["trace", "code"])
def test_all_threads_obey(mode: str) -> None:
    assert marked("in_another_thread", f"--mode={mode}", *MARKERS).calls("work") == 2


@pytest.mark.parametrize("mode", ["trace", "code"])
def test_generated_markers(mode: str) -> None:
    trace = marked("generated", f"--mode={mode}", "--start-at=jit_b*", "--stop-at=jit_e*")
    assert (trace.calls("jit_begin"), trace.calls("work")) == (1, 2)


def test_a_logical_frame_is_a_marker() -> None:
    assert marked("logical", "--start-at=script").shape() == "logical(script(work work))"


def test_a_late_name_is_obeyed_from_then_on_with_a_warning() -> None:
    trace = marked("named_late", "--start-at=jit_begin")
    assert trace.calls("work") == 2
    expected = "--start-at=jit_begin missed calls that came before their function had its name"
    assert warnings(trace) == [expected] and expected in jitreg("report", "trace").stderr


@pytest.mark.parametrize("mode", ["trace", "profile"])
def test_markers_that_are_never_called(mode: str) -> None:
    trace = marked("logical", "-q", f"--mode={mode}", "--start-at=absent", "--stop-at=script")
    assert warnings(trace) == ["--start-at=absent matched nothing"] and not trace.functions
    stderr = jitreg("report", "trace").stderr
    assert "--start-at=absent matched nothing" in stderr and "has no events" in stderr


def record_runtime(*arguments: object) -> Trace:
    result = jitreg("record", "--repeatable", "-o", "trace", *arguments, timeout=900)
    return Trace("trace", result)


@pytest.mark.full
@not_emulated(reason="Node is this machine's")
def test_awaited_work_that_doubles() -> None:
    """The markers see it, where -F on the async function does not."""
    between, inside = [], []
    for batches in 200, 400:
        trace = record_runtime("--start-at=*startMeasuring *", "--stop-at=*stopMeasuring *", "--",
                               need_program("node"), SOURCES / "awaits.js", batches)
        assert not warnings(trace)
        assert sum(row["calls"] for name, row in trace.functions.items()
                   if "startMeasuring" in name) == 1
        between.append(total(trace))
        report = json.loads(jitreg("report", "--format=json", "-F", "*handle *", "trace").stdout)
        inside.append(sum(row["self"] for row in report["functions"]))
    assert 1.8 < between[1] / between[0] < 2.1
    assert 0 < inside[1] < between[1] / 10


@pytest.mark.full
@not_emulated(reason="Node is this machine's")
def test_node_in_code_mode() -> None:
    trace = record_runtime("--mode=code", "--start-at=*startMeasuring *",
                           "--stop-at=*stopMeasuring *", "--", need_program("node"),
                           SOURCES / "awaits.js", 200)
    crunched = sum(row["self"] for name, row in trace.functions.items() if "crunch " in name)
    assert not warnings(trace) and crunched > 0.9 * total(trace) > 200 * 20000


@pytest.mark.full
@not_emulated(reason="Java is this machine's")
@pytest.mark.parametrize("mode", ["profile", "code"])
def test_hotspot(mode: str) -> None:
    run(need_program("javac"), "-d", ".", SOURCES / "Marked.java")
    trace = record_runtime(f"--mode={mode}", "--start-at=JVM_FreeMemory",
                           "--stop-at=JVM_TotalMemory", "--stop-at=Marked.interpreted*", "--",
                           "java", "-XX:CompileCommand=dontinline,Marked::crunch", "Marked", 700)
    assert sum(row["calls"] for name, row in trace.functions.items()
               if name.startswith("Marked.crunch")) == 700
    assert warnings(trace) == ["--stop-at=Marked.interpreted* matched nothing"]
