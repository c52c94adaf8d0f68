# SPDX-License-Identifier: GPL-2.0-or-later
"""Lines and unwind data from GDB objects, jitdumps and __register_frame, in each producer's way."""

import json
import re
from pathlib import Path

import pytest

from formats import dump_header, dump_load, dump_move, dump_record
from harness import jitreg
from payload import (BASE, BOTH_CALLS, ELSEWHERE, LINES, SOURCE, Payload, binutil, cost_by_line,
                     is_whole, play, traces)
from table_records import (RELATIVE_HEADER, absolute_header, line_record, relative_frames,
                           unwind_record)

NAMES = ["inner (in [jit])", "outer (in [jit])"]


@pytest.fixture
def code():
    return Payload()


def warnings(result):
    return re.findall(r"Warning: (.*)", result.stderr)


# ---- __register_frame ----

def test_register_frame_lasts_until_it_is_withdrawn(code):
    go = ["trace", code.outer]
    result = play(*code.load(), *go, "register-frame", code.frames, *go, *code.names(),
                  *code.names("new_"), *go, "deregister-frame", code.frames, *go)
    assert list(map(is_whole, traces(result)[::2])) == [False, True, True, False]


@pytest.mark.parametrize("option, ending", [("--jit-sources=all", ["remap"]),
                                            ("--jit-sources=none", [])])
def test_register_frame_is_unmapped_or_ignored(code, option, ending):
    result = play(*code.load(), "register-frame", code.frames, *ending, *code.load(), "trace",
                  code.outer, options=["-q", option])
    assert not is_whole(traces(result)[0])


# ---- GDB objects ----

@pytest.mark.parametrize("flags", ["-gdwarf-4", "-gdwarf-5 -fno-asynchronous-unwind-tables "
                                   "-fno-unwind-tables"], ids=["eh_frame", "debug_frame"])
def test_gdb_object(flags):
    code = Payload(*flags.split())
    assert bool(code.frames) == (flags == "-gdwarf-4")
    result = play(*code.load(), "gdb", "payload.elf", "leak", code.outer, "ungdb", "trace",
                  code.outer, options=["-q", "--leak-check=full", "--fullpath-after="])
    withdrawn, _, leaked, *_ = traces(result)
    assert withdrawn[0] == "???" and not is_whole(withdrawn)
    assert leaked[0] == LINES[0].replace(SOURCE.name, str(SOURCE)) and is_whole(leaked)
    assert not warnings(result)


@pytest.mark.parametrize("section", [".debug_line", ".eh_frame"])
def test_a_damaged_section_costs_only_itself(code, section):
    offset = re.search(rf"{section} +\w+ +\w+ +\w+ +(\w+)", binutil("objdump", "-h", "payload.elf"))
    with open("payload.elf", "r+b") as file:
        file.seek(int(offset[1], 16))
        file.write(b"\xff\xff")
    result = play(*code.load(), *2 * ["ungdb", "gdb", "payload.elf"], "trace", code.outer)
    warning, = warnings(result)
    assert section in warning and "cut off" in warning
    stack = traces(result)[0]
    assert stack[0] == (NAMES if section == ".debug_line" else LINES)[0]
    assert is_whole(stack) == (section == ".debug_line")


# ---- Jitdumps ----

def lines_of(code, name, bias=0, lead=0, file=b"dir/payload.c"):
    rows = [(start, line, b"\xff") for start, _, line in code.rows(name)]
    rows[0] = (rows[0][0] - lead, rows[0][1], file)
    return line_record(code.ranges[name][0], rows, bias)


def load_of(code, name):
    start, end = code.ranges[name]
    return dump_load(name, start, end - start)


