# SPDX-License-Identifier: GPL-2.0-or-later
"""Under which callers a trace shows each entry of a function."""

import collections


def callers(trace, names, among):
    """For each of `names`, how often it is entered under each chain of the functions `among`."""
    stacks = collections.defaultdict(list)
    fibres = collections.defaultdict(lambda: "0")
    found = {name: collections.Counter() for name in names}
    for event in trace.events():
        if event.kind == "fibre":
            fibres[event.thread] = event.name
        elif event.kind == "enter":
            fibre = fibres[event.thread]
            stack = stacks[event.thread if fibre == "0" else fibre]
            assert len(stack) >= event.depth
            del stack[event.depth:]
            if event.name in found:
                found[event.name][" ".join(name for name in stack if name in among)] += 1
            stack.append(event.name)
    return found
