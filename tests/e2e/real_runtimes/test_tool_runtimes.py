# SPDX-License-Identifier: GPL-2.0-or-later
"""Real runtimes' recursive fib, by name and at its depth, in the tool's modes."""

import re
from pathlib import Path

import pytest

from code_files import read_bodies
from harness import jitreg, valgrind
from runtimes import documented_commands, prepare
from tracing import Trace

pytestmark = pytest.mark.full

# Otherwise an optimising compiler inlines some of the calls, and an interpreter hides the first.
NODE_SHOWS_EVERY_CALL = ["--no-turbo-inlining", "--interpreted-frames-native-stack"]
HOTSPOT_SHOWS_EVERY_CALL = ["-Xcomp", "-XX:-Inline", "-XX:CompileOnly=Fib::fib"]


def calls_of_fib(n):
    before, last = 1, 1
    for _ in range(n - 1):
        before, last = last, before + last + 1
    return last


def record_runtime(label, *options, flags=()):
    own, command = documented_commands()[label]
    program, *arguments = prepare(command)
    valgrind(*own, "--jitreg-out-file=trace", *options, program, *flags, *arguments, tool="jitreg",
             timeout=900)


def fib_rows(pattern):
    return [row for row in Trace("trace").report["functions"] if re.match(pattern, row["name"])]


@pytest.mark.parametrize("label, flags, pattern, n", [
    ("Node, map", NODE_SHOWS_EVERY_CALL, r"JS:.fib ", 29),
    ("HotSpot", HOTSPOT_SHOWS_EVERY_CALL, r"int Fib\.fib", 31),
    ("Erlang", [], r"\$fib:fib/1$", 30),
    ("CPython, map", [], r"py::fib:", 23)], ids=["Node", "HotSpot", "Erlang", "CPython"])
def test_fib_has_its_name_and_depth(label, flags, pattern, n):
    record_runtime(label, flags=flags)
    assert sum(row["calls"] for row in fib_rows(pattern)) == calls_of_fib(n)
    stacks = [line.rsplit(" ", 1)[0].replace("_[j]", "").split(";") for line in
              jitreg("export", "--format=folded", "--function=*fib*", "-o", "-", "trace")
              .stdout.splitlines()]
    deepest = max(sum(bool(re.match(pattern, name)) for name in stack) for stack in stacks)
    assert deepest == n
    assert max(map(len, stacks)) < 300


@pytest.mark.parametrize("options", ["--mode=ring --ring-size=128M", "--mode=profile",
                                     "--mode=sample --sample-interval=100us"])
def test_modes_name_nodes_code(options):
    record_runtime("Node, dump", *options.split(), flags=NODE_SHOWS_EVERY_CALL)
    rows = fib_rows(r"JS:.fib ")
    if "sample" in options:
        generated = [row for row in Trace("trace").report["functions"] if row["jit"]]
        assert sum(row["self"] for row in rows) > 0.9 * sum(row["self"] for row in generated)
    else:
        assert sum(row["calls"] for row in rows) == calls_of_fib(29)


def test_vectors_name_nodes_code():
    record_runtime("Node, dump", "--mode=bbv", "--bb-out-file=bb", "--pc-out-file=pc")
    assert re.search(r"^F:\d+:\w+:JS:.fib ", Path("pc").read_text(), re.M)


@pytest.mark.parametrize("label, flags, pattern, n", [
    ("Node, dump", NODE_SHOWS_EVERY_CALL, r"JS:.fib ", 29),
    ("HotSpot", HOTSPOT_SHOWS_EVERY_CALL, r"int Fib\.fib", 31)], ids=["Node", "HotSpot"])
def test_code_mode_counts_each_call_of_fib(label: str, flags: list[str], pattern: str,
                                           n: int) -> None:
    record_runtime(label, "--mode=code", flags=flags)
    assert sum(row["calls"] for row in fib_rows(pattern)) == calls_of_fib(n)
    hottest = max((body for body in read_bodies() if re.match(pattern, body.name)),
                  key=lambda body: sum(body.counts))
    assert hottest.code and max(hottest.counts) > calls_of_fib(n) / 2
