# SPDX-License-Identifier: GPL-2.0-or-later
"""Objects announced through __jit_debug_register_code."""

import pytest
from formats import elf_object
from harness import guest, valgrind
from publishing import CODE, names, publish, saved
from scripted_jit import stub_names


def link(entry, name, offset=0):
    return "link", entry, saved(elf_object(CODE + offset, [(name, 0, 32)]))


@pytest.mark.parametrize("tool, options", [
    ("none", []), ("memcheck", ["--jit=yes"]), ("callgrind", []), ("cachegrind", []),
    ("helgrind", []), ("drd", []), ("massif", []), ("dhat", []), ("lackey", []), ("jitreg", [])])
def test_registered_withdrawn_and_replaced(tool, options):
    assert names(*link(0, "a"), "notify", "trace", 0, "unlist", 0, "notify", "trace", 0,
                 *link(0, "b"), "notify", "trace", 0,
                 tool=tool, options=options) == ["a", "???", "b"]


def test_a_hook_that_is_one_instruction_in_a_stripped_program():
    program = guest("channels/publisher.c", "-O2", "-fno-optimize-sibling-calls", "-rdynamic", "-s")
    result = valgrind(program, *link(0, "a"), "notify", "trace", 0, tool="none")
    assert ": a (in [jit])" in result.stderr


def test_one_call_stands_for_several_changes():
    traces = "trace", 0, "trace", 64
    assert names(*link(0, "a"), *link(1, "b", 64), "notify", *traces,
                 "unlist", 0, "unlist", 1, "notify", *traces) == ["a", "b", "???", "???"]


def test_withdrawing_an_object_spares_a_newer_one_in_its_place():
    assert names(*link(0, "a"), "notify", *link(1, "b"), "notify", "unlist", 0, "notify",
                 "trace", 0) == ["b"]


def test_a_long_list():
    script = [word for i in range(500) for word in (*link(i, f"f{i}", 32 * i), "notify")]
    assert names(*script, "unlist", 7, "notify", "trace", 0, "trace", 7 * 32,
                 "trace", 499 * 32) == ["f0", "???", "f499"]


@pytest.mark.parametrize("contents, cause", [
    (elf_object(CODE, [("a", 0, 32)])[:-1], "the section headers lie outside the object"),
    (b"\x7fELF", "the ELF header is cut off")], ids=["sections", "header"])
def test_a_bad_object_is_counted(contents, cause):
    result = publish("link", 0, saved(contents), *link(1, "b", 64), "notify",
                     "trace", 0, "trace", 64)
    assert stub_names(result) == ["???", "b"]
    assert "GDB interface: 1 read, 1 rejected" in result.stderr and cause in result.stderr


def test_an_object_in_a_private_format_is_passed_over():
    result = publish("link", 0, saved(b"not ELF"), "notify", "trace", 0)
    assert "without a name" in result.stderr and "GDB interface" not in result.stderr


def test_a_wild_pointer_in_the_list():
    assert names(*link(0, "a"), "point", 0, 8, "notify", "trace", 0) == ["a"]


def test_it_can_be_turned_off():
    assert names(*link(0, "a"), "notify", "trace", 0, options=["--jit-sources=requests"]) == ["???"]
