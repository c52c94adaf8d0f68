# SPDX-License-Identifier: GPL-2.0-or-later
"""The registry at scale.

The bare request is the same client request under --jit-sources=none, where the core ignores it.
"""

from functools import partial

from frame import (Failed, at_most, build, combine, compare, ratio, run, settings, show, size,
                   table, targets, valgrind)

ORDERS = "ascending", "descending", "random"
SHAPES = *ORDERS, "nested"
NAME_BYTES = 16  # with its NUL


def registrations(order, count, sources="all"):
    """Gives the microseconds of a request, and the bytes that the process grew by."""
    command = valgrind("none", f"--jit-sources={sources}", "./registrations", order, count)
    accepted, wall, cpu, growth = map(float, run(command).stdout.split())
    requests = count if order == "replace" else 2 * count
    if accepted != (requests if sources == "all" else 0):
        raise Failed(f"{accepted:.0f} of {requests} requests in {order} order were accepted")
    return (cpu if settings.cpu else wall) * 1e6 / requests, growth


def microseconds_each(*arguments):
    return registrations(*arguments)[0]


def speed(count):
    peers = {(order, scale): partial(microseconds_each, order, scale * count)
             for order in SHAPES for scale in (1, 10)}
    costs = compare({"bare": partial(microseconds_each, "random", count, "none"), **peers})
    beyond = {key: combine(lambda cost, bare: cost - bare, costs[key], costs["bare"])
              for key in peers}
    table(f"A registration or unregistration, beyond the bare {show(costs['bare'], 'µs')}",
          ["Order", f"{count:,} entries", f"{10 * count:,} entries"],
          [[order, show(beyond[order, 1], "µs"), show(beyond[order, 10], "µs")]
           for order in SHAPES])
    return [row for order in ORDERS for row in (
        at_most(f"A request, {order}", beyond[order, 1], 3, "µs"),
        at_most(f"Ten times as many, {order}",
                [10 * each for each in ratio(beyond[order, 10], beyond[order, 1])], 13, "×"))]


def memory(count):
    rows = [at_most(f"An entry beyond its name, {order}",
                    [registrations(order, count)[1] / count - NAME_BYTES], 100, "bytes")
            for order in ORDERS]
    return [*rows, at_most(f"Growth in {10 * count:,} replacements of 100 ranges",
                           [registrations("replace", 10 * count)[1] / 1e6], 1, "MB")]


def main():
    build("registrations.c")
    count = size(1_000_000, quick=10_000)
    targets(speed(count) + memory(count))
