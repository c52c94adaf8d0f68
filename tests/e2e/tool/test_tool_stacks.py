# SPDX-License-Identifier: GPL-2.0-or-later
"""The trace through signals, fibres and threads."""

import pytest

from harness import ends_with_a_blocked_thread, guest, jitreg
from tracing import record

PLACES = [("same_stack", 1), ("stack_within", 1), ("stack_above", 2), ("stack_below", 2)]


@pytest.mark.parametrize("scenario, thread", PLACES)
def test_nested_signals(scenario, thread):
    trace = record("tool/signals.c", scenario)
    once = "interrupted(outer_handler(inner_handler(leaf) leaf) leaf) leaf"
    assert trace.shape(thread=thread, under="body") == f"{once} {once}"


@pytest.mark.parametrize("scenario, thread", PLACES)
def test_siglongjmp_out_of_nested_signals(scenario, thread):
    trace = record("tool/signals.c", scenario, "jump")
    once = "interrupted(outer_handler(inner_handler(leaf))) leaf"
    assert trace.shape(thread=thread, under="body") == f"{once} {once}"
    assert trace.calls("body") == 1


def test_fault_that_its_handler_mends():
    # Valgrind resumes compiled code after a fault only with this option, under any tool.
    trace = record("tool/signals.c", "fault", options=["--px-file-backed=allregs-at-mem-access"])
    assert trace.shape() == "fault(touch(mend leaf))"


def test_signals_at_any_moment():
    trace = record("tool/signals.c", "timer")
    rounds, ticks = map(int, trace.result.stdout.split())
    assert [trace.calls(name) for name in ("busy", "leaf", "tick")] == [rounds, rounds, ticks]
    assert trace.functions["tick"]["self"] == trace.functions["tick"]["total"]


def assert_one_depth_each(trace, *names):
    events = [event for event in trace.events() if event.kind == "enter"]
    for name in names:
        assert len({event.depth for event in events if event.name == name}) == 1, name


@pytest.mark.parametrize("scenario", ["adjacent", "in_a_frame"])
def test_each_fibre_has_its_own_stack(scenario):
    trace = record(guest("tool/fibres.c", "-O2", "-Wl,-z,now"), scenario)
    assert [trace.calls(name) for name in ("fibre", "yield", "leaf", "resume", "schedule")] == [
        2, 1000, 1000, 1002, 1]
    assert [trace.depths(name) for name in ("fibre", "yield", "leaf")] == [{0}, {1}, {1}]
    assert_one_depth_each(trace, "resume")
    # While a fibre runs, neither its scheduler nor the other fibre is charged.
    rows = trace.functions
    assert rows["resume"]["total"] + rows["yield"]["total"] == (
        rows["resume"]["self"] + rows["yield"]["self"] + rows["swapcontext"]["total"])


def test_fibres_that_share_memory_in_turn():
    trace = record("tool/fibres.c", "reused")
    assert [trace.calls(name) for name in ("fibre", "yield", "leaf")] == [500, 500, 250]
    assert trace.depths("fibre") == {0}
    assert_one_depth_each(trace, "resume", "yield", "leaf")


def test_fibre_that_moves_between_threads():
    trace = record("tool/fibres.c", "migrating")
    steps = [(event.thread, event.kind, event.name) for event in trace.events()
             if event.name in ("fibre", "yield")]
    assert steps == [(2, "enter", "fibre"), (2, "enter", "yield"), (3, "exit", "yield"),
                     (3, "enter", "yield"), (4, "exit", "yield"), (4, "exit", "fibre")]


def test_fibres_that_switch_by_longjmp():
    trace = record(guest("tool/fibres.c", "-O2", "-U_FORTIFY_SOURCE"), "by_longjmp")
    assert [trace.calls(name) for name in ("jumping_fibre", "jump_out", "leaf", "jump_in")] == [
        1, 500, 500, 501]
    assert trace.depths("jump_out") == trace.depths("leaf") == {1}
    assert_one_depth_each(trace, "jump_in")


def test_thread_is_not_charged_for_another():
    trace = record(guest("tool/threads.c", "-O2", "-Wl,-z,now"), "workers")
    for thread in (2, 3):
        assert trace.shape(thread=thread, under=None) == f"worker({' '.join(['spin'] * 10)})"
    rows = trace.functions
    assert rows["spin"]["shortest"] == rows["spin"]["longest"] > 100000
    assert rows["worker"]["shortest"] == rows["worker"]["longest"]
    callees = "spin", "sched_yield", "pthread_setname_np", "pthread_self"
    assert rows["worker"]["total"] == rows["worker"]["self"] + sum(
        rows[name]["total"] for name in callees)
    assert rows["main"]["total"] < rows["spin"]["shortest"]
    info = jitreg("info", "trace").stdout
    assert "first" in info and "second" in info


@ends_with_a_blocked_thread
def test_threads_that_end_early():
    trace = record("tool/threads.c", "early_ends")
    assert [trace.shape(thread=thread, under=None) for thread in (2, 3, 4)] == [
        "quitter(quit)", "victim(block tidy)", "bystander(block)"]
    assert trace.shape() == "early_ends(leaf)"
    assert "left behind" in jitreg("info", "trace").stdout


def test_thousands_of_threads():
    trace = record("tool/threads.c", "thousands")
    entries = [event for event in trace.events() if (event.kind, event.name) == ("enter", "leaf")]
    assert sorted(event.thread for event in entries) == list(range(2, 2002))
    assert len({event.depth for event in entries}) == 1
