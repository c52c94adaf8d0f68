# SPDX-License-Identifier: GPL-2.0-or-later
"""Tracing with --values, against tracing without it."""

import workloads
from frame import (at_most, compare, leaving_no_files, ratio, run, show, size, table, targets,
                   valgrind)


def traced(program: list, *options: str):
    def seconds() -> float:
        with leaving_no_files():
            return run(valgrind("jitreg", *options, *program)).seconds
    return seconds


def main() -> None:
    programs = {"fib": (workloads.fib(), "fib:i32->i64"),
                "sqlite3": (workloads.sqlite(size(50_000, quick=500)), "malloc:u64->ptr")}
    times = {name: compare({"without": traced(program),
                            "unmatched": traced(program, "--values=exit:i32"),
                            "matched": traced(program, f"--values={busy}")})
             for name, (program, busy) in programs.items()}
    table("Times with --values",
          ["Program", "Without", "For `exit` alone", "For a busy function", "Which"],
          [[name, *(show(figure, "s") for figure in time.values()), f"`{programs[name][1]}`"]
           for name, time in times.items()])
    targets([at_most(f"{name}, in functions that do not match",
                     ratio(time["unmatched"], time["without"]), 1.03, "×")
             for name, time in times.items()])
