# SPDX-License-Identifier: GPL-2.0-or-later
"""--mode=profile, with the full trace as the witness."""

import os

import pytest

from harness import ends_with_a_blocked_thread, jitreg, need_program
from subject import rows
from tracing import REPEATABLE, SQL, Trace, record


def profile(*command, options=(), **keywords):
    return record(*command, options=["--mode=profile", *options], **keywords)


def assert_equals_the_trace(*command, options=()):
    whole = record(*command, options=options).report["functions"]
    assert profile(*command, options=options).report["functions"] == whole


@REPEATABLE
def test_report_equals_the_full_traces(command):
    assert_equals_the_trace(*command.split())


@pytest.mark.portable
@pytest.mark.parametrize("option", ["--fn-skip=middle", "--toggle-collect=middle", "--max-depth=6",
                                    "--min-duration=100", "--obj-skip=libc*"])
def test_filters(option):
    assert_equals_the_trace("tool/choosing.c", "tree", options=[option])


def test_sqlite():
    assert_equals_the_trace(need_program("sqlite3"), "-init", "/dev/null", ":memory:",
                            "pragma temp_store = memory;" + SQL)


def test_deep_recursion_is_folded_and_totals_stay_exact():
    assert_equals_the_trace("tool/modes.c", "tangle", 20000, 10)
    deep = os.path.getsize("trace")
    profile("tool/modes.c", "tangle", 1000, 10)
    assert deep < os.path.getsize("trace") + 200


def test_size_does_not_grow_with_the_run():
    sizes = []
    for rounds in (1000, 1000000):
        assert profile("tool/modes.c", "split", 1, rounds).calls("one") == rounds
        sizes.append(os.path.getsize("trace"))
    assert sizes[1] < sizes[0] + 100


def test_contexts_past_the_cap_go_to_a_marked_node():
    def whole_cost(trace):
        return sum(row["self"] for row in trace.report["functions"])

    expected = whole_cost(profile("tool/choosing.c", "tree"))
    capped = profile("tool/choosing.c", "tree", options=["--max-contexts=50"])
    assert capped.result.stderr.count("--max-contexts=50") == 1
    assert capped.functions["<too many contexts>"]["self"] > 0
    assert len(capped.functions) <= 51 and whole_cost(capped) == expected


@ends_with_a_blocked_thread
def test_each_thread_has_a_root():
    profile("tool/modes.c", "threads_in_turn", 3)
    assert [jitreg("tree", f"--tid={thread}", "trace").stdout.count("brief")
            for thread in (1, 2, 3, 4, 5)] == [0, 0, 1, 1, 1]


def test_fibre_is_charged_to_the_thread_that_runs_it():
    profile("tool/fibres.c", "migrating")
    assert [rows(f"--tid={thread}", "trace").get("leaf", {"calls": 0})["calls"]
            for thread in (2, 3, 4)] == [0, 1, 1]


def test_snapshot_writes_the_tree_so_far():
    last = profile("tool/modes.c", "snapshots")
    assert [(trace.calls("one"), trace.calls("three"))
            for trace in (Trace("trace.1"), Trace("trace.2"), last)] == [(1, 0), (1, 1), (2, 1)]
