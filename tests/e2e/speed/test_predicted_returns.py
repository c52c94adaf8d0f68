# SPDX-License-Identifier: GPL-2.0-or-later
"""Predicted returns are only hints, and a put of part of a register leaves the rest alone."""

import re

import pytest
from harness import guest, run, valgrind
from tracing import amd64_only

pytestmark = amd64_only


def program():
    return guest("returns.c", "-O0")


@pytest.mark.parametrize("tool", ["none", "memcheck", "callgrind", "jitreg"])
def test_odd_returns_go_where_they_do_natively(tool):
    assert valgrind(program(), tool=tool).stdout == run(program()).stdout


def test_most_returns_avoid_the_dispatcher():
    log = valgrind("--stats=yes", program(), tool="none").stderr
    transfers = int(re.search(r"([\d,]+) indir transfers", log)[1].replace(",", ""))
    # The guest makes over 100,000 returns. Those of its deepest recursions are not all predicted.
    assert transfers < 50_000
