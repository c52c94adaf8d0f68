# SPDX-License-Identifier: GPL-2.0-or-later
"""--mode=sample, on programs whose shares are known."""

import re

import pytest

from harness import GUESTS, ends_with_a_blocked_thread, jitreg
from tracing import record


def sample(*command, interval="1000", clock="instr", options=(), **keywords):
    return record("modes.c", *command, clock=clock, **keywords,
                  options=["--mode=sample", f"--sample-interval={interval}", *options])


def stacks():
    lines = jitreg("export", "--format=folded", "-o", "-", "trace").stdout.splitlines()
    return [line.rsplit(" ", 1)[0].replace("_[j]", "") for line in lines]


def share(trace, name, of):
    return trace.functions[name]["self"] / trace.functions[of]["total"]


@pytest.mark.parametrize("each, rounds", [(1000000, 5), (50, 100000)])
def test_three_to_one_by_instructions(each, rounds):
    trace = sample("split", each, rounds, interval=10000)
    assert share(trace, "three", "split") == pytest.approx(0.75, abs=0.02)
    assert trace.functions["three"]["calls"] is None


@pytest.mark.parametrize("clock", ["time", "cpu"])
def test_three_to_one_by_time(clock):
    """Many short rounds, so that the machine's other work falls on both alike."""
    trace = sample("split", 5000, 8000, interval="20us", clock=clock)
    assert trace.report["clock"] == clock
    # Real time includes whatever the kernel ran in the meantime, which lands in a few big lumps.
    margin = 0.02 if clock == "cpu" else 0.2
    assert share(trace, "three", "split") == pytest.approx(0.75, abs=margin)


def test_leaf_without_a_loop_gets_its_share():
    exact = share(record("modes.c", "short_leaves"), "straight", "short_leaves")
    sampled = share(sample("short_leaves", interval=50000), "straight", "short_leaves")
    assert sampled == pytest.approx(exact, abs=0.02)


@ends_with_a_blocked_thread
def test_real_time_samples_blocked_threads_and_processor_time_does_not():
    rows = sample("sleeps", interval="1ms", clock="time").functions
    for name in ("sleeper", "stuck", "sleeps"):
        assert rows[name]["total"] >= rows[name]["waited"] > 250e6
    rows = sample("sleeps", interval="10us", clock="cpu").functions
    assert rows["main"]["total"] < 100e6


def test_native_generated_and_logical_frames():
    sample("generated")
    assert {stack.split(";main;")[1] for stack in stacks() if stack.endswith(";one")} == {
        "generated;old;busy;one", "generated;script;new;busy;one"}


def test_leaf_has_its_source_line():
    sample("split", 100000, 1)
    lines = (GUESTS / "modes.c").read_text().split("\n")
    line, = [number for number, text in enumerate(lines, 1) if "line of three" in text]
    first = jitreg("report", "--by=line", "--format=csv", "trace").stdout.split("\n")[1]
    assert f"modes.c:{line}" in first


def test_stack_that_is_too_deep_is_partial():
    sample("tangle", 3000, 100000)
    deepest, = [stack for stack in stacks() if stack.endswith(";one")]
    assert deepest.split(";")[-1025:][0] == "<partial>" and "main" not in deepest


def test_filters_and_regions():
    trace = sample("region", options=["--collect-atstart=no"])
    assert "three" not in trace.functions and share(trace, "one", "main") > 0.9
    trace = sample("region", options=["--toggle-collect=three"])
    assert "one" not in trace.functions and share(trace, "three", "main") == 1
    trace = sample("region", options=["--fn-skip=three"])
    assert share(trace, "region", "region") == pytest.approx(0.75, abs=0.02)


def test_resident_memory_is_the_guests():
    sample("grows", interval=100000, options=["--sample-memory=yes"])
    assert re.search(r"Peak memory\D*6[45]\.\d+ MiB", jitreg("info", "trace").stdout)


def test_guests_signals_and_timers_are_left_alone():
    assert sample("has_timer", interval="100us", clock="cpu").result.stdout == "1 0\n"


def test_dropped_samples_are_counted():
    whole = sample("split", 100000, 10, interval=100).report["total"]
    trace = sample("split", 100000, 10, interval=100, options=["--max-size=100K"])
    dropped = int(re.search(r"(?i)dropped\D*([\d,]+)", jitreg("info", "trace").stdout)[1]
                  .replace(",", ""))
    assert dropped > 0
    assert trace.report["total"] + 100 * dropped == whole
