# SPDX-License-Identifier: GPL-2.0-or-later
"""Whether one of Valgrind's own tests, having failed with our patches, fails because of them.

The result of a run is the set of its faults, such as {"stderr"}. It is empty for a pass.
"""

from itertools import islice

OUR_TRIES = 10
STOCK_TRIES = 50  # many more, so that a fault which both builds have is seldom blamed on ours


def judge(first, ours, stock):
    """Gives "failed" or "skipped", and the reason. No later run turns a failure into a pass.

    `first` is the failed run. `ours` and `stock` are iterators that run the test once more.
    """
    theirs = list(islice(stock, 3))
    if all(theirs) and first <= set().union(*theirs):
        return "skipped", "it fails on stock Valgrind too"
    again = list(islice(ours, OUR_TRIES))
    failures = [faults for faults in again if faults]
    if not failures:
        return "skipped", f"it failed once, and then passed {len(again)} times"
    count = f"{1 + len(failures)} of {1 + len(again)} runs"
    if failures == again and not all(theirs):
        return "failed", f"it failed {count}, and stock Valgrind passes"
    unexplained = first.union(*failures).difference(*theirs)
    while unexplained and len(theirs) < STOCK_TRIES and (faults := next(stock, None)) is not None:
        theirs.append(faults)
        unexplained -= faults
    if unexplained:
        return "failed", (f"it failed {count}, with a fault that {len(theirs)} on stock Valgrind "
                          f"did not have: {', '.join(sorted(unexplained))}")
    return "skipped", f"it failed {count}, and is unsteady on stock Valgrind too"
