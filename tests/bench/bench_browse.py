# SPDX-License-Identifier: GPL-2.0-or-later
"""The time until `jitreg browse` shows its first screen, against `jitreg report`."""

import contextlib
import os
import pty
import subprocess
import time

import workloads
from frame import (JITREG, ROOT, Failed, at_most, compare, leaving_no_files, ratio, run, settings,
                   show, size, table, targets, valgrind)


def open_browser() -> float:
    ours, theirs = pty.openpty()
    start = time.perf_counter()
    process = subprocess.Popen([JITREG, "browse", "trace"], stdin=theirs, stdout=theirs,
                               stderr=theirs, env={**os.environ, "TERM": "xterm"})
    os.close(theirs)
    screen, elapsed = b"", None
    with contextlib.suppress(OSError):  # how a terminal says that its other end is closed
        while part := os.read(ours, 65536):
            screen += part
            if elapsed is None and b"q quit" in screen:
                elapsed = time.perf_counter() - start
                os.write(ours, b"q")
    _, process.returncode, usage = os.wait4(process.pid, 0)
    os.close(ours)
    if process.returncode != 0 or elapsed is None:
        raise Failed(f"jitreg browse\n{screen[-1000:]!r}")
    return usage.ru_utime + usage.ru_stime if settings.cpu else elapsed


def main() -> None:
    script = size([ROOT / "docs/examples/orders.js"], quick=["--version"])
    recorders = {
        "sqlite3": valgrind("jitreg", "--jitreg-out-file=trace", *workloads.sqlite()),
        "Node": [JITREG, "record", "-o", "trace", "--", "node", *script]}
    times = {}
    for name, recorder in recorders.items():
        with leaving_no_files():
            run(recorder)
            times[name] = compare({"browse": open_browser, "report": [JITREG, "report", "trace"]})
    table("Opening a trace", ["Trace of", "browse", "report"],
          [[name, show(each["browse"], "s"), show(each["report"], "s")]
           for name, each in times.items()])
    targets([at_most(f"browse against report, {name}", ratio(each["browse"], each["report"]), 1.5,
                     "×") for name, each in times.items()])
