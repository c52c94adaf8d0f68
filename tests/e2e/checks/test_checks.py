# SPDX-License-Identifier: GPL-2.0-or-later
"""--jit-check finds a JIT's mistakes as ordinary errors, and wild jumps are traced back."""

import re
from pathlib import Path
from typing import List, Tuple
from xml.etree import ElementTree

import pytest

from formats import dump_header, dump_load, dump_move, elf_object
from harness import MACHINE, guest, run, valgrind
from publishing import CODE, DUMP, publish, saved

AMD64 = MACHINE == "x86_64"
SAVED, OTHER, SP = ("r12", "the direction flag", "rsp") if AMD64 else ("x20", "d8", "sp")
ONE_OF_EACH = "unregistered", "clobbered", "misaligned"
HEADLINES = ["Call of retired code: old<&>",
             f"Return to compiled code with {SAVED} changed: gen_clobbers",
             "Call of compiled code with a misaligned stack: gen_misaligns"]

Line = Tuple[str, List[str]]


def bugs(*scenarios: str, options: tuple = ("--jit-check=all",), tool: str = "none",
         status: int = 9) -> str:
    result = valgrind("-q", "--error-exitcode=9", *options, guest("checks/bugs.c"), *scenarios,
                      tool=tool, status=status)
    assert result.stdout == ("" if status < 0 else "done\n")
    return result.stderr


def messages(text: str) -> List[List[Line]]:
    """Each message as its lines, and each line with the functions of the stack below it."""
    found = [[]]
    for line in re.findall(r"^==\d+== (.*)", text, re.M):
        frame = re.match(r" +(?:at|by) 0x\w+: (\S+)", line)
        if frame:
            found[-1][-1][1].append(frame[1])
        elif line:
            found[-1].append((line.strip(), []))
        else:
            found.append([])
    return [message for message in found if message]


def headlines(text: str) -> List[str]:
    return [message[0][0] for message in messages(text)]


# ---- Findings ----

def test_retired_code_shows_its_name_its_caller_and_its_past():
    unregistered, sealed, moved, on_stack, partly_reused = messages(bugs(
        "unregistered", "sealed", "moved", "on_stack", "partly_reused"))
    (what, where), (fate, retired), (_, registered) = unregistered
    assert (what, where) == (HEADLINES[0], ["old<&>", "enter", "unregistered", "main"])
    assert re.search(r"is 0 bytes inside code of size \d+ that was unregistered$", fate)
    assert retired == ["retire", "unregistered", "main"]
    assert registered == ["put", "unregistered", "main"]
    assert sealed[0] == ("Call of retired code: gen_one", ["gen_one", "enter", "sealed", "main"])

    assert moved[0][1] == ["gen_one", "gen_calls", "enter", "moved", "main"]
    old, new = (int(address, 16) for address in re.findall(r"0x\w+", moved[1][0]))
    assert "was moved to" in moved[1][0] and new == old + 256 and moved[1][1] == ["moved", "main"]

    stack = ["gen_calls", "enter", "on_stack", "main"]
    assert on_stack[0] == ("Return into retired code: gen_calls", stack)
    assert on_stack[1][1] == ["retire", *stack]
    assert partly_reused[0][0] == on_stack[0][0]


def test_other_channels_retire_code_too():
    dump = saved(dump_header() + dump_load("dumped", CODE + 64, 32))
    result = publish(
        "link", 0, saved(elf_object(CODE, [("linked", 0, 32)])), "notify", "trace", 0,
        "unlist", 0, "notify", "trace", 0,
        "create", DUMP, "unlink", DUMP, "announce", "trace", 64, "copy", dump,
        "copy", saved(dump_move(CODE + 64, CODE + 128, 32)), "trace", 128, "trace", 64,
        options=["--jit-check=stale"])
    errors = re.findall(r"^==\d+== Call of.*?== \n", result.stderr, re.M | re.S)
    linked, dumped = messages("".join(errors))
    assert linked[0][0] == "Call of retired code: linked"
    assert [stack[0] for _, stack in linked[1:]] == ["__jit_debug_register_code"] * 2
    assert dumped[0][0] == "Call of retired code: dumped"
    assert [stack for _, stack in dumped[1:]] == [[], []] and "by a jitdump" in dumped[2][0]


