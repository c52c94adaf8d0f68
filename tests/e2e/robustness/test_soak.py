# SPDX-License-Identifier: GPL-2.0-or-later
"""Random requests and random kills."""

import contextlib
import os
import random
import subprocess
import time
from pathlib import Path

import pytest

from harness import BIN, EMULATED, guest, jitreg, not_emulated, run, valgrind
from tracing import Trace


def seeds(quick, full):
    return pytest.mark.parametrize("seed", [
        pytest.param(seed, marks=[pytest.mark.full] * (seed >= quick)) for seed in range(full)])


@seeds(1, 4)
@pytest.mark.parametrize("tool, options", [
    ("memcheck", "--leak-check=full --jit=yes"), ("jitreg", "--mode=trace"),
    ("jitreg", "--min-duration=1us --fn-skip=a"), ("jitreg", "--mode=ring --ring-size=4K"),
    ("jitreg", "--mode=profile"), ("jitreg", "--mode=sample --sample-interval=5us"),
    ("jitreg", "--mode=code"), ("jitreg", "--mode=bbv --interval-size=10000")])
def test_random_requests_change_nothing_that_the_guest_computes(tool, options, seed):
    command = (guest("random_requests.c"), seed, 50 if EMULATED else 1000)
    result = valgrind("--fair-sched=yes", *options.split(), *command, tool=tool)
    assert result.stdout == run(*command).stdout
    traces = list(Path().glob("jitreg.out.*"))
    assert bool(traces) == (tool == "jitreg")
    for path in traces:
        assert "Complete:     yes" in jitreg("info", path).stdout


def dump_until_cut(path):
    """The events, less the exits that the reader adds at the end."""
    lines = jitreg("dump", path).stdout.splitlines(keepends=True)
    while lines and "\texit\t" in lines[-1]:
        lines.pop()
    return "".join(lines)


@not_emulated(reason="takes too long")
@seeds(1, 20)
def test_recording_killed_at_ten_random_moments_is_a_prefix(seed):
    command = [BIN / "valgrind", "-q", "--tool=jitreg", "--clock=instr", "--jitreg-out-file=trace",
               guest("tool/endings.c", "-O2"), "many_slow_calls", "60000"]

    def record_until(size):
        with contextlib.suppress(FileNotFoundError):
            os.unlink("trace")
        with subprocess.Popen(command, env={}) as process:
            while process.poll() is None and not (
                    os.path.exists("trace") and os.path.getsize("trace") > size):
                time.sleep(0.001)
            time.sleep(choose.random() * 0.04)
            process.kill()

    choose = random.Random(seed)
    subprocess.run(command, env={}, check=True)
    whole = jitreg("dump", "trace").stdout
    cut_short = 0
    for _ in range(10):
        # The file grows ahead of its contents, to about twice their size.
        size = choose.choice([32, 200000, 300000, 500000])
        record_until(size)
        kept = dump_until_cut("trace")
        assert whole.startswith(kept)
        # Nothing at all is a prefix too, but a file that has grown holds a chunk or more.
        assert size == 32 or kept.count("\n") > 10000
        assert "damaged" not in jitreg("info", "trace").stderr
        cut_short += size > 32 and not Trace("trace").report["complete"]
    assert cut_short
