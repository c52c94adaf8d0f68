# SPDX-License-Identifier: GPL-2.0-or-later
"""The Perfetto export keeps within what Perfetto can nest, and its own reader agrees."""

import collections

import pytest

import timelines
import trace_processor
from harness import jitreg
from tracing import record


def export(program, *arguments, **keywords):
    trace = record(program, *arguments, **keywords)
    return trace, jitreg("export", "-o", "out.pftrace", "trace").stderr


def export_many_names():
    open("names.map", "w").close()
    export("tool/timeline.c", "many_names", options=["--jit-symbols=names.map"])


def self_times(slices):
    names = {row["id"]: row["name"] for row in slices}
    times = collections.Counter()
    for row in slices:
        times[row["name"]] += row["dur"]
        times[names.get(row["parent_id"])] -= row["dur"]
    return times


def test_deep_calls_go_on_in_further_lanes():
    trace, _ = export("tool/timeline.c", "deep")
    lanes = timelines.perfetto("out.pftrace")
    assert [lane.name for lane in lanes[2:]] == [f"{lanes[1].name}, from level {level}"
                                                 for level in (254, 507)]
    stacks = list(timelines.stacks(lanes))
    assert {names[253:] for names, _ in stacks} == {(), ("<deeper calls>",)}
    assert sum(time for names, time in stacks if len(names) <= 253) == trace.report["total"]
    assert "255 levels" in jitreg("export", "-o", "out.json", "trace").stderr


def test_no_two_instants_of_a_lane_have_one_time():
    export_many_names()
    events = timelines.perfetto("out.pftrace")[0].events
    times = [event.time for event in events if event.kind == "instant"]
    assert len(times) == len(set(times)) < 10
    assert sum(event.category == "code" for event in events) == 600


@pytest.mark.full
@pytest.mark.parametrize("program, scenario",
                         [("tool/fibres.c", "reused"), ("tool/threads.c", "workers")])
def test_self_times_equal_the_reports(program, scenario):
    trace, _ = export(program, scenario, clock="time")
    found = self_times(trace_processor.slices("out.pftrace"))
    expected = collections.Counter()
    for row in trace.report["functions"]:
        expected[row["name"]] += row["self"]
    assert expected and {name: found[name] for name in expected} == dict(expected)


@pytest.mark.full
def test_slices_after_a_deep_recursion():
    trace, _ = export("tool/timeline.c", "deep")
    slices = trace_processor.slices("out.pftrace")
    by_name = {row["name"]: row for row in slices}
    assert by_name["afterwards"]["parent_id"] == by_name["deep"]["id"]
    assert by_name["bottom"]["depth"] == 254
    assert sum(row["name"] == "descend" for row in slices) == 601
    for name in ("main", "deep", "afterwards"):
        assert by_name[name]["dur"] == trace.functions[name]["total"]
    assert self_times(slices)["descend"] == trace.functions["descend"]["self"]


@pytest.mark.full
def test_instants_at_one_time_do_not_nest():
    export_many_names()
    added = [row for row in trace_processor.slices("out.pftrace") if row["category"] == "code"]
    assert len({row["ts"] for row in added}) < 10
    assert [(row["name"], row["depth"], row["dur"]) for row in added] == [
        (f"JIT code added: stub{i}", 0, 0) for i in range(600)]
