# SPDX-License-Identifier: GPL-2.0-or-later
"""Memcheck's fast paths for high addresses and huge ranges change none of its findings."""

import os
import re

import pytest
from harness import MACHINE, guest, need_program, not_emulated, run, valgrind, valgrind_version

# Memcheck's primary map ends at 128 GB.
LOW, ACROSS, HIGH = 32 << 30, (128 << 30) - (128 << 10), 288 << 30
SEED = int(os.environ.get("JITREG_SHADOW_SEED", 1))
STEPS = int(os.environ.get("JITREG_SHADOW_STEPS", 10_000))

pytestmark = not_emulated(reason="qemu may have put something else at these addresses")


def accesses(base):
    program = guest("shadow_memory.c", *["-mavx"] * (MACHINE == "x86_64"))
    return "-q", "--error-limit=no", program, hex(base), SEED, STEPS


def findings(base, *options):
    """The lines of the guest and of the log, with addresses counted from the base."""
    result = valgrind(*options, *accesses(base))

    def offset(match):
        distance = int(match[0], 16) - base
        return f"base+{distance}" if 0 <= distance < 2 << 30 else match[0]
    log = re.sub(r"0x[0-9a-fA-F]+", offset, re.sub(r"==\d+==", "", result.stderr))
    # In its primary map, Valgrind counts a bad aligned store of two defined bytes twice.
    printed = re.sub(r"(?m)^(store2 .*errors) 2$", r"\1 1", result.stdout)
    return printed.splitlines(), log.splitlines()


@pytest.mark.parametrize("origins, base", [
    ("no", HIGH), *(pytest.param(*case, marks=pytest.mark.full)
                    for case in [("no", ACROSS), ("yes", HIGH), ("yes", ACROSS)])])
def test_the_same_findings_as_at_a_low_address(origins, base):
    printed, log = findings(LOW, f"--track-origins={origins}")
    for size in 1, 2, 4, 8, 16, 32:
        for access in f"load{size} ", f"store{size} ":
            assert {line.endswith("errors 0") for line in printed if line.startswith(access)} == {
                True, False}
    assert all(int(count) > 0 for count in printed[-1].split()[1:4])
    assert any("created by a client request" in line for line in log) == (origins == "yes")
    printed_here, log_here = findings(base, f"--track-origins={origins}")
    assert printed_here == printed
    assert log_here == log


@pytest.mark.full
@pytest.mark.parametrize("base", [LOW, HIGH])
def test_the_same_findings_as_the_systems_valgrind(base):
    theirs = run(need_program("valgrind"), "--command-line-only=yes", *accesses(base))
    assert valgrind(*accesses(base)).stdout.splitlines() == theirs.stdout.splitlines()


@pytest.mark.parametrize("origins", ["no", "yes"])
def test_a_huge_reservation_needs_no_record_for_each_chunk(origins):
    if valgrind_version() < (3, 27):
        pytest.skip("this release is built without the patch for huge ranges")
    log = valgrind(f"--track-origins={origins}", "--stats=yes", guest("huge_reservation.c")).stderr
    assert "Address 0x4bffffffff is in a r-- anonymous segment" in log
    assert "ERROR SUMMARY: 1 errors" in log and "still reachable: 77 bytes in 1 blocks" in log
    assert int(re.search(r"auxmaps: (\d+) auxmap entries", log)[1]) < 10
