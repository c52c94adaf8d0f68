# SPDX-License-Identifier: GPL-2.0-or-later
"""`jitreg report`, against `uftrace report`."""

import workloads
from frame import JITREG, at_least, compare, ratio, run, show, table, targets, valgrind


def main():
    run(valgrind("jitreg", "--jitreg-out-file=trace", *workloads.fib()))
    run(["uftrace", "record", *workloads.fib("-pg")])
    times = compare({"jitreg": [JITREG, "report", "trace"], "uftrace": ["uftrace", "report"]})
    table("Each on its own trace of fib", ["Reader", "Time"],
          [[name, show(time, "s")] for name, time in times.items()])
    targets([at_least("Speed-up", ratio(times["uftrace"], times["jitreg"]), 15, "×")])
