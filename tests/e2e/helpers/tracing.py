# SPDX-License-Identifier: GPL-2.0-or-later
"""Records a guest with the tool, and gives the trace in forms that tests can state briefly."""

import collections
import json
from pathlib import Path

import pytest

from harness import MACHINE, guest, jitreg, valgrind

Event = collections.namedtuple("Event", "time thread kind depth name")

START_UP_CODE = {"call_weak_fn", "frame_dummy", "register_tm_clones", "deregister_tm_clones"}

amd64_only = pytest.mark.skipif(MACHINE != "x86_64", reason="amd64 instructions")


class Trace:
    def __init__(self, path, result=None):
        self.path = path
        self.result = result
        self.report = json.loads(jitreg("report", "--format=json", path).stdout)
        self.functions = {row["name"]: row for row in self.report["functions"]}

    def calls(self, name):
        return sum(row["calls"] for row in self.report["functions"] if row["name"] == name)

    def events(self):
        lines = jitreg("dump", self.path).stdout.split("\n")[:-1]
        events = [Event(int(time), int(thread), kind, int(depth), name)
                  for time, thread, kind, depth, name in (line.split("\t") for line in lines)]
        assert all(a.time <= b.time for a, b in zip(events, events[1:]))
        return events

    def depths(self, name):
        return {event.depth for event in self.events()
                if (event.kind, event.name) == ("enter", name)}

    def own_names(self):
        """The functions of the guest itself: not those of libraries or of the start-up code."""
        return {row["name"] for row in self.report["functions"]
                if ".so" not in row["object"] and not row["name"].startswith("_")
                and "+0x" not in row["name"] and row["name"] not in START_UP_CODE}

    def shape(self, *also, thread=1, under="main"):
        """The guest's own calls and those named, as text such as "a(b c(d)) e"; marks as "!text".

        With `under`, only what lies inside that function. For traces with no fibres.
        """
        wanted = self.own_names() | set(also)
        stack = []
        words = []
        for event in self.events():
            if event.thread != thread:
                continue
            if event.kind == "exit":
                assert (stack.pop(), len(stack)) == (event.name, event.depth)
            inside = under is None or under in stack
            if event.kind == "enter":
                assert event.depth == len(stack)
                stack.append(event.name)
            if inside and event.kind == "mark":
                words.append(f" !{event.name}")
            elif inside and event.name in wanted and event.kind in ("enter", "exit"):
                words.append(f" {event.name}(" if event.kind == "enter" else ")")
        assert not stack
        return "".join(words).replace("()", "").replace("( ", "(").strip()


def record(program, *arguments, options=(), clock="instr", **keywords):
    """`program` is a built guest, or the name of one to build with -O2."""
    if isinstance(program, str) and program.endswith((".c", ".cc")):
        program = guest(program, "-O2")
    result = valgrind(f"--clock={clock}", "--jitreg-out-file=trace", *options, program, *arguments,
                      tool="jitreg", **keywords)
    return Trace("trace", result)


def children():
    """The traces of the processes that the last recording forked."""
    return [Trace(path) for path in sorted(Path().glob("trace.*"))]


# Guests that run the same way each time, and between them use every kind of event.
REPEATABLE = pytest.mark.parametrize("command", [
    "tool/calls.c recursion 12", "tool/calls.c tail_calls 500", "tool/calls.c long_jump",
    "tool/exceptions.cc", "tool/signals.c stack_within jump", "tool/fibres.c adjacent",
    "tool/fibres.c reused", "tool/choosing.c regions", "tool/choosing.c logical",
    "tool/modes.c generated"])

SQL = """create table t(a integer primary key, b text);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 2000)
insert into t select i, 'row ' || (i * 7919 % 2003) from n;
create index by_b on t(b);
select count(*), min(b) from t where b like 'row 1%';"""
