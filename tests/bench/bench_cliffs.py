# SPDX-License-Identifier: GPL-2.0-or-later
"""Things whose cost must not grow with the code that has run."""

from functools import partial
from pathlib import Path

from frame import at_most, build, compare, ratio, run, show, size, table, targets, valgrind

TOOLS = {"none": ["none"], "jitreg": ["jitreg", "--jitreg-out-file=trace"]}
KINDS = {"data": "Map and unmap 256 KB", "scratch": "The same, executable",
         "code": "The same, and run it", "patch": "Rewrite a function",
         "flip": "Flip 64 KB of code to writable and back"}


def microseconds(tool, *work):
    return float(run(valgrind(*TOOLS[tool], *work)).stdout)


def make_plugin():
    Path("needed.c").write_text("int needed(void) { return 41; }\n")
    Path("plugin.c").write_text("int needed(void);\nint plugin(void) { return needed() + 1; }\n")
    needed = build(Path("needed.c").resolve(), "-shared", "-fPIC", name="libneeded.so")
    return build(Path("plugin.c").resolve(), "-shared", "-fPIC", needed, name="plugin.so")


def main():
    program = build("cliffs.c")
    many = size(50_000, quick=2000)
    rows, verdicts = [], []
    for kind, title in KINDS.items():
        rounds = size(200 if kind == "flip" else 10_000, quick=50)
        for tool in TOOLS:
            times = compare({count: partial(microseconds, tool, program, kind, count, rounds)
                             for count in (1, many)})
            rows.append([title, tool, show(times[1], "µs"), show(times[many], "µs")])
            verdicts.append(at_most(f"{title}, {tool}: {many:,} functions against one",
                                    ratio(times[many], times[1]), 2, "×"))
    table("Beside generated functions that have run", ["Round", "Tool", "One", f"{many:,}"], rows)

    work = program, "plugin", 1, size(500, quick=20), make_plugin()
    times = compare({tool: partial(microseconds, tool, *work) for tool in TOOLS})
    verdicts.append(at_most("Open and close a plugin with a dependency, against none",
                            ratio(times["jitreg"], times["none"]), 2, "×"))
    targets(verdicts)
