# SPDX-License-Identifier: GPL-2.0-or-later
"""Programs with no JIT, against unpatched Valgrind.

A difference of 2% needs many short rounds to show.
"""

import workloads
from frame import (BUILD, at_most, compare, ratio, run, settings, show, size, table, targets,
                   valgrind)


def main():
    run(["make", "-s", "-C", BUILD, "stock-valgrind"])
    sqlite = workloads.sqlite(size(20_000, quick=500))
    cases = {"`true`, none": ["none", "true"], "sqlite3, none": ["none", *sqlite],
             "sqlite3, Memcheck": ["memcheck", *sqlite]}
    times = {name: compare({"stock": valgrind(*case, stock=True), "ours": valgrind(*case)},
                           rounds=size(5, quick=1) * settings.rounds)
             for name, case in cases.items()}
    table("Times", ["Program and tool", "Stock", "Patched"],
          [[name, show(time["stock"], "s"), show(time["ours"], "s")]
           for name, time in times.items()])
    targets([at_most(name, ratio(time["ours"], time["stock"]), 1.02, "×")
             for name, time in times.items()])
