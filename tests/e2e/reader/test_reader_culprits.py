# SPDX-License-Identifier: GPL-2.0-or-later
"""The reader leads to where the cost is, and takes what users type."""

import json
import re
from pathlib import Path

import pytest

from harness import GUESTS, guest, jitreg
from tracing import Trace, record

GUEST = "tool/culprits.c"
EACH_INSTRUCTION = "--mode=sample", "--sample-interval=1"


def line_of(words: str) -> int:
    lines = (GUESTS / GUEST).read_text().split("\n")
    return next(number for number, text in enumerate(lines, 1) if words in text)


def by_line(*filters: object) -> list[dict]:
    return json.loads(jitreg("report", "--by=line", "--format=json", *filters, "trace").stdout)[
        "lines"]


def test_replay_and_tree_show_many_short_waits() -> None:
    waited = record(GUEST, "naps", clock="time").functions["naps"]["waited"]
    shown, = re.findall(r"naps  /\* and waited (.* m?s) in all \*/",
                        jitreg("replay", "-t", "50ms", "-F", "naps", "-D", 1, "trace").stdout)
    number, unit = shown.split()
    assert 90e6 < waited == pytest.approx(float(number) * {"ms": 1e6, "s": 1e9}[unit], rel=0.001)
    assert shown in jitreg("tree", "-t", "50ms", "-F", "naps", "trace").stdout
    assert "in all" not in jitreg("replay", "-F", "naps", "trace").stdout


def ring(size: str) -> str:
    return record(GUEST, "long_call", options=["--mode=ring", f"--ring-size={size}",
                                               "--snapshot-slower-than=request:100"]).result.stderr


def test_a_snapshot_says_how_much_of_its_call_it_holds() -> None:
    took = record(GUEST, "long_call").functions["request"]["total"]
    printed = ring("16K")
    events = Trace("trace.1").events()
    start, end = (event.time for event in events if event.name == "request")
    words = (f"holds only the last {end - start:,} instr of the call of request, which took "
             f"{took:,} instr; --ring-size=512K would hold it all")
    assert end - start < took / 10
    assert words in printed and words in jitreg("report", "trace.1").stderr
    assert not jitreg("report", "trace").stderr

    info = jitreg("info", "trace.1").stdout
    idle = next(event.time for event in events if event.thread == 2)
    assert idle < start and re.search(f"Calls from: +{start:,} instr; less busy", info)
    assert re.findall(r"^ +[12] +\d+ +([\d,]+) ", info, re.M) == [f"{start:,}", f"{idle:,}"]
    assert "--ring-size=512K" in ring("256K")
    assert "Warning" not in ring("512K") + jitreg("report", "trace.1").stderr
    assert Trace("trace.1").calls("leaf") == 20000


@pytest.mark.parametrize("options, filters", [
    ([], ["-N", "callee"]), ([], ["-D", 1]), (["--fn-skip=callee"], [])])
def test_a_hidden_callee_is_charged_to_the_line_of_its_call(options: list, filters: list) -> None:
    exact = record(GUEST, "two_calls").functions
    record(GUEST, "two_calls", options=[*EACH_INSTRUCTION, "--toggle-collect=two_calls", *options])
    first, second, *rest = rows = by_line("-F", "two_calls", *filters)
    assert [row["line"] for row in (first, second)] == [line_of("long call"), line_of("short call")]
    assert first["self"] == pytest.approx(exact["callee"]["longest"], abs=10)
    assert second["self"] == pytest.approx(exact["callee"]["shortest"], abs=10)
    assert sum(row["self"] for row in rows) == exact["two_calls"]["total"]
    assert all(row["self"] < 10 for row in rest)


def test_jit_only_charges_native_code_to_the_generated_line() -> None:
    heavy = record(GUEST, "from_generated_code").functions["heavy"]["total"]
    record(GUEST, "from_generated_code", options=[*EACH_INSTRUCTION, "--toggle-collect=script"])
    top = by_line("--jit-only")[0]
    assert (top["file"], top["line"]) == ("a.src", 2) and heavy <= top["self"] <= heavy + 5
    call, = [row for row in by_line() if row["name"] == "a.src:2"]
    assert call["self"] <= 5 and call["total"] == top["self"]


@pytest.mark.parametrize("mode", ["trace", "profile"])
@pytest.mark.parametrize("order", ["nlr", "nrl", "rnl"])
def test_late_names_and_lines_give_the_same_positions(mode: str, order: str) -> None:
    expected = {"single": 10, "agreed": 20, "split": None, "half": 40, "mended": 50, "none": None}
    last = record(GUEST, "positions", order, options=[f"--mode={mode}"])
    for trace in [last, Trace("trace.1")] if mode == "profile" else [last]:
        rows = [row for row in trace.report["functions"] if row["jit"]]
        assert {row["name"]: (row["file"], row["line"]) for row in rows} == {
            name: (line and "a.src", line) for name, line in expected.items()}
    assert {row["name"]: (row["file"], row["line"]) for row in by_line("--jit-only")} == {
        "split": (None, None), "none": (None, None),
        **{f"a.src:{line}": ("a.src", line) for line in (10, 20, 40, 50)}}


def test_the_tool_and_the_reader_take_the_same_figures() -> None:
    program = guest(GUEST, "-O2")
    jitreg("record", "--output=time", "--max-size=1mb", "--min-duration=10 ms", "--", program,
           "naps")
    assert Trace("time").calls("naps") == 1 and Trace("time").calls("usleep") < 100
    assert "naps" in jitreg("replay", "-t", "10 MS", "time").stdout
    jitreg("record", "--output", "count", "--clock=instr", "--max-size=1.5 MiB",
           "--min-duration=9,000 instr", "--", program, "two_calls")
    assert Trace("count").shape() == "two_calls(callee)"
    assert "two_calls" in jitreg("replay", "-t", "9,000 instr", "count").stdout
    jitreg("export", "-o", "F.SVG", "count")
    assert "<svg" in Path("F.SVG").read_text()


@pytest.mark.parametrize("words", [["-o", "F"], ["-oF"], ["--output", "F"], ["--output=F"]])
def test_each_way_to_name_the_output(words: list[str]) -> None:
    assert " --jitreg-out-file=F " in jitreg("record", "--dry-run", *words, "true").stdout


@pytest.mark.parametrize("words", [["-o"], ["--output=", "true"], ["--output", "--", "true"]])
def test_an_output_needs_a_name(words: list[str]) -> None:
    assert "--output needs a value" in jitreg("record", *words, status=2).stderr
