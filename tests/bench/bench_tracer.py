# SPDX-License-Identifier: GPL-2.0-or-later
"""The tracer's modes, against other tools."""

from functools import partial

import workloads
from frame import (BUILD, Failed, at_least, at_most, compare, geometric_mean, leaving_no_files,
                   ratio, run, show, table, targets, valgrind)

REAL_PROGRAMS = "sqlite3", "CPython", "bzip2"
STOCK = "stock none"

# The tool and its options, for all programs; and for the real ones only.
PEERS = {"none": ["none"], "trace, time": ["jitreg"], "trace, instr": ["jitreg", "--clock=instr"],
         "callgrind": ["callgrind"]}
MODE_PEERS = {
    "collection off": ["jitreg", "--collect-atstart=no"],
    **{mode: ["jitreg", f"--mode={mode}"] for mode in ("ring", "profile", "sample", "bbv")},
    "exp-bbv": ["exp-bbv"]}


def checked_seconds(command, expected):
    with leaving_no_files():
        result = run(command)
    if result.stdout != expected:
        raise Failed(f"{command} printed something else than it does natively")
    return result.seconds


def measure(name, work):
    tools = {**PEERS, **(MODE_PEERS if name in REAL_PROGRAMS else {})}
    commands = {"native": work, STOCK: valgrind("none", *work, stock=True),
                **{peer: valgrind(*tool, *work) for peer, tool in tools.items()}}
    if name == "fib":
        commands["uftrace"] = ["uftrace", "record", *workloads.fib("-pg", name="fib-pg")]
    expected = run(work).stdout
    return compare({peer: partial(checked_seconds, command, expected)
                    for peer, command in commands.items()})


def print_tables(times):
    peers = ["native", STOCK, *PEERS, "uftrace", *MODE_PEERS]

    def rows(cell):
        return [[peer, *(cell(time, peer) if peer in time else "" for time in times.values())]
                for peer in peers]
    table("Times", ["Peer", *times], rows(lambda time, peer: show(time[peer], "s")))
    table("Against stock `--tool=none`", ["Peer", *times],
          rows(lambda time, peer: show(ratio(time[peer], time[STOCK]), "×")))


def main():
    run(["make", "-s", "-C", BUILD, "stock-valgrind"])
    works = {"fib": workloads.fib(), "sqlite3": workloads.sqlite(), "CPython": workloads.cpython(),
             "bzip2": workloads.bzip2(), "Node": workloads.node(), "8 threads": workloads.threads()}
    times = {name: measure(name, work) for name, work in works.items()}
    print_tables(times)

    def mean(above, below):
        return geometric_mean([ratio(times[name][above], times[name][below])
                               for name in REAL_PROGRAMS])
    traces = "trace, time", "trace, instr"
    targets([
        *(at_most(f"{peer}: against {STOCK}", mean(peer, STOCK), 1.1, "×") for peer in traces),
        *(at_least(f"{peer}: speed-up over callgrind", mean("callgrind", peer), 6, "×")
          for peer in traces),
        at_least("trace, time: speed-up over uftrace, on fib",
                 ratio(times["fib"]["uftrace"], times["fib"]["trace, time"]), 4, "×"),
        *(at_most(f"{peer}: against a trace", mean(peer, "trace, time"), 1, "×")
          for peer in ("ring", "profile")),
        *(at_most(f"{peer}: against {STOCK}", mean(peer, STOCK), 1.1, "×")
          for peer in ("collection off", "sample")),
        at_least("bbv: speed-up over exp-bbv", mean("exp-bbv", "bbv"), 3, "×"),
    ], f"Targets: geometric means over {', '.join(REAL_PROGRAMS)}")
