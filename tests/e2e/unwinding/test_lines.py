# SPDX-License-Identifier: GPL-2.0-or-later
"""VALGRIND_JIT_REGISTER_LINE, in each place where Valgrind shows a source position."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from formats import dump_header, dump_load
from harness import BIN, jitreg, run
from payload import (BOTH_CALLS, ELSEWHERE, LINES, SOURCE, Payload, cost_by_line, line_of, play,
                     traces)
from table_records import line_record

LEAKS = ("-q", "--leak-check=full")


@pytest.fixture
def code():
    return Payload()


def other_lines(prefix=""):
    return [f"{prefix}inner (other.js:{line_of('inner calls') + 100})",
            f"{prefix}outer (other.js:{line_of('outer calls') + 100})"]


def test_backtrace(code):
    result = play(*code.described(), "trace", code.outer)
    assert set(result.stdout) == {"1"} and "Warning" not in result.stderr
    assert [stack[:2] for stack in traces(result)] == BOTH_CALLS


def test_directory_and_xml(code):
    script = [*code.described(), "leak", code.outer]
    assert f"inner ({SOURCE}:" in play(*script, options=[*LEAKS, "--fullpath-after="]).stderr

    play(*script, "line", *code.ranges["inner"], "/a&b/<c>\n.js", 7, "leak", code.outer,
         options=[*LEAKS, "--xml=yes", "--xml-file=out.xml"])
    frames = ElementTree.parse("out.xml").iter("frame")
    assert {tuple(frame.findtext(tag) for tag in ("obj", "dir", "file", "line"))
            for frame in frames if frame.findtext("fn") == "inner"} == {
        ("[jit]", str(SOURCE.parent), "payload.c", str(line_of("inner calls"))),
        ("[jit]", "/a&b", "<c>\\x0a.js", "7")}


@pytest.mark.parametrize("prefix", ["new_", ""], ids=["new name", "same name"])
def test_a_stack_keeps_its_lines_when_the_address_is_reused(code, prefix):
    result = play(*code.described(), "leak", code.outer, *code.names(prefix),
                  *code.lines("other.js", 100), *code.unwind(), "trace", code.outer, options=LEAKS)
    later, _, *leaks = traces(result)
    assert later[:2] == other_lines(prefix)
    assert sorted(leak[:2] for leak in leaks) == BOTH_CALLS


def test_new_code_inherits_no_lines(code):
    result = play(*code.described(), *code.names("new_"), "trace", code.outer)
    assert traces(result)[0][0] == "new_inner (in [jit])"


def test_lines_move_with_their_entry(code):
    result = play(*code.described(), "leak", code.outer, *code.move(), "trace",
                  code.outer + ELSEWHERE, "trace", code.outer, options=LEAKS)
    moved, _, old_place, _, *leaks = traces(result)
    assert moved[:2] == LINES and old_place[0] == "???"
    assert sorted(leak[:2] for leak in leaks) == BOTH_CALLS


def test_line_0_removes_a_position(code):
    result = play(*code.described(), "line", *code.ranges["inner"], "x", 0, "trace", code.outer)
    assert traces(result)[0][:2] == ["inner (in [jit])", LINES[1]]


@pytest.mark.parametrize("place, hidden", [
    (f"payload.c:{line_of('inner calls')}", True), ("pay*.c", True), ("payload.c:1", False),
    ("other.js", False)])
def test_src_suppression_sees_the_lines_of_its_stack(code, place, hidden):
    Path("s.supp").write_text(f"{{\nname\nMemcheck:Leak\nfun:malloc\nfun:leak\nsrc:{place}\n}}\n")
    result = play(*code.described(), "leak", code.outer, *code.names("new_"),
                  *code.lines("other.js", 100), options=[*LEAKS, "--suppressions=s.supp"])
    assert ("definitely lost" not in result.stderr) == hidden


@pytest.mark.parametrize("tool, options", [
    ("cachegrind", []), ("callgrind", ["--compress-strings=no", "--compress-pos=no"])])
def test_profilers_charge_each_line_through_reuse_and_moves(code, tool, options):
    go = ["run", code.outer]
    play(*code.described(), *go, *code.lines("other.js", 100), *go, *go,
         *code.names("new_"), *code.lines("new.js", 200), *go, *code.move(),
         "run", code.outer + ELSEWHERE, "run", code.outer + ELSEWHERE, "remap",
         tool=tool, options=[f"--{tool}-out-file=out", *options])
    expected = {}
    for file, name, add, runs in [("payload.c", "outer", 0, 1), ("other.js", "outer", 100, 2),
                                  ("new.js", "new_outer", 200, 3)]:
        for _, _, line in code.rows("outer"):
            expected[file, name, line + add] = expected.get((file, name, line + add), 0) + runs
    costs = cost_by_line("out")
    assert {key: costs[key] for key in costs if key[1] in ("outer", "new_outer")} == expected


def test_callgrind_annotate_shows_the_source(code):
    play(*code.described(), "run", code.outer, "remap", tool="callgrind",
         options=["--callgrind-out-file=out"])
    shown = run(BIN / "callgrind_annotate", "--threshold=100", "out", SOURCE).stdout
    calls = 2 * sum(line == line_of("inner calls") for _, _, line in code.rows("inner"))
    assert re.search(rf"^ *{calls} \(.*callee\(\); /\* inner calls", shown, re.MULTILINE)


def test_traces_give_each_function_its_position(code):
    play(*code.described(), "run", code.outer, tool="jitreg")
    functions = json.loads(jitreg("report", "--format=json").stdout)["functions"]
    assert {f["name"]: (f["file"], f["line"]) for f in functions if f["jit"]} == {
        name: (str(SOURCE), code.rows(name)[0][2]) for name in code.ranges}


@pytest.mark.portable
@pytest.mark.parametrize("is_late", [False, True])
@pytest.mark.parametrize("file, line, is_kept", [("a.js", 1, True), ("b.js", 1, False),
                                                 ("a.js", 50, False)])
def test_one_name_at_two_positions_has_neither(code, file, line, is_kept, is_late):
    records = [dump_header()]
    for (start, end), position in zip(code.ranges.values(), [(1, b"a.js"), (line, file.encode())]):
        records += [line_record(start, [(start, *position)]), dump_load("anon", start, end - start)]
    Path("dump").write_bytes(b"".join(records))
    steps = [["jitdump", "dump"], ["run", code.outer]][::-1 if is_late else 1]
    play(*code.load(), *steps[0], *steps[1], tool="jitreg")
    functions = json.loads(jitreg("report", "--format=json").stdout)["functions"]
    assert [(f["file"], f["line"]) for f in functions if f["jit"]] == [
        ("a.js", 1) if is_kept else (None, None)]


@pytest.mark.portable
@pytest.mark.parametrize("start, end, file, line, cause", [
    (0, 4, "NULL", 1, "the file name is NULL"),
    (0, 4, "", 1, "the file name is empty"),
    (4, 4, "x", 1, "the range is empty or reversed"),
    (0, 4096, "x", 1, "the range ends after its entry"),
    (4096, 4100, "x", 1, "no live entry covers the start"),
    (0, 20, "x", -1, "the line is negative"),
])
def test_refusals(code, start, end, file, line, cause):
    result = play(*code.described(), "line", code.outer + start, code.outer + end, file, line,
                  "trace", code.outer)
    assert result.stdout.endswith("10") and traces(result)[0][:2] == LINES
    warning, = re.findall(r"Warning: VALGRIND_JIT_REGISTER_LINE at 0x\w+ refused: (.*)",
                          result.stderr)
    assert warning.startswith(cause)
