# SPDX-License-Identifier: GPL-2.0-or-later
"""Calls keep their callers on stacks that are switched by hand, copied out and in, or moved."""

import pytest

from callers import callers
from harness import guest, jitreg
from tracing import amd64_only, record

pytestmark = amd64_only

UNKNOWN = "<unknown frames>"


@pytest.mark.parametrize("where, how, inside", [
    ("higher", "return", "leaf"), ("lower", "return", "leaf"), ("within", "return", "leaf"),
    ("higher", "longjmp", "leaf"), ("within", "longjmp", "leaf"),
    ("higher", "signal", "leaf handler")])
def test_call_on_another_stack_nests_under_its_caller(where, how, inside):
    trace = record("tool/stacks.c", "by_hand", where, how)
    once = f"outer(call_on(inner({inside})) leaf)"
    assert trace.shape(thread=2, under="body") == f"{once} {once}"
    assert not [event for event in trace.events() if event.kind == "fibre"]


@pytest.mark.parametrize("where", ["higher", "lower"])
def test_thread_comes_back_from_a_stack_that_it_jumped_to(where):
    trace = record("tool/stacks.c", "by_hand", where, "jump")
    assert callers(trace, ["leaf"], {"body", "outer", "inner"})["leaf"] == {
        "inner": 2, "body outer": 2}
    assert trace.calls("outer") == 2


@pytest.mark.parametrize("scenario", ["first_thread", "second_thread"])
def test_split_stacks(scenario):
    trace = record(guest("tool/split_stack.c", "-O2", "-fsplit-stack"), scenario)
    assert trace.calls("__morestack") > 2
    assert [trace.calls(name) for name in ("body", "descend", "leaf")] == [1, 600, 600]
    assert trace.functions["body"]["total"] > trace.functions["descend"]["total"]
    assert all(chain.startswith("body") for chain in callers(trace, ["leaf"], {"body"})["leaf"])


@pytest.mark.parametrize("options", [(), ("--max-depth=5000",)], ids=["quick", "general"])
@pytest.mark.parametrize("scenario", ["in_place", "apart"])
def test_coroutines_that_share_a_stack(scenario, options):
    trace = record("tool/stacks.c", scenario, options=options)
    among = {"take_turns", "red", "red_step", "blue", "blue_step", "yield", UNKNOWN}
    found = callers(trace, ["leaf", "red_leaf", "blue_leaf"], among)
    assert found["leaf"] == {"take_turns": 20}
    for name in "red", "blue":
        assert found[f"{name}_leaf"] == {name + f" {name}_step" * n: 9 for n in (1, 2, 3)}
        assert [trace.calls(name), trace.calls(f"{name}_step")] == [1, 30]


def test_frames_that_a_coroutine_took_from_its_parent_are_marked_unknown():
    found = callers(record("tool/stacks.c", "in_place"), ["switch_to"], {"take_turns", UNKNOWN})
    assert found["switch_to"][f"take_turns {UNKNOWN}"] == 2


def test_frames_that_are_copied_in_unseen_are_marked_unknown():
    among = {"red", "red_step", "blue", "blue_step", UNKNOWN}
    found = callers(record("tool/stacks.c", "late"), ["red_leaf", "blue_leaf"], among)
    assert found == {f"{name}_leaf": {f"{UNKNOWN} {name}_step": 27} for name in ("red", "blue")}


@pytest.mark.parametrize("mode", ["trace", "ring", "profile"])
def test_call_that_moves_to_a_fibre_has_no_duration(mode):
    trace = record("tool/stacks.c", "in_place", options=[f"--mode={mode}"])
    assert (trace.calls("red"), trace.functions["red"]["longest"]) == (1, None)


@pytest.mark.parametrize("mode", ["trace", "ring"])
def test_call_that_is_replaced_on_the_stack_goes_on(mode):
    trace = record("tool/stacks.c", "replaced", options=[f"--mode={mode}"])
    assert [trace.calls(name) for name in ("slow_loop", "fast_loop", "leaf")] == [10, 0, 10]
    replay = jitreg("replay", "-F", "replaced", "trace").stdout
    assert replay.count("fast_loop {  /* continued here */") == 10
    assert "entered earlier" not in replay


@pytest.mark.parametrize("mode", ["trace", "profile"])
def test_stack_that_moves_stays_one(mode):
    trace = record("tool/stacks.c", "moved", options=[f"--mode={mode}"])
    assert trace.calls("descend") == 2000
    assert trace.functions["traveller"]["total"] > trace.functions["descend"]["total"]
    if mode == "trace":
        assert trace.depths("leaf") == {2001}
        assert "entered earlier" not in jitreg("replay", "-F", "traveller", "trace").stdout
