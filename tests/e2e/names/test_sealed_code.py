# SPDX-License-Identifier: GPL-2.0-or-later
"""Code that is not writable runs with no check, and every way of changing it is still noticed."""

import re

import pytest
from harness import guest, run, valgrind, valgrind_version
from tracing import amd64_only

WAYS = {"flipped": "1 2", "not-executable": "-1 1", "both": "2 3", "left-writable": "1 2",
        "half-failed": "1 2", "moved-over": "2", "dropped": "-1", "wiped": "1 -1 1", "proc": "1 2",
        "shared": "2"}


@amd64_only
@pytest.mark.parametrize("way", WAYS)
def test_a_change_is_noticed(way):
    program = guest("faults/sealed.c")
    expected = f"1 1 {WAYS[way]} "
    assert run(program, way).stdout == expected
    for tool, jit in ("none", "no"), ("none", "yes"), ("jitreg", "yes"):
        assert valgrind(f"--jit={jit}", program, way, tool=tool).stdout == expected, (tool, jit)


def translations(rounds, *options):
    """How many were made, and how many of those check themselves."""
    stats = valgrind("--stats=yes", *options, guest("faults/sealed.c"), "often", rounds,
                     tool="none").stderr
    found = re.search(r"transtab: new +([\d,]+) .*\[([\d,]+) scs\]", stats)
    return [int(number.replace(",", "")) for number in found.groups()]


@amd64_only
@pytest.mark.parametrize("jit", ["no", "yes"])
def test_a_flip_costs_only_the_code_that_changed(jit):
    if valgrind_version() < (3, 24):
        pytest.skip("this Valgrind has no patch for sealed code")
    (few, _), (many, checked) = (translations(rounds, f"--jit={jit}") for rounds in (10, 110))
    assert 100 <= many - few < 120
    assert checked == 0


@amd64_only
def test_all_code_can_still_be_checked():
    made, checked = translations(2, "--smc-check=all")
    assert checked == made
