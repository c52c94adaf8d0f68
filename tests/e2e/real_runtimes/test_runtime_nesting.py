# SPDX-License-Identifier: GPL-2.0-or-later
"""Callers and counts in real runtimes that copy, move or rewrite their stacks."""

import re
import shutil

import pytest

from callers import callers
from harness import jitreg, need_program, run
from runtimes import SOURCES
from tracing import record

pytestmark = pytest.mark.full

UNKNOWN = "<unknown frames>"


def test_greenlets():
    python = "/usr/bin/python3"
    if run("sh", "-c", f"{python} -c 'import greenlet' && echo yes; true").stdout != "yes\n":
        pytest.skip("python3-greenlet is not installed")
    trace = record(python, shutil.copy(SOURCES / "greenlets.py", "."), timeout=600)
    leaves = {"getpgid": int(trace.result.stdout), "getppid": 20, "getpgrp": 40, "getsid": 20}
    assert {name: trace.calls(name) for name in leaves} == leaves
    # Debian's Python is stripped, so the C function under which each greenlet runs has no name.
    paths = {name: [] for name in leaves}
    for line in jitreg("export", "--format=folded", "-o", "-", "trace").stdout.splitlines():
        *path, name = line.rsplit(" ", 1)[0].split(";")
        if name in leaves:
            paths[name].append(path)
    assert not [path for found in paths.values() for path in found if UNKNOWN in path]
    assert all("Py_RunMain" in path and not [name for name in path if "greenlet" in name]
               for path in paths.pop("getpgid"))
    drivers = set()
    for found in paths.values():
        own = {tuple(re.findall(r"python[\d.]+\+\w+", re.search(
            r".*inner_bootstrap.*?_PyEval_EvalFrameDefault;(.*?);_PyFunction_Vectorcall",
            ";".join(path))[1])) for path in found}
        assert len(own) == 1
        drivers |= own
    assert len(drivers) == 3


def test_goroutines_whose_stacks_grow_and_shrink():
    run(need_program("go"), "build", shutil.copy(SOURCES / "grow.go", "."), timeout=600)
    trace = record("./grow", timeout=600)
    assert trace.result.stdout == "4003\n"
    among = {"main.red", "main.blue", "main.wait", "main.descend", UNKNOWN}
    assert callers(trace, ["main.leaf"], among)["main.leaf"] == {
        f"main.{name} main.wait" + " main.descend" * depth: 1
        for name in ("red", "blue") for depth in (0, 2000)}
    assert [trace.calls(f"main.{name}") for name in ("red", "wait", "descend")] == [1, 2, 4000]


def replay(pattern):
    return jitreg("replay", "-F", pattern, "trace").stdout


def test_node_replaces_a_loop_on_the_stack():
    trace = record(need_program("node"), "--perf-basic-prof", "--interpreted-frames-native-stack",
                   "--no-concurrent-recompilation", shutil.copy(SOURCES / "loops.js", "."),
                   timeout=900)
    assert trace.result.stdout == "33400510\n"
    lines = [line for line in replay("JS:?spin *").splitlines() if "spin " in line]
    assert [line for line in lines if "JS:*spin" in line and "continued here" in line]
    assert not [line for line in lines if "entered earlier" in line]
    # Of the forty, one enters baseline code that hands it on to optimised code by a tail call.
    assert sum(row["calls"] for name, row in trace.functions.items()
               if re.match(r"JS:.spin ", name)) == 40 + 1


def test_hotspot_replaces_and_deoptimises_a_loop():
    run(need_program("javac"), shutil.copy(SOURCES / "Loops.java", "."))
    trace = record(need_program("java"), "-Xbatch", "-XX:+UseSerialGC",
                   "-XX:+UnlockDiagnosticVMOptions", "-XX:+DumpPerfMapAtExit", "Loops",
                   options=["--jit=yes"], timeout=900)
    assert trace.result.stdout == "33500260\n"
    name = "long Loops.spin(int, int)"
    entries = [event.name for event in trace.events() if event.kind == "enter"]
    assert {"DeoptimizationBlob", "UncommonTrapBlob"} <= set(entries)
    # The interpreter reaches compiled code through an adapter. Other calls are the interpreter's.
    adapted = sum(pair == ("I2C/C2I adapters", name) for pair in zip(entries, entries[1:]))
    assert 30 < trace.calls(name) == adapted < 40
    lines = [line for line in replay("*Loops.spin*").splitlines() if name in line]
    assert [line for line in lines if "continued here" in line]
    assert not [line for line in lines if "entered earlier" in line]
