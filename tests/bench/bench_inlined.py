# SPDX-License-Identifier: GPL-2.0-or-later
"""How the cost of inlined ranges grows, for methods as HotSpot compiles them."""

from functools import partial

from frame import (Failed, at_most, build, compare, peak_bytes, ratio, run, settings, show, size,
                   table, targets, valgrind)

REQUESTS = 300  # for each method


def command(methods):
    return valgrind("none", "./inlined_ranges", methods)


def microseconds_each(methods):
    accepted, *seconds = map(float, run(command(methods)).stdout.split())
    if accepted != REQUESTS * methods:
        raise Failed(f"{accepted:.0f} of {REQUESTS * methods} requests were accepted")
    return seconds[settings.cpu] * 1e6 / accepted


def main():
    build("inlined_ranges.c")
    few = size(2000, quick=100)
    many = 10 * few
    costs = compare({methods: partial(microseconds_each, methods) for methods in (few, many)})
    growth = (peak_bytes(command(many)) - peak_bytes(command(few))) / (many - few)
    table("Inlined calls, with 100 ranges and 50 distinct calls in each method",
          ["Methods", "A request"], [[f"{n:,}", show(costs[n], "µs")] for n in (few, many)])
    targets([at_most("Ten times as many", [10 * each for each in ratio(costs[many], costs[few])],
                     13, "×"),
             at_most("Peak memory for each further method", [growth / 1000], 10, "KB")])
