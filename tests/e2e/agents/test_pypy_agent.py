# SPDX-License-Identifier: GPL-2.0-or-later
"""pypy.so, in the real PyPy."""

import re
from pathlib import Path

import pytest

from agents import AGENTS, SOURCES, generated, unnamed
from harness import need_program, not_emulated, run, valgrind
from tracing import children, record

pytestmark = [pytest.mark.full, not_emulated(reason="PyPy is this machine's")]

AGENT = {"LD_PRELOAD": AGENTS / "pypy.so"}
HOT = ["-S", SOURCES / "hot.py"]


def test_loops_and_bridges_have_their_functions() -> None:
    pypy = need_program("pypy3")
    native = run(pypy, *HOT, env=AGENT)
    assert native.stderr == "a message\n"
    trace = record(pypy, *HOT, options=["-q"], env=AGENT)
    assert (trace.result.stdout, trace.result.stderr) == (native.stdout, native.stderr)
    hot = [re.sub(r"loop \d+", "loop", name) for name, cost in generated(trace).items()
           if cost > 500000]
    assert sorted(hot) == ["in_parent hot.py:10 [loop, bridge 1]", "in_parent hot.py:10 [loop]"]
    assert "PyPy stubs" in generated(trace)
    # PyPy does not log the few instructions with which it asks for the processor's features.
    assert sum(trace.functions[name]["self"] for name in unnamed(trace)) < 50
    [child] = children()
    costs = generated(child)
    assert re.fullmatch(r"in_child hot.py:16 \[loop \d+\]", max(costs, key=costs.get))


def test_the_users_own_log_wins() -> None:
    result = valgrind("-q", need_program("pypy3"), *HOT, tool="none",
                      env={**AGENT, "PYPYLOG": "jit-summary:log"})
    assert result.stderr.count("jitreg: PyPy's code gets no names: PYPYLOG is set") == 1
    assert "Total # of loops" in Path("log").read_text()
