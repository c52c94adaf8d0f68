# SPDX-License-Identifier: GPL-2.0-or-later
"""Memcheck with --jit-check=all, against Memcheck without."""

from pathlib import Path
from typing import Dict, List

from frame import (BUILD, JITREG, WORK, Failed, at_most, build, compare, ratio, run, show, size,
                   table, targets)

PEERS = "none", "all"


def cases() -> Dict[str, list]:
    Path("fib.mini").write_text("fn fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2)\n"
                                f"fn main() = fib({size(35, quick=25)})\n")
    run(["javac", "-d", "classes", WORK / "Maps.java"])
    callbacks = build("callbacks.c", "-ltcc", "-ldl")
    return {"minijit: calls": [BUILD / "minijit", "fib.mini"],
            "libtcc: callbacks from qsort": [callbacks, size(15, quick=1)],
            "LuaJIT: loops": ["luajit", WORK / "loops.lua", size(10, quick=1)],
            "Node: records": ["node", WORK / "records.js", size(10, quick=1)],
            "HotSpot: maps": ["java", "-cp", "classes", "Maps", size(10, quick=1)]}


def measure(work: list) -> Dict[str, List[float]]:
    expected = run(work).stdout

    def seconds(checks: str) -> float:
        result = run([JITREG, "run", "-q", f"--jit-check={checks}", "--", *work])
        if result.stdout != expected:
            raise Failed(f"{work[0]}, --jit-check={checks}: the output is not the native one")
        return result.seconds
    return compare({checks: lambda checks=checks: seconds(checks) for checks in PEERS})


def main() -> None:
    times = {name: measure(work) for name, work in cases().items()}
    table("Memcheck", ["Program", *(f"--jit-check={checks}" for checks in PEERS)],
          [[name, *(show(time[checks], "s") for checks in PEERS)] for name, time in times.items()])
    targets([at_most(f"With all checks, against none: {name}", ratio(time["all"], time["none"]),
                     1.2, "×") for name, time in times.items()])
