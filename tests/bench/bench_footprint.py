# SPDX-License-Identifier: GPL-2.0-or-later
"""The tracer's start-up, memory and file size."""

import json
import resource
from functools import partial
from pathlib import Path

import workloads
from frame import (JITREG, WORK, at_most, combine, compare, peak_bytes, ratio, run, settings, size,
                   targets, valgrind)


def tracing(*arguments):
    return valgrind("jitreg", "--jitreg-out-file=trace", *arguments)


def start_up(work, rounds):
    times = compare({"none": valgrind("none", *work), "ours": tracing(*work)}, rounds)
    return at_most(f"Start-up of `{' '.join(work)}`, against none",
                   ratio(times["ours"], times["none"]), 1.15, "×")


def extra_megabytes(work):
    peaks = compare({"none": partial(peak_bytes, valgrind("none", *work)),
                     "ours": partial(peak_bytes, tracing(*work))}, rounds=1)
    return combine(lambda ours, none: (ours - none) / 1e6, peaks["ours"], peaks["none"])


def megabytes_at_the_end(rounds):
    """Not the peak, which in a short run is that of reading debug information."""
    script = (f"exec(open({str(WORK / 'json_round_trips.py')!r}).read()); "
              "print(open('/proc/self/statm').read().split()[1])")
    pages = run(tracing("/usr/bin/python3", "-I", "-S", "-c", script, rounds)).stdout.split()[-1]
    return int(pages) * resource.getpagesize() / 1e6


def bytes_an_event():
    """Of the latest trace. Only entries and exits count as events, but every byte counts."""
    report = json.loads(run([JITREG, "report", "--format=json", "trace"]).stdout)
    return [Path("trace").stat().st_size / (2 * sum(row["calls"] for row in report["functions"]))]


def main():
    rows = [start_up(["true"], size(5, quick=1) * settings.rounds),
            start_up(["node", "-e", "0"], settings.rounds)]
    for name, work in ("sqlite3", workloads.sqlite()), ("CPython", workloads.cpython()):
        rows += [at_most(f"Peak memory over none, with names, {name}", extra_megabytes(work), 32,
                         "MB"),
                 at_most(f"An event, time, {name}", bytes_an_event(), 2.5, "bytes")]
        run(tracing("--clock=instr", *work))
        rows.append(at_most(f"An event, instr, {name}", bytes_an_event(), 0.7, "bytes"))
    short, long = (megabytes_at_the_end(times * size(15, quick=1)) for times in (1, 10))
    rows.append(at_most("Growth of memory in a run ten times as long, CPython", [long - short], 2,
                        "MB"))
    targets(rows)
