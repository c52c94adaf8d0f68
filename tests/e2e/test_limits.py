# SPDX-License-Identifier: GPL-2.0-or-later
"""The largest stated limits, from both sides, under a cap on memory and processor time."""

import resource

import pytest

from harness import guest, not_emulated, valgrind
from tracing import record

pytestmark = [pytest.mark.full, not_emulated(reason="takes too long")]


def capped(gigabytes):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (gigabytes << 30, gigabytes << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (200, 200))

    return {"preexec_fn": cap, "timeout": 900}


def test_entries():
    limit = 1 << 25
    result = valgrind("-q", guest("limits.c", "-O2"), "entries", limit + 1, tool="none",
                      **capped(6))
    assert result.stdout == f"{limit}\n" and result.stderr.count("refused") == 1


def test_depth():
    limit = 1 << 23
    outer = 5  # _start, two of the C library's, main and the scenario
    trace = record("limits.c", "depth", limit - outer + 1, options=["--main-stacksize=400000000"],
                   **capped(4))
    assert (trace.calls("descend"), trace.calls("after")) == (limit - outer, 1)
    assert "deeper than 8,388,608" in trace.result.stderr


@pytest.mark.parametrize("count, all_kept", [(1 << 16, True), ((1 << 16) + 1, False)])
def test_fibres(count, all_kept):
    trace = record("limits.c", "fibres", count, **capped(3))
    assert trace.calls("fibre") == count
    assert ("fibres were suspended" not in trace.result.stderr) == all_kept
