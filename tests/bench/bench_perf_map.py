# SPDX-License-Identifier: GPL-2.0-or-later
"""What a perf map of a million lines adds to a run, against sorting the same file."""

import random
from pathlib import Path

from frame import at_most, combine, compare, ratio, show, size, table, targets, valgrind


def write_map(path, places):
    Path(path).write_text("".join(f"{0x7f0000000000 + 64 * i:x} 40 JS:*function{i} app.js:{i}\n"
                                  for i in places))


def main():
    count = size(1_000_000, quick=10_000)
    orders = {"ascending": range(count), "random": random.Random(1).sample(range(count), count)}
    rows, verdicts = [], []
    for order, places in orders.items():
        write_map(order, places)
        times = compare({"sort": ["env", "LC_ALL=C", "sort", order, "-o", "sorted"],
                         "without": valgrind("none", "true"),
                         "with": valgrind("none", f"--jit-symbols={order}", "true")})
        added = combine(lambda a, b: a - b, times["with"], times["without"])
        rows.append([order, show(added, "s"), show(times["sort"], "s")])
        verdicts.append(at_most(f"Against sort, {order}", ratio(added, times["sort"]), 2, "×"))
    table(f"A perf map of {count:,} lines", ["Order", "Added to the run", "`LC_ALL=C sort`"], rows)
    targets(verdicts)
