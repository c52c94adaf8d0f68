# SPDX-License-Identifier: GPL-2.0-or-later
"""`jitreg record` loads the agents with no flag from the user."""

import pytest

from agents import AGENTS, SOURCES, generated, unnamed
from harness import jitreg, need_program, not_emulated, run
from tracing import Trace

pytestmark = [pytest.mark.full, not_emulated(reason="the runtimes are this machine's")]


@pytest.mark.parametrize("command, hottest", [
    (["luajit", SOURCES / "hot.lua"], " hot.lua:"),
    (["pypy3", "-S", SOURCES / "hot.py"], "in_parent hot.py:10 "),
    pytest.param(["grep", "-cP", r"^(\d)\d*7\1$"], r"pcre2:^(\d)\d*7\1$", marks=pytest.mark.skipif(
        not (AGENTS / "pcre2.so").exists(), reason="it was left out"))])
def test_the_hot_code_has_its_name(command: list, hottest: str) -> None:
    need_program(command[0])
    numbers = "".join(f"{number}\n" for number in range(5000))
    result = jitreg("record", "--clock=instr", "--jitreg-out-file=trace", "--", *command,
                    input=numbers)
    assert result.stdout == run(*command, input=numbers).stdout
    assert "without a name" not in result.stderr
    trace = Trace("trace")
    costs = generated(trace)
    assert hottest in max(costs, key=costs.get)
    assert sum(trace.functions[name]["self"] for name in unnamed(trace)) < sum(costs.values()) / 100
