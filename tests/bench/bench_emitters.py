# SPDX-License-Identifier: GPL-2.0-or-later
"""--track-emitters=yes on Node, against Memcheck and plain --mode=code."""

from functools import partial

import workloads
from bench_code import CODE, checked_seconds
from frame import (at_most, compare, leaving_no_files, peak_bytes, ratio, run, show, table, targets,
                   valgrind)

PEERS = {"code": CODE, "emitters": (*CODE, "--track-emitters=yes"), "memcheck": ("memcheck",)}


def main() -> None:
    work = workloads.node()
    with leaving_no_files():
        expected = run(work).stdout
        peaks = {peer: peak_bytes(valgrind(*tool, *work)) for peer, tool in PEERS.items()}
    times = compare({peer: partial(checked_seconds, valgrind(*tool, *work), expected)
                     for peer, tool in PEERS.items()})
    table("Node", ["Peer", "Time", "Peak memory"],
          [[peer, show(times[peer], "s"), show([peaks[peer] / 1e6], "MB")] for peer in PEERS])
    targets([at_most("emitters: against Memcheck", ratio(times["emitters"], times["memcheck"]), 1,
                     "×")])
