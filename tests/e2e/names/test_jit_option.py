# SPDX-License-Identifier: GPL-2.0-or-later
"""Unless --jit=no is given, generated code runs correctly. That leaves other code alone."""

import os
import re

import pytest
from harness import guest, need_program, run, valgrind
from tracing import amd64_only


@amd64_only
@pytest.mark.parametrize("backing", [[], ["file"]])
@pytest.mark.parametrize("tool, options, is_right", [
    ("none", [], True),
    ("none", ["--jit=no", "--jit=auto"], True),
    ("none", ["--smc-check=all-non-file"], False),
    ("none", ["--smc-check=none", "--jit=yes"], True),
    ("none", ["--jit=yes", "--smc-check=none"], False),
    ("none", ["--jit=yes", "--jit=no"], False),
    ("jitreg", [], True)])
def test_code_written_through_another_mapping(tool, options, is_right, backing):
    result = valgrind(*options, guest("two_views.c"), *backing, tool=tool)
    assert result.stdout == ("123" if is_right else "111")


@amd64_only
@pytest.mark.parametrize("tool", ["none", "memcheck"])
def test_code_in_system_v_memory(tool):
    assert valgrind(guest("two_views.c"), "shmat", tool=tool).stdout == "123"


@amd64_only
@pytest.mark.parametrize("tool, options, is_right", [
    ("none", ["--jit=no"], False),
    ("none", [], True),
    ("none", ["--jit=yes"], True),
    ("callgrind", [], True),
    ("none", ["--precise-faults=no"], False),
    ("none", ["--jit=yes", "--px-default=unwindregs-at-mem-access"], False),
    ("jitreg", [], True)])
def test_registers_at_a_fault(tool, options, is_right):
    assert (valgrind(*options, guest("fault_registers.c"), tool=tool).stdout == "7") == is_right


@amd64_only
@pytest.mark.parametrize("way", ["text", "text-flipped", "text-left-writable", "file", "zero"])
def test_code_written_over_a_files_pages(way):
    program = guest("faults/overwritten.c")
    assert run(program, way).stdout == "1 2 3 7"
    assert valgrind(program, way, tool="none").stdout == "1 2 3 7"


def test_a_bad_value_is_refused():
    assert "Expected auto, yes or no" in valgrind("--jit=maybe", "true", status=1).stderr


def translated(*arguments):
    """How many blocks were translated and discarded, with their sizes before and after."""
    stats = valgrind("--stats=yes", *arguments, tool="none").stderr
    found = re.findall(r"transtab: (?:new|discarded) .*", stats)
    assert len(found) == 2
    return found


def test_a_program_that_generates_no_code_is_translated_as_under_no():
    """Neither executable stacks, nor a library whose text is relocated, nor the clock counts."""
    library = guest("no_jit.c", "-shared", "-fPIC", "-DLIBRARY", "-Wl,-z,notext")
    program = guest("no_jit.c", library, "-Wl,-z,execstack")
    assert translated(program) == translated("--jit=no", program)
    assert translated(program) != translated("--jit=yes", program)


def test_ordinary_code_gets_no_extra_care():
    stats = valgrind("--jit=yes", "--stats=yes", guest("channels/publisher.c", "-O0"),
                     tool="none").stderr
    assert re.search(r"transtab: new .* \[0 scs\]", stats)
    assert re.search(r"AllRegs 0,", stats)


def test_a_program_behind_several_links_finds_itself():
    program = os.path.realpath(need_program("readlink"))
    os.mkdir("directory")
    os.symlink(program, "directory/second")
    os.symlink("second", "directory/readlink")
    assert valgrind("directory/readlink", "/proc/self/exe", tool="none").stdout == program + "\n"
