# SPDX-License-Identifier: GPL-2.0-or-later
"""Traces such as a later release might write, put together as docs/format.md says."""

from pathlib import Path

import pytest

from handmade import chunk, header, record
from harness import jitreg

SWITCH = bytes([0x70, 0, 1, 1])
FIRST = chunk(0, record(2, 1, 0, 16, 0, 0, 0, b"f") + record(8, 1, b"cache\tmisses") + SWITCH
              + bytes([0x30, 3, 1]))
LAST = chunk(2, SWITCH + bytes([0x40, 7]) + record(5, 0, 0))


def trace(middle):
    """One call of `f`, from 3 to 10, with this chunk in the middle of it."""
    Path("trace").write_bytes(header() + FIRST + middle + LAST)
    return "trace"


@pytest.mark.parametrize("middle", [
    chunk(1, bytes([0x40, 1, 0x90, 0xFF]), has_facts=False, kind=2),
    chunk(1, record(2, 1, 0, 16, 0, 0, 0, b"no fact"), kind=15),
    chunk(1, record(31, 1, b"fact") + record(127, b"event"), needs=2),
], ids=["chunk", "chunk-with-flag", "records"])
def test_what_is_unknown_is_skipped(middle):
    result = jitreg("dump", trace(middle))
    assert (result.stdout, result.stderr) == ("3\t1\tenter\t0\tf\n10\t1\texit\t0\tf\n", "")


@pytest.mark.parametrize("command", ["info", "report", "replay", "dump", "export --format=chrome"])
def test_what_must_not_be_skipped_is_refused(command):
    result = jitreg(*command.split(), trace(chunk(1, b"\x90", has_facts=False, needs=3)), status=1)
    assert f"newer jitreg (its chunk at offset {32 + len(FIRST)} needs format 3)" in result.stderr
    assert result.stdout == ""


def test_another_cost_is_dumped_and_changes_no_other_figure():
    commands = ["report", "replay", "export --format=chrome"]
    plain = [jitreg(*command.split(), trace(chunk(1, SWITCH))).stdout for command in commands]
    path = trace(chunk(1, SWITCH + record(42, 1, 99), has_facts=False))
    assert [jitreg(*command.split(), path).stdout for command in commands] == plain
    assert jitreg("dump", path).stdout.splitlines()[1] == "3\t1\tcharge\t1\t99 cache\\x09misses"