def test_a_move_that_is_read_after_new_code_came_retires_nothing():
    result = publish(
        "create", DUMP, "unlink", DUMP, "announce",
        "copy", saved(dump_header() + dump_load("dumped", CODE + 64, 32)), "trace", 0,
        "trace", 64, "copy", saved(dump_move(CODE + 64, CODE + 128, 32)), "trace", 128, "trace", 64,
        options=["--jit-check=stale"])
    assert "dumped (in [jit])" in result.stderr and "retired code" not in result.stderr


def test_a_changed_register_is_shown_with_both_values():
    kept, other, by_c, by_jump, shifted = messages(bugs(
        "clobbered", "clobbered_other", "clobbered_after_tail_calls", "shifted"))
    assert kept == [(HEADLINES[1], ["gen_clobbers", "shielded", "clobbered", "main"]),
                    (f"{SAVED} was 0x55 at the call, and is 0x77 at the return", [])]
    assert f"with {OTHER} changed: gen_clobbers_other" in other[0][0]
    assert other[1][0] == ("DF was 0x0 at the call, and is 0x1 at the return" if AMD64 else
                           "d8 was 0x55 at the call, and is 0x0 at the return")
    assert by_c[0] == (HEADLINES[1],
                       ["gen_clobbers", "shielded", "clobbered_after_tail_calls", "main"])
    assert by_jump[0][0].endswith("gen_second") and by_jump[2][0] == "The call was to gen_jumps"
    assert shifted[0] == (f"Return to compiled code with {SP} changed: gen_shifts",
                          ["gen_shifts", "shielded", "shifted", "main"])
    before, after = (int(value, 16) for value in re.findall(r"0x\w+", shifted[1][0]))
    assert after == before + 16


def test_a_misaligned_call_names_both_functions():
    direct, by_stub = messages(bugs("misaligned", "misaligned_through_stub"))
    assert direct[0] == (HEADLINES[2], ["gen_misaligns", "enter", "misaligned", "main"])
    assert re.fullmatch(rf"{SP} is 0x\w+8 at the call of nothing, 8 bytes above a multiple of 16",
                        direct[1][0])
    assert by_stub[0][0].endswith("stack: gen_misaligns_to_next")


@pytest.mark.parametrize("tool", ["none", "jitreg"])
def test_correct_code_and_a_handled_jump_give_nothing(tool):
    options = "--jit-check=all", "--sanity-level=2"
    assert bugs("not_stale", "conforming", "handled", options=options, tool=tool, status=0) == ""


# ---- They are ordinary errors ----

@pytest.mark.parametrize("options, expected", [
    ((), []), (("--jit-check=stale",), HEADLINES[:1]), (("--jit-check=abi",), HEADLINES[1:]),
    (("--jit-check=all", "--jit-check=none"), []),
    (("--jit-check=abi,stale", "--jit=no"), HEADLINES)])
def test_the_option_chooses_the_checks(options, expected):
    assert headlines(bugs(*ONE_OF_EACH, options=options, status=9 if expected else 0)) == expected


@pytest.mark.parametrize("value", ["", "yes", "stale,wild"])
def test_a_bad_list_is_refused(value):
    result = valgrind(f"--jit-check={value}", "true", tool="none", status=1)
    assert "a comma-separated list from stale and abi" in result.stderr


@pytest.mark.parametrize("tool", [
    "memcheck", "jitreg", *(pytest.param(tool, marks=pytest.mark.full)
                            for tool in ("helgrind", "drd", "callgrind", "massif"))])
