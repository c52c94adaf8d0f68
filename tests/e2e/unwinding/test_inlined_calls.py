# SPDX-License-Identifier: GPL-2.0-or-later
"""Inlined calls in generated code, in each place where Valgrind shows those of ELF code."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import GUESTS, guest, need_program, not_emulated, run, valgrind, valgrind_version
from payload import (ELSEWHERE, LINES, Payload, binutil, function_names, line_of, play, stacks,
                     traces)

LEAKS = ("-q", "--leak-check=full")
SOURCE = GUESTS / "inlined.c"
POSITION = f"(payload.c:{line_of('inner calls')})"
FRAMES = [f"leaf {POSITION}", "branch (b.js:2)", "inner (a.js:1)", LINES[1]]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("payload"))
        code = Payload()
        code.words = code.described()
        code.line_words = code.lines()
        return code


@pytest.fixture
def code(built):
    Path("payload.bin").write_bytes(built.image)
    return built


def inline(code, name, file, line):
    return ["inline", *code.ranges["inner"], name, file, line]


def inlined(code, leaf="leaf"):
    return [*inline(code, "branch", "/src/a.js", 1), *inline(code, leaf, "/src/b.js", 2)]


@pytest.mark.parametrize("tool", ["memcheck", "none", "callgrind", "helgrind"])
def test_backtrace(code, tool):
    result = play(*code.words, *inlined(code), "trace", code.outer, tool=tool)
    assert set(result.stdout) == {"1"} and "Warning" not in result.stderr
    assert traces(result)[0][:4] == FRAMES


def test_the_shadow_stack_shows_them(code):
    result = play(*code.words, *inlined(code), "run", code.outer, tool="jitreg",
                  options=["-q", "--backtrace-at=idle"])
    assert stacks(result)[0][1:5] == FRAMES


def test_the_option_hides_them(code):
    result = play(*code.words, *inlined(code), "trace", code.outer,
                  options=["-q", "--read-inline-info=no"])
    assert traces(result)[0][:2] == LINES


def test_xml_and_odd_texts(code):
    play(*code.words, *inline(code, "_Z1fi", "NULL", 0), *inline(code, "<&\n", "/a&b/<c>.js", 7),
         "leak", code.outer, options=[*LEAKS, "--xml=yes", "--xml-file=out.xml"])
    frames = list(ElementTree.parse("out.xml").find("error/stack"))[2:5]
    assert len({frame.findtext("ip") for frame in frames}) == 1
    tags = "obj", "fn", "dir", "file", "line"
    assert [tuple(map(frame.findtext, tags)) for frame in frames] == [
        ("[jit]", "<&\\x0a", str(GUESTS), "payload.c", str(line_of("inner calls"))),
        ("[jit]", "f(int)", "/a&b", "<c>.js", "7"),
        ("[jit]", "inner", None, None, None)]


def test_a_generated_suppression_hides_only_its_own_chain(code):
    script = [*code.words, *inlined(code, "_Z4leafv "), "leak", code.outer]
    shown = play(*script, options=[*LEAKS, "--gen-suppressions=all"]).stderr
    assert re.search(r"fun:_Z4leafv\n +fun:branch\n +fun:inner\n +fun:outer\n", shown)
    Path("s.supp").write_text("".join(re.findall(r"^\{\n.*?^\}\n", shown, re.M | re.S)))
    result = play(*script, *code.words, *inlined(code, "other"), "leak", code.outer,
                  options=[*LEAKS, "--suppressions=s.supp"])
    assert [stack[0] for stack in traces(result)] == [f"other {POSITION}"] * 2


@pytest.mark.parametrize("frames, hidden", [
    (f"src:payload.c src:b.js:2 src:a.js:1 src:payload.c:{line_of('outer calls')}", 1),
    ("obj:[jit] obj:[jit] obj:[jit] fun:outer fun:call", 2),
    ("fun:leaf src:a.js", 0)])
def test_each_frame_takes_one_line_of_a_suppression(code, frames, hidden):
    lines = ["{", "name", "Memcheck:Leak", "fun:malloc", "fun:leak", *frames.split(), "}\n"]
    Path("s.supp").write_text("\n".join(lines))
    result = play(*code.words, *inlined(code), "leak", code.outer, "remap",
                  options=[*LEAKS, "--suppressions=s.supp"])
    assert result.stderr.count("definitely lost") == 2 - hidden


def test_stored_stacks_keep_their_calls(code):
    """Through a new entry, the same entry registered again, a move and an unmapping."""
    def again(prefix):
        return [*code.names(prefix), *code.line_words, *code.unwind()]

    leak = ["leak", code.outer]
    result = play(*code.words, *leak, *again(""), *inlined(code, "a"), *leak,
                  *again(""), *inlined(code, "b"), *leak, *again("new_"), *leak,
                  *again(""), *inlined(code, "c"), *leak, *code.move(),
                  "inline", *(at + ELSEWHERE for at in code.ranges["inner"]), "d", "c.js", 3,
                  "leak", code.outer + ELSEWHERE, "remap", options=LEAKS)
    assert sorted(" ".join(function_names(stack)) for stack in traces(result)) == sorted(
        2 * [f"{names} call perform main" for names in (
            "inner outer", "a branch inner outer", "b branch inner outer", "new_inner new_outer",
            "c branch inner outer", "d c branch inner outer")])


def test_a_late_range_reaches_earlier_stacks(code):
    result = play(*code.words, "leak", code.outer, *inlined(code), "remap", options=LEAKS)
    assert [stack[:3] for stack in traces(result)] == [FRAMES[:3]] * 2


def test_heap_profilers(code):
    script = [*code.words, *inlined(code), "leak", code.outer, "remap"]
    play(*script, tool="dhat", options=["--dhat-out-file=dhat"])
    assert all(frame in Path("dhat").read_text() for frame in FRAMES)
    play(*script, tool="massif", options=["--massif-out-file=massif", "--threshold=0",
                                          "--detailed-freq=1", "--alloc-fn=leak", "--time-unit=B"])
    assert re.search(r".*\n.*".join(map(re.escape, FRAMES)), Path("massif").read_text())


def test_massif_can_ignore_an_inlined_function(code):
    if valgrind_version() < (3, 24):
        pytest.skip("this Massif does not match inlined functions")
    play(*code.words, *inlined(code), "leak", code.outer, tool="massif",
         options=["--massif-out-file=massif", "--alloc-fn=leak", "--ignore-fn=leaf"])
    assert set(re.findall(r"mem_heap_B=(\d+)", Path("massif").read_text())) == {"0"}


def test_refusals(code):
    start, end = code.ranges["inner"]
    cases = [
        (start, end, "NULL", "x", 1, "the name is NULL"),
        (start, end, "", "x", 1, "the name is empty"),
        (start, end, "f", "NULL", 1, "the file name is NULL"),
        (start, start, "f", "x", 1, "the range is empty or reversed"),
        (start, end + 1, "f", "x", 1, "the range ends after its entry"),
        (start + 4096, end + 4096, "f", "x", 1, "no live entry covers the start"),
        (start + 2, end, "f", "x", -1, "the line is negative"),
        (start, end, "f", "x", 1, "the range crosses an end of an earlier one"),
        (start + 1, end, "f", "x", 1, "the range crosses an end of an earlier one")]
    result = play(*code.words, *inlined(code), "inline", start, start + 2, "first", "x", 1,
                  *(word for case in cases for word in ("inline", *case[:5])), "trace", code.outer)
    assert result.stdout.endswith("1" + "0" * len(cases)) and traces(result)[0][:4] == FRAMES
    warnings = re.findall(r"VALGRIND_JIT_REGISTER_INLINE at 0x\w+ refused: (.*)", result.stderr)
    assert [text[:len(case[5])] for text, case in zip(warnings, cases, strict=True)] == [
        case[5] for case in cases]


def test_the_limit_of_depth(code):
    result = play(*code.words, *inline(code, "f", "f.js", 1) * 65, "trace", code.outer)
    assert result.stdout.endswith("10") and "the limit of 64 inlined calls" in result.stderr
    assert function_names(traces(result)[0])[:66] == ["f"] * 64 + ["inner", "outer"]


def frames_of(*calls):
    return [f"{call.split()[0]} (inlined.c:{line_of(call, SOURCE)})" for call in calls]


STACKS = [frames_of("leaf calls", "branch calls", "trunk calls", "outer calls"),
          frames_of("leaf calls", "trunk calls again", "outer calls"),
          frames_of("outer calls again")]


def generated(stack):
    return [frame for frame in stack if "inlined.c" in frame]


@pytest.mark.parametrize("version", [4, 5])
def test_an_object_for_gdb_that_is_gone(version):
    code = Payload(f"-gdwarf-{version}", source=SOURCE)
    result = play(*code.load(), "gdb", "payload.elf", "leak", code.outer, "ungdb", options=LEAKS)
    assert sorted(map(generated, stacks(result))) == sorted(STACKS)
    assert "Warning" not in result.stderr


def test_src_matches_the_inlined_frames_of_elf_code_too():
    places = [f"src:{frame.split('(')[1][:-1]}" for frame in STACKS[0]]
    Path("s.supp").write_text("\n".join(["{", "name", "Memcheck:Addr4", "...", *places, "}\n"]))
    program = guest(SOURCE, "-DMAIN", GUESTS / "backtraces/helper.c")
    result = valgrind("-q", "--suppressions=s.supp", program)
    assert [generated(stack)[1:-1] for stack in stacks(result)[::2]] == STACKS[1:]


def test_damaged_dwarf_keeps_names_and_lines():
    code = Payload(source=SOURCE)
    binutil("objcopy", "--dump-section=.debug_info=info", "payload.elf")
    Path("info").write_bytes(Path("info").read_bytes()[:-8])
    binutil("objcopy", "--update-section=.debug_info=info", "payload.elf")
    result = play(*code.load(), "gdb", "payload.elf", "trace", code.outer)
    assert "inlined calls in .debug_info dropped: a unit is cut off" in result.stderr
    assert generated(stacks(result)[0]) == [STACKS[0][0].replace("leaf", "outer")]


@pytest.mark.full
@not_emulated(reason="lli and GDB are this machine's")
@pytest.mark.parametrize("version", [4, 5])
@pytest.mark.parametrize("kind", ["mcjit", "orc"])
def test_lli_against_gdb(kind, version):
    run(need_program("clang"), "-O2", f"-gdwarf-{version}", "-DMAIN", "-S", "-emit-llvm", SOURCE,
        "-o", "inlined.ll")
    helper = guest("backtraces/helper.c", "-shared", "-fPIC")
    command = [need_program("lli"), f"--jit-kind={kind}", f"--load={helper}", "inlined.ll"]
    output = run(need_program("gdb"), "-nx", "-batch", "-ex", "set breakpoint pending on",
                 "-ex", "break read_past", "-ex", "run", *["-ex", "bt", "-ex", "continue"] * 3,
                 "--args", *command).stdout
    theirs = [[f"{name} (inlined.c:{line})" for name, line
               in re.findall(r"^#\d+ +(?:0x\w+ in )?(\w+) .*inlined\.c:(\d+)$", stop, re.M)]
              for stop in output.split("Breakpoint 1, ")[1:]]
    assert [stack[1:-1] for stack in theirs] == STACKS

    result = valgrind("-q", "--jit=yes", *command, timeout=600)
    errors = [stack for stack in stacks(result) if stack[0].startswith("read_past")]
    assert list(map(generated, errors)) == theirs
