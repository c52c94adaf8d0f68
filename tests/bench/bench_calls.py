# SPDX-License-Identifier: GPL-2.0-or-later
"""Memcheck with --jit-unwind=calls, against Memcheck without it."""

import workloads
from frame import WORK, at_most, build, compare, ratio, show, size, table, targets, valgrind


def tracked_fib(name, *flags):
    """Without unwind data, every call is tracked as in generated code: the worst case."""
    return [build("fib.c", "-O0", "-fno-asynchronous-unwind-tables", "-g0", *flags, name=name),
            size(35, quick=22)]


def main():
    programs = {
        "fib": workloads.fib(),
        "fib, no unwind data": tracked_fib("framed"),
        "fib, no unwind data or frame pointer": tracked_fib("frameless", "-fomit-frame-pointer"),
        "sqlite3": workloads.sqlite(size(50_000, quick=500)),
        "Node": ["node", WORK / "objects.js", size(50, quick=1)],
    }
    times = {name: compare({unwind: valgrind("memcheck", f"--jit-unwind={unwind}", *program)
                            for unwind in ("info", "calls")})
             for name, program in programs.items()}
    table("Times under Memcheck", ["Program", "`info`", "`calls`"],
          [[name, show(time["info"], "s"), show(time["calls"], "s")]
           for name, time in times.items()])
    targets([at_most(name, ratio(time["calls"], time["info"]), 1.15, "×")
             for name, time in times.items()])