def test_generated_suppressions_suppress(tool):
    own = ["bad_free"] if tool == "memcheck" else []
    options = "--jit-check=all", "--gen-suppressions=all"
    text = bugs(*ONE_OF_EACH, *own, options=options, tool=tool)
    assert [line for line in headlines(text) if "code" in line] == HEADLINES
    suppressions = re.findall(r"^{\n.*?^}\n", text, re.M | re.S)
    assert len(suppressions) == 3 + len(own)
    assert ":JitStale\n   fun:old<&>\n   fun:enter\n" in suppressions[0]
    Path("all.supp").write_text("".join(suppressions))
    options = "--jit-check=all", "--suppressions=all.supp"
    text = bugs(*ONE_OF_EACH, *own, "on_stack", options=options, tool=tool)
    assert headlines(text) == ["Return into retired code: gen_calls"]


def test_suppressions_are_accepted_without_the_option():
    Path("s.supp").write_text("{\nname\nMemcheck:JitStale\n...\nfun:main\n}\n")
    text = bugs("bad_free", options=("--suppressions=s.supp",), tool="memcheck")
    assert "Invalid free" in text


@pytest.mark.parametrize("tool", [pytest.param("memcheck", marks=pytest.mark.full), "jitreg"])
def test_xml(tool):
    options = "--xml=yes", "--xml-file=out.xml", "--gen-suppressions=all", "--jit-check=all"
    bugs(*ONE_OF_EACH, "wild_call", options=options, tool=tool, status=-11)
    root = ElementTree.parse("out.xml").getroot()
    errors = root.findall("error")[:3]
    kinds = [error.findtext("kind") for error in errors]
    assert kinds == ["JitStale", "JitRegister", "JitAlignment"]
    assert [error.findtext("what") for error in errors] == HEADLINES
    assert [stack.findtext("frame/fn") for stack in errors[0].findall("stack")] == [
        "old<&>", "retire", "put"]
    assert errors[0].findtext("suppression/sframe/fun") == "old<&>"
    assert root.findtext("fatal_signal/auxwhat") == "Generated code called that address"
    assert root.findall("fatal_signal/stack")[1].findtext("frame/fn") == "gen_calls"


def test_a_warm_translation_cache_finds_the_same():
    options = "--jit-check=all", "--translation-cache=cache", "--translation-cache-check=yes"
    for _ in "cold", "warm":
        text = bugs(*ONE_OF_EACH, options=options)
        assert headlines(text)[:3] == HEADLINES
    assert re.search(r"cache: [1-9][\d,]* blocks", text) and ", 0 differed" in text


# ---- Wild jumps ----

@pytest.mark.parametrize("scenario, verb, function", [
    ("wild_jump", "jumped to", "gen_hops"), ("wild_call", "called", "gen_calls"),
    ("wild_return", "returned to", "gen_smashes"), ("wild_data", "jumped to", "gen_jumps"),
    ("wild_end", "ran on into", "gen_slides")])
def test_a_wild_jump_needs_no_option(scenario, verb, function):
    run(guest("checks/bugs.c"), scenario, status=-11)
    text = bugs(scenario, options=(), status=-11)
    [message] = messages(text)
    assert (f"Generated code {verb} that address", [function, "enter", scenario, "main"]) in message
    assert re.search(rf"that address\n.* at 0x\w+: {function} \(source.x:7\)", text)
    assert "last jumps" not in text


def test_a_crash_handler_that_returns_does_not_hide_the_jump():
    assert "Generated code called that" in bugs("handled_in_vain", options=(), status=-11)


@pytest.mark.parametrize("scenarios", [("handled", "wild_in_c"), ("bad_load",)])
def test_other_crashes_are_not_blamed_on_a_jump(scenarios):
    text = bugs(*scenarios, status=-11)
    assert "at address 0x10" in text and "enerated code" not in text


def test_the_checks_add_the_last_jumps():
    text = bugs("on_stack", "wild_jump", tool="jitreg", status=-11)
    jumps = re.findall(r" (\w+) from 0x\w+: (\S+).* to 0x\w+: (\S+)", text)
    assert jumps == [("jump", "gen_hops", "???"), *[("jump", "gen_hops", "gen_hops")] * 2,
                     ("return", "???", "enter"), ("call", "code", "retire")]
