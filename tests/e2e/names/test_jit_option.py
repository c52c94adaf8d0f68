# SPDX-License-Identifier: GPL-2.0-or-later
"""--jit=yes makes generated code run correctly, and leaves other code alone."""

import os
import re

import pytest
from harness import guest, need_program, valgrind
from tracing import amd64_only


@amd64_only
@pytest.mark.parametrize("backing", [[], ["file"]])
@pytest.mark.parametrize("tool, options, is_right", [
    ("none", [], False),
    ("none", ["--jit=yes"], True),
    ("none", ["--smc-check=none", "--jit=yes"], True),
    ("none", ["--jit=yes", "--smc-check=none"], False),
    ("none", ["--jit=yes", "--jit=no"], False),
    ("jitreg", [], True)])
def test_code_written_through_another_mapping(tool, options, is_right, backing):
    result = valgrind(*options, guest("two_views.c"), *backing, tool=tool)
    assert result.stdout == ("123" if is_right else "111")


@amd64_only
@pytest.mark.parametrize("tool, options, is_right", [
    ("none", [], False),
    ("none", ["--jit=yes"], True),
    ("callgrind", ["--jit=yes"], True),
    ("none", ["--jit=yes", "--px-default=unwindregs-at-mem-access"], False),
    ("jitreg", [], True)])
def test_registers_at_a_fault(tool, options, is_right):
    assert (valgrind(*options, guest("fault_registers.c"), tool=tool).stdout == "7") == is_right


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
