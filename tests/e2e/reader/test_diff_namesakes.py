# SPDX-License-Identifier: GPL-2.0-or-later
"""`jitreg diff` keeps static functions of one name apart, and finds each in the other build."""

import re
from pathlib import Path

import pytest

from harness import guest, jitreg, valgrind


def build_and_record(directory, calls):
    """Each file of `calls` has a static `helper`, which it calls so many times."""
    # Valgrind joins neighbouring code that has one line number, whatever its files.
    sources = {"main.c": "\nint main(void) { return 0; }"}
    for name, times in calls.items():
        sources[name] = ("static void helper(void) {}\n"
                         "__attribute__((constructor)) static void start(void)\n"
                         f"{{ for (int i = 0; i < {times}; i++) helper(); }}")
    paths = [Path(directory, name).resolve() for name in sources]
    for path, text in zip(paths, sources.values()):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n")
    valgrind("--clock=instr", f"--jitreg-out-file={directory}.trace", guest(*paths), tool="jitreg")
    return f"{directory}.trace"


@pytest.mark.parametrize("old, new, expected", [
    ({"a/util.c": 3, "b/util.c": 5, "same.c": 7, "gone.c": 1},
     {"a/util.c": 5, "b/util.c": 3, "same.c": 7, "come.c": 9},
     {("3", "5", "new/a/util.c"), ("5", "3", "new/b/util.c"), ("1", "0", "old/gone.c"),
      ("0", "9", "new/come.c")}),
    ({"here.c": 3}, {"there.c": 4}, {("3", "4", "")}),
    ({"a.c": 3}, {"a.c": 4, "b.c": 2}, {("3", "4", "new/a.c"), ("0", "2", "new/b.c")}),
], ids=["namesakes", "moved", "gains-a-namesake"])
def test_static_functions(old, new, expected):
    traces = build_and_record("old", old), build_and_record("new", new)
    output = jitreg("diff", "--sort=calls", "-F", "helper", *traces).stdout
    output = output.replace(f"{Path.cwd()}/", "")
    rows = re.findall(r"^ *(\d+) +(\d+) .* helper(?:  (\S+))?$", output, re.M)
    assert sorted(rows) == sorted(expected)
