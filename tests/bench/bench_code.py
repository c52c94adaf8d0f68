# SPDX-License-Identifier: GPL-2.0-or-later
"""--mode=code, against --tool=none and Callgrind; how its memory and file grow; `annotate`."""

from functools import partial
from pathlib import Path

import workloads
from frame import (JITREG, WORK, Failed, at_least, at_most, compare, leaving_no_files, peak_bytes,
                   ratio, run, show, size, table, targets, valgrind)

CODE = "jitreg", "--mode=code", "--jitreg-out-file=counts"
PEERS = {"none": ("none",), "code": CODE, "callgrind": ("callgrind", "--dump-instr=yes")}


def checked_seconds(command: list[object], expected: str) -> float:
    with leaving_no_files():
        result = run(command)
    if result.stdout != expected:
        raise Failed(f"{command} printed something else than it does natively")
    return result.seconds


def measure(work: list[object]) -> dict[str, list[float]]:
    expected = run(work).stdout
    return compare({peer: partial(checked_seconds, valgrind(*tool, *work), expected)
                    for peer, tool in PEERS.items()})


def growth(rounds: int) -> list[str]:
    work = "/usr/bin/python3", "-I", "-S", WORK / "json_round_trips.py", rounds
    with leaving_no_files():
        extra = peak_bytes(valgrind(*CODE, *work)) - peak_bytes(valgrind("none", *work))
        return [str(rounds), show([extra / 1e6], "MB"),
                show([Path("counts").stat().st_size / 1e6], "MB")]


def annotating() -> dict[str, list[float]]:
    with leaving_no_files():
        return compare({
            "record": [JITREG, "record", "--mode=code", "-o", "counts", "--", *workloads.node()],
            "annotate": [JITREG, "annotate", "--jit-only", "counts"]})


def main() -> None:
    works = {"sqlite3": workloads.sqlite(), "CPython": workloads.cpython(),
             "Node": workloads.node()}
    times = {name: measure(work) for name, work in works.items()}
    table("Times", ["Peer", *times],
          [[peer, *(show(time[peer], "s") for time in times.values())] for peer in PEERS])
    table("A short and a long run of CPython", ["Rounds", "Peak memory beyond none's", "File"],
          [growth(size(10, quick=1)), growth(size(100, quick=2))])
    node = annotating()
    table("From Node to the listing of its hottest generated function", ["Command", "Time"],
          [[command, show(time, "s")] for command, time in node.items()])
    targets([
        at_most("annotate: against the run", ratio(node["annotate"], node["record"]), 0.1, "×"),
        *(at_most(f"{name}: against none", ratio(time["code"], time["none"]), 1.5, "×")
          for name, time in times.items()),
        *(at_least(f"{name}: speed-up over callgrind", ratio(time["callgrind"], time["code"]), 3,
                   "×") for name, time in times.items())])
