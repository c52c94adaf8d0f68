# SPDX-License-Identifier: GPL-2.0-or-later
"""--mode=sample, on programs whose shares are known."""

import re
import statistics

import pytest

from harness import GUESTS, jitreg
from subject import rows
from tracing import record


def sample(*command, interval="1000", clock="instr", options=(), **keywords):
    return record("tool/modes.c", *command, clock=clock, **keywords,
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


def test_three_to_one_by_processor_time():
    """Many short rounds, so that the machine's other work falls on both alike."""
    trace = sample("split", 5000, 8000, interval="20us", clock="cpu")
    assert trace.report["clock"] == "cpu"
    assert share(trace, "three", "split") == pytest.approx(0.75, abs=0.02)


def test_three_to_one_by_real_time():
    """Whatever else the kernel ran lands in lumps. Only milliseconds without one are counted."""
    end = sample("split", 5000, 16000, interval="20us", clock="time").report["total"]
    shares = []
    for start in range(0, end, 1000000):
        found = rows(f"--time-range={start}ns~{start + 999999}ns", "trace")
        three, one = (found.get(name, {"self": 0})["self"] for name in ("three", "one"))
        shares += [three / (three + one)] if 900000 < three + one < 1100000 else []
        if len(shares) == 80:
            break
    assert len(shares) > 40 and statistics.mean(shares) == pytest.approx(0.75, abs=0.04)


def test_leaf_without_a_loop_gets_its_share():
    exact = share(record("tool/modes.c", "short_leaves"), "straight", "short_leaves")
    sampled = share(sample("short_leaves", interval=50000), "straight", "short_leaves")
    assert sampled == pytest.approx(exact, abs=0.02)


def test_native_generated_and_logical_frames():
    sample("generated")
    assert {stack.split(";main;")[1] for stack in stacks() if stack.endswith(";one")} == {
        "generated;old;busy;one", "generated;script;new;busy;one"}


def test_leaf_has_its_source_line():
    sample("split", 100000, 1)
    lines = (GUESTS / "tool/modes.c").read_text().split("\n")
    line, = [number for number, text in enumerate(lines, 1) if "line of three" in text]
    first = jitreg("report", "--by=line", "--format=csv", "trace").stdout.split("\n")[1]
    assert f"modes.c:{line}" in first


def test_stack_that_is_too_deep_is_partial():
    sample("tangle", 3000, 100000)
    deepest, = [stack for stack in stacks() if stack.endswith(";one")]
    names = deepest.split(";")
    assert (names[0], len(names), set(names[1:-1])) == ("<partial>", 1 + 1024, {"ping", "pong"})


@pytest.mark.parametrize("option", ["--collect-atstart=no", "--toggle-collect=three",
                                    "--fn-skip=three"])
def test_a_sample_at_each_instruction_gives_the_costs_of_the_trace(option):
    def costs(trace):
        return {(row["name"], row["object"]): (row["self"], row["total"])
                for row in trace.report["functions"] if row["total"]}

    exact = costs(record("tool/modes.c", "region", options=[option]))
    assert exact and costs(sample("region", interval=1, options=[option])) == exact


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
