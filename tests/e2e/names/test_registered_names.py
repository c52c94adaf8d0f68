# SPDX-License-Identifier: GPL-2.0-or-later
"""Names given by client requests, as they show in Valgrind's output."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import BUILD, GUESTS, guest, run, valgrind
from scripted_jit import CALL_OFFSET, play, stub_frames, stub_names

# Each template is applied to two copies of the one before.
EXPONENTIAL = "_Z1f1A1BIS_S_E" + "".join(
    f"S0_IS{n}_S{n}_E" for n in "123456789ABCDEFGHIJKLMNOPQRSTUVWXY")


def shown_as(name, *options):
    return stub_names(play(["register", name, 0, 32, "trace", 0], *options))


def test_libtcc_code_is_named_in_memcheck():
    result = valgrind("-q", guest("tcc_overrun.c", "-ltcc", "-ldl"))
    assert result.stdout == "42\n"
    assert re.search(r"Invalid read of size 4\n.*at 0x\w+: last \(in \[jit\]\)\n"
                     r".*by 0x\w+: twice_last \(in \[jit\]\)\n.*by 0x\w+: main ", result.stderr)


@pytest.mark.parametrize("tool", ["none", "memcheck", "massif", "dhat", "helgrind", "drd"])
def test_every_tool_has_the_names_and_ignores_the_tracers_requests(tool):
    result = play("mark register f 0 32 trace 0", tool=tool)
    assert (result.stdout, stub_frames(result)) == ("01", ["f (in [jit])"])
    assert "request" not in result.stderr


def test_ranges_are_exact():
    edge = CALL_OFFSET
    result = play(f"register below 0 {edge} trace 0 register at {edge} {edge + 1} trace 0 trace 64")
    assert stub_names(result) == ["???", "at", "???"]


def test_an_older_entry_keeps_its_uncovered_parts_and_offsets():
    result = play("register a 0 96 register b 32 64 trace 0 trace 32 trace 64"
                  " unregister 32 trace 32 unregister 0 trace 64", "--sym-offsets=yes")
    assert stub_names(result) == [f"a+{CALL_OFFSET}", f"b+{CALL_OFFSET}", f"a+{CALL_OFFSET + 64}",
                                  "???", "???"]


def test_registering_again_changes_nothing():
    result = play("register a 0 32 register a 0 32 unregister 0 trace 0")
    assert (result.stdout, stub_names(result)) == ("111", ["???"])


def test_a_moved_entry_names_only_its_new_place():
    assert stub_names(play("register a 0 32 move 0 64 trace 0 trace 64")) == ["???", "a"]


def test_a_range_may_span_nearly_all_memory():
    result = play(f"register all -4096 {2**63 - 1} allocate 0 trace 0 unregister -4096 trace 0")
    assert (result.stdout, stub_names(result)) == ("11", ["all", "???"])


def test_elf_symbols_win():
    result = play("register-elf trace 0")
    assert result.stdout == "1"
    assert ": trace (names.c:" in result.stderr and "impostor" not in result.stderr


def test_file_backed_code_keeps_its_files_name():
    result = play("map-file register f 0 32 trace 0 map-dual register g 0 32 trace 0")
    assert stub_frames(result) == [f"f (in {Path.cwd()}/code.bin)", "g (in /memfd:code (deleted))"]


@pytest.mark.parametrize("name, shown", [
    ("int A.f(long, int)", None), ("größe %s%n", None), ("x" * 4096, None),
    ("main", None), ("_start", None), ("__libc_start_main", None), ("_vgr00000ZU_VG_Z_x_y", None),
    ("x" * 5000, "x" * 4096), ("x" * 4095 + "é", "x" * 4095),
    (b"a\nb\x1b\xff", r"a\x0ab\x1b\xff"), ("_ZN2ns1fEi", "ns::f(int)"),
    ("_RNvC5crate4main", "crate::main"), ("_Z1f" + "P" * 4000 + "i", None), (EXPONENTIAL, None),
    ("_RIC1aRB4_E", None), ("_ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"),
], ids=lambda value: ascii(value)[:24])
def test_odd_names(name, shown):
    assert shown_as(name) == [shown or name]


def test_demangling_can_be_turned_off():
    assert shown_as("_ZN2ns1fEi", "--demangle=no") == ["_ZN2ns1fEi"]


def test_xml_holds_any_name():
    name = "a<b>&[c[0]]>"
    play(["register", name, 0, 32, "overrun", 0],
         "--xml=yes", "--xml-file=out.xml", "--gen-suppressions=all")
    error = ElementTree.parse("out.xml").find("error")
    frame = error.findall("stack/frame")[1]
    assert (frame.findtext("fn"), frame.findtext("obj")) == (name, "[jit]")
    assert f"fun:{name}\n" in error.findtext("suppression/rawtext")


@pytest.mark.parametrize("name", ["f", "_ZN2ns1fEi", "JS:*f a.js:1 ", "main", "a\nb"])
def test_a_generated_suppression_matches_only_its_function(name):
    script = ["register", name, 0, 32, "overrun", 0]
    printed = play(script, "--gen-suppressions=all").stderr
    Path("s").write_text(re.search(r"^{$.*^}$", printed, re.M | re.S)[0])
    assert play(script, "--suppressions=s").stderr == ""
    assert stub_names(play("register g 0 32 overrun 0", "--suppressions=s"))[0] == "g"


@pytest.mark.parametrize("line", ["obj:*", "obj:[jit]", "fun:f*"])
def test_written_suppressions(line):
    Path("s").write_text(f"{{\nname\nMemcheck:Addr1\nfun:overrun\n{line}\nfun:perform\n}}\n")
    assert play("register fun 0 32 overrun 0", "--suppressions=s").stderr == ""


@pytest.mark.parametrize("words, cause", [
    ("register-bad null 0 32", "name is NULL"), (["register", "", 0, 32], "name is empty"),
    *[(f"register-bad {kind} 0 32", "name is unreadable")
      for kind in ("wild", "protected", "unterminated", "truncated")],
    ("register b 0 0", "end <= start"), ("register b 32 0", "end <= start"),
    ("unregister 1", "unknown start"), ("move 1 64", "unknown start"),
])
def test_a_refusal_warns_once_and_changes_nothing(words, cause):
    words = words.split() if isinstance(words, str) else words
    result = play(["register", "a", 0, 32, *words, "trace", 0])
    assert (result.stdout, stub_names(result)) == ("10", ["a"])
    assert [cause in line for line in result.stderr.splitlines() if "Warning" in line] == [True]


def test_a_flood_of_refusals_is_cut_short():
    result = play("repeat 50 register-bad truncated 0 32")
    assert result.stdout == "0" * 50
    assert len(result.stderr.splitlines()) == 10 and "no more of these" in result.stderr


@pytest.mark.parametrize("sources, accepted", [
    ("none", False), ("gdb,perf-map", False), ("jitdump,requests", True), ("all", True)])
def test_jit_sources(sources, accepted):
    result = play("register f 0 32 trace 0", f"--jit-sources={sources}")
    assert (result.stdout, stub_names(result)) == (("1", ["f"]) if accepted else ("0", ["???"]))
    assert "Warning" not in result.stderr


@pytest.mark.parametrize("sources", ["", "perfmap", "all,gdb"])
def test_bad_jit_sources(sources):
    assert "Expected all, none, or" in play("", f"--jit-sources={sources}", status=1).stderr


@pytest.mark.parametrize("switch, accepted", [("-UNVALGRIND", "2\n"), ("-DNVALGRIND", "0\n")])
@pytest.mark.parametrize("language", [("gcc", "-std=c89"), ("g++", "-xc++", "-std=c++98")])
def test_the_header_compiles_cleanly(language, switch, accepted):
    run(*language, switch, "-Wall", "-Wextra", "-Wshadow", "-pedantic", "-Werror",
        f"-I{BUILD}/include", GUESTS / "all_macros.c", "-o", "program")
    assert run("./program").stdout == "0\n"
    assert valgrind("./program", tool="none").stdout == accepted


def test_valgrind_h_alone_has_the_first_two_macros():
    program = guest("plain_header.c", "-Werror")
    run(program, status=1)
    valgrind(program, tool="none", status=0)
