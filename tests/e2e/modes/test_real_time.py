# SPDX-License-Identifier: GPL-2.0-or-later
"""Real time and waiting in each mode, against the guest's own clock."""

import re

import pytest

from harness import ends_with_a_blocked_thread, jitreg
from tracing import Trace, record

NAP = 200e6
CALIBRATION = 0.002  # how far the tool's nanosecond may be from the system's

# Samples come one to an interval, so they can be one out at each end of a span.
every_mode = pytest.mark.parametrize("mode, error", [
    ("trace", 0), ("ring", 0), ("profile", 0), ("sample", 2e6)])


def timed(scenario, mode, *options):
    """The rows, and what the guest measured."""
    trace = record("tool/waits.c", scenario, clock="time", options=[f"--mode={mode}", *options])
    return trace.functions, float(trace.result.stdout)


def span(row, mode):
    """Only in samples does a total include waiting."""
    return row["total"] + (0 if mode == "sample" else row["waited"])


def whole_run(mode):
    """The main thread's samples would leave out the time in which it waited for its turn."""
    if mode == "sample":
        length, unit = re.search(r"Length: +(\S+) (m?s)\n", jitreg("info", "trace").stdout).groups()
        return float(length) * {"ms": 1e6, "s": 1e9}[unit]
    # The loader has a _start too.
    return max(span(row, mode) for row in Trace("trace").report["functions"]
               if row["name"] == "_start")


def assert_nap_is_waiting(row, mode, error, measured):
    assert row["waited"] >= NAP * (1 - CALIBRATION) - error
    assert span(row, mode) <= measured * (1 + CALIBRATION) + error


@every_mode
@ends_with_a_blocked_thread
def test_sleep_is_waiting_and_so_is_a_call_that_never_returns(mode, error):
    rows, measured = timed("left_behind", mode)
    assert_nap_is_waiting(rows["nap"], mode, error, measured)
    assert span(rows["nap"], mode) <= rows["stuck"]["waited"]
    assert rows["stuck"]["waited"] <= whole_run(mode) + error


@every_mode
def test_thread_that_is_blocked_throughout_a_region_waits_as_long_as_it_lasts(mode, error):
    rows, measured = timed("region", mode, "--collect-atstart=no")
    assert_nap_is_waiting(rows["main"], mode, error, measured)
    assert rows["stuck"]["waited"] == span(rows["stuck"], mode)
    assert rows["stuck"]["waited"] == pytest.approx(span(rows["main"], mode), abs=error)


def test_processor_time_leaves_out_waiting():
    """What remains of the nap's 200 ms is two trips through the kernel."""
    rows = record("tool/waits.c", "region", clock="cpu", options=[
        "--mode=sample", "--sample-interval=1us", "--collect-atstart=no"]).functions
    assert "stuck" not in rows and rows["main"]["waited"] == 0
    assert 0 < rows["main"]["total"] < NAP / 20
