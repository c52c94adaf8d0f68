# SPDX-License-Identifier: GPL-2.0-or-later
"""Debug information is read only when it is needed, and is right then."""

from pathlib import Path

import pytest
from harness import GUESTS, guest, not_emulated, run, valgrind, valgrind_version


def line_of(comment):
    lines = (GUESTS / "late_lines.c").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if f"/* {comment} */" in line)


@pytest.fixture
def split_program():
    program = guest("late_lines.c", "-Wno-array-bounds")
    run("objcopy", "--only-keep-debug", "--compress-debug-sections", program, "split.debug")
    run("objcopy", "--strip-all", "--add-gnu-debuglink=split.debug", program, "split")
    return "./split"


@not_emulated(reason="objcopy is for this machine")
def test_lines_outlive_their_debug_file(split_program):
    report = valgrind(split_program, "split.debug").stderr
    assert not Path("split.debug").exists()
    assert f"overrun (late_lines.c:{line_of('the error')})" in report
    assert f"main (late_lines.c:{line_of('the call')})" in report


@pytest.mark.skipif(valgrind_version() < (3, 27), reason="older releases read it at once")
@pytest.mark.parametrize("tool, is_read", [("none", False), ("memcheck", True)])
def test_tracking_calls_does_not_read_a_programs_lines(tool, is_read):
    Path("victim").touch()
    log = valgrind("--jit=yes", "--debug-dump=line", "--trace-symtab-patt=*/late_lines",
                   guest("late_lines.c", "-Wno-array-bounds"), "victim", tool=tool).stderr
    assert ("Line Number Statements" in log) == is_read


def test_adjacent_lines_of_one_number_keep_their_files():
    Path("two.c").write_text("""int *volatile nowhere;
        int main(void) {
        #line 7 "first.c"
            nowhere = 0;
        #line 7 "second.c"
            return *nowhere;
        }""")
    report = valgrind(guest(Path("two.c").resolve()), status=-11).stderr
    assert "main (second.c:7)" in report


@pytest.mark.parametrize("tool", ["none", "memcheck"])
def test_translations_pass_the_checks_of_a_higher_sanity_level(tool):
    Path("victim").touch()
    valgrind("--sanity-level=2", "--jit=yes", guest("late_lines.c", "-Wno-array-bounds"), "victim",
             tool=tool)
    assert not Path("victim").exists()