def unwind_of(code, name, header_is_first, gap=0):
    cie, *fdes = (code.image[at - BASE:][:size] for at, size in code.records())
    start, end = code.ranges[name]
    fde = fdes[sorted(code.ranges.values()).index((start, end))]
    frames = relative_frames(cie, fde, (end - start + 7) // 8 * 8 + gap)
    return unwind_record(frames, RELATIVE_HEADER, header_is_first)


def with_dump(code, records, *script, **keywords):
    Path("records").write_bytes(dump_header() + b"".join(records))
    return play(*code.load(), "jitdump", "records", *(script or ["trace", code.outer]), **keywords)


@pytest.mark.parametrize("bias, lead, header_is_first, gap", [
    (0x40, 0, False, 0), (0, 0, True, 0), (0, 50, True, len(RELATIVE_HEADER))],
    ids=["V8", "specification", "Erlang's lines"])
def test_records_before_each_load(code, bias, lead, header_is_first, gap):
    result = with_dump(code, [lines_of(code, name, bias, lead) +
                              unwind_of(code, name, header_is_first, gap) + load_of(code, name)
                              for name in code.ranges])
    stack = traces(result)[0]
    assert stack[:2] == LINES and is_whole(stack) and not warnings(result)


def batch(code, header_size=8):
    header = absolute_header(code.frames, header_size)
    return [unwind_record(code.image[code.frames - BASE:], header, True),
            *(lines_of(code, name, 0x40) for name in code.ranges),
            *(load_of(code, name) for name in code.ranges)]


@pytest.mark.parametrize("header_size", [8, 12])
def test_a_batch_as_jitlink_writes_it_then_a_move(code, header_size):
    moves = [dump_move(at, at + ELSEWHERE, end - at) for at, end in code.ranges.values()]
    result = with_dump(code, batch(code, header_size) + moves, *code.load(ELSEWHERE), "trace",
                       code.outer + ELSEWHERE)
    stack = traces(result)[0]
    assert stack[:2] == LINES and is_whole(stack) and not warnings(result)


def test_a_file_without_bias_is_remembered(code):
    start = code.outer + 0x1000
    late_row = line_record(start, [(start + 0x40, 1, b"a"), (start + 0x41, 2, b"a")])
    result = with_dump(code, [lines_of(code, "inner"), load_of(code, "inner"), late_row,
                              dump_load("inner", start, 0x100)],
                       "load", start + BASE - code.ranges["inner"][0], "payload.bin",
                       "trace", start)
    assert traces(result)[0][0] == "inner (a:1)"


def test_a_reload_under_one_name_inherits_nothing(code):
    Path("more").write_bytes(load_of(code, "inner"))
    result = with_dump(code, batch(code), "leak", code.outer, "jitdump", "more",
                       "trace", code.outer, options=["-q", "--leak-check=full"])
    later, _, *leaks = traces(result)
    assert later[0] == NAMES[0] and not is_whole(later)
    assert sorted(leak[:2] for leak in leaks) == BOTH_CALLS


@pytest.mark.portable
@pytest.mark.parametrize("make, cause", [
    (lambda code: lines_of(code, "inner", file=b"R\x10\x04"), "garbage"),
    (lambda code: lines_of(code, "inner", bias=0x1000), "outside the code"),
    (lambda code: dump_record(2, lines_of(code, "inner")[16:-5]), "do not match its size"),
    (lambda code: unwind_of(code, "inner", False, gap=0x1000), "does not describe the code"),
    (lambda code: dump_record(4, unwind_of(code, "inner", False)[16:-5]), "sizes do not fit"),
])
def test_a_bad_record_costs_one_warning_and_no_name(code, make, cause):
    result = with_dump(code, 2 * [make(code), load_of(code, "inner")])
    warning, = warnings(result)
    assert cause in warning and traces(result)[0][0] == NAMES[0]


@pytest.mark.parametrize("path, is_mended", [("/home/me/my app/payload.c", True),
                                             ("/home/me/my app/another.c", False),
                                             ("/home/me/payload.c", False)])
def test_a_file_name_that_node_has_freed_is_taken_from_the_function(code, path, is_mended):
    freed = bytes(range(16)) + b"/home/me/my app/payload.c"[16:]
    start, end = code.ranges["inner"]
    rows = [(at, line, freed) for at, _, line in code.rows("inner")]
    name = f"JS:*inner {path}:1:2"
    result = with_dump(code, [lines_of(code, "outer", 0x40), load_of(code, "outer"),
                              line_record(start, rows, 0x40), dump_load(name, start, end - start)])
    shown = (LINES if is_mended else NAMES)[0].replace("inner", name, 1)
    assert traces(result)[0][0] == shown and bool(warnings(result)) != is_mended


@pytest.mark.portable
@pytest.mark.parametrize("tier, other, has_line, warns", [
    ("*", "/a/like/dir/of/payload.h", True, False), ("*", "/a/like/dir/of/payload.c", False, True),
    ("^", "node:fs", False, False)], ids=["one script fits", "two fit", "baseline"])
def test_v8s_damaged_records(code, tier, other, has_line, warns):
    path = "/src/of my/own/payload.c"
    damaged = b"\xbf\xd3}2\0\0\0\0b\xa50\xf1V\x18\x12V" + path[16:].encode()
    start, end = code.ranges["inner"]
    rows = [(at, line, damaged) for at, _, line in code.rows("inner")]
    rows.insert(0, (start, 1, b"node:inlined"))
    result = with_dump(code, [dump_load(f"JS:~g {other}:1:1", code.outer, 1),
                              line_record(start, rows, 0x40),
                              dump_load(f"JS:{tier}inner {path}:1:2", start, end - start)])
    position = (LINES if has_line else NAMES)[0].split(" ", 1)[1]
    assert traces(result)[0][0] == f"JS:{tier}inner {path}:1:2 {position}"
    assert bool(warnings(result)) == warns


def test_late_records_give_a_trace_its_positions(code):
    Path("more").write_bytes(b"".join(batch(code)))
    with_dump(code, [], "run", code.outer, "jitdump", "more", tool="jitreg")
    functions = json.loads(jitreg("report", "--format=json").stdout)["functions"]
    assert {f["name"]: (f["file"], f["line"]) for f in functions if f["jit"]} == {
        name: ("dir/payload.c", code.rows(name)[0][2]) for name in code.ranges}


def test_late_records_give_callgrind_its_lines(code):
    Path("more").write_bytes(b"".join(batch(code)))
    with_dump(code, [], "run", code.outer, "jitdump", "more", "remap", tool="callgrind",
              options=["--callgrind-out-file=out", "--compress-strings=no", "--compress-pos=no"])
    lines = [line for _, _, line in code.rows("outer")]
    assert {key: cost for key, cost in cost_by_line("out").items() if key[1] == "outer"} == {
        ("payload.c", "outer", line): lines.count(line) for line in lines}
