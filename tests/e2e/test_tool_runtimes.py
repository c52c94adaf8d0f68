# SPDX-License-Identifier: GPL-2.0-or-later
"""Real runtimes' recursive fib, by name and at its depth, in the tool's modes."""

import re
from pathlib import Path

import pytest

from harness import jitreg, valgrind
from runtimes import documented_commands, prepare
from tracing import Trace

pytestmark = pytest.mark.full


def record_runtime(label, *options):
    own, command = documented_commands()[label]
    valgrind(*[option for option in own if option != "--jit=yes"], "--jitreg-out-file=trace",
             *options, *prepare(command), tool="jitreg", timeout=900)


def fib_rows(pattern):
    return [row for row in Trace("trace").report["functions"] if re.match(pattern, row["name"])]


# An optimising compiler inlines some of the calls, and an interpreter hides the first ones.
@pytest.mark.parametrize("label, pattern, n, calls", [
    ("Node, map", r"JS:.fib ", 29, None),
    ("HotSpot", r"int Fib\.fib", 31, None),
    ("Erlang", r"\$fib:fib/1$", 30, 2692537),
    ("CPython, map", r"py::fib:", 23, 92735)])
def test_fib_has_its_name_and_depth(label, pattern, n, calls):
    record_runtime(label)
    counted = sum(row["calls"] for row in fib_rows(pattern))
    assert counted == calls if calls else counted > 100000
    stacks = [line.rsplit(" ", 1)[0].replace("_[j]", "").split(";") for line in
              jitreg("export", "--format=folded", "--function=*fib*", "-o", "-", "trace")
              .stdout.splitlines()]
    deepest = max(sum(bool(re.match(pattern, name)) for name in stack) for stack in stacks)
    assert deepest == n if calls else n // 3 <= deepest <= n
    assert max(map(len, stacks)) < 300


@pytest.mark.parametrize("options", ["--mode=ring --ring-size=64M", "--mode=profile",
                                     "--mode=sample --sample-interval=100us"])
def test_modes_name_nodes_code(options):
    record_runtime("Node, dump", *options.split())
    assert sum(row["self"] for row in fib_rows(r"JS:.fib ")) > 0


def test_vectors_name_nodes_code():
    record_runtime("Node, dump", "--mode=bbv", "--bb-out-file=bb", "--pc-out-file=pc")
    assert re.search(r"^F:\d+:\w+:JS:.fib ", Path("pc").read_text(), re.M)
