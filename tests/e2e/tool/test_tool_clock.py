# SPDX-License-Identifier: GPL-2.0-or-later
"""The clock stays right when the processor's counter traps or steps back."""

import re

import pytest

from harness import BUILD, guest, need_program, run
from tracing import amd64_only, record


def assert_slept_50_ms(trace):
    row = trace.functions["sleeps"]
    assert 50e6 <= row["total"] + row["waited"] and trace.report["total"] < 60e9


@amd64_only
@pytest.mark.parametrize("mode", ["trace", "profile"])
@pytest.mark.parametrize("clock", ["time", "instr"])
def test_guest_makes_the_counter_trap(mode, clock):
    native = run(guest("tool/outputs.c", "-O2"), "traps_counter").stdout
    trace = record("tool/outputs.c", "traps_counter", clock=clock, options=[f"--mode={mode}"])
    assert trace.result.stdout == native == "trapped\nfinished\n"
    assert trace.calls("after") == 100000 and trace.report["complete"]
    if clock == "time":
        assert_slept_50_ms(trace)


@pytest.mark.parametrize("mode", ["trace", "ring", "profile"])
def test_counter_steps_back(mode):
    symbols = run(need_program("nm"), BUILD / "jitreg-tool").stdout
    origin = int(re.search(r"(\w+) \w trace_clock\n", symbols)[1], 16) + 8
    trace = record("tool/outputs.c", "steps_back", f"{origin:x}", clock="time",
                   options=[f"--mode={mode}"])
    assert_slept_50_ms(trace)
