# SPDX-License-Identifier: GPL-2.0-or-later
"""The rule by which check-full judges a failure of one of Valgrind's own tests."""

import itertools
import runpy

import pytest

from harness import ROOT

judge = runpy.run_path(ROOT / "tests/full/verdicts.py")["judge"]
RESULTS = {".": set(), "e": {"stderr"}, "o": {"stdout"}, "c": {"stderr", "crash"}}


@pytest.mark.parametrize("ours, stock, outcome, reason", [
    ("e", ".", "failed", "11 of 11 runs"),
    ("e", "e.", "failed", "11 of 11 runs"),
    ("e..", ".", "failed", "4 of 11 runs, with a fault that 50 on stock"),
    ("c", "e", "failed", "did not have: crash"),
    ("o.", "e.", "failed", "did not have: stdout"),
    ("e", "e", "skipped", "fails on stock Valgrind too"),
    ("e..", "." * 40 + "e", "skipped", "unsteady on stock Valgrind too"),
    ("e" + "." * 10, ".", "skipped", "failed once, and then passed 10 times"),
])
def test_verdict(ours, stock, outcome, reason):
    ours, stock = (map(RESULTS.get, itertools.cycle(runs)) for runs in (ours, stock))
    verdict = judge(next(ours), ours, stock)
    assert verdict[0] == outcome and reason in verdict[1]
