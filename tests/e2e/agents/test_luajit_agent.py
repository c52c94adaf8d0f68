# SPDX-License-Identifier: GPL-2.0-or-later
"""luajit.lua, in the real LuaJIT."""

import re
import shutil
from pathlib import Path

import pytest

from agents import AGENTS, SOURCES, generated, unnamed
from harness import jitreg, need_program, not_emulated, run, valgrind
from tracing import record

pytestmark = not_emulated(reason="LuaJIT is this machine's")

AGENT = {"LUA_INIT": f"@{AGENTS}/luajit.lua"}
HOT = SOURCES / "hot.lua"


def test_traces_have_the_numbers_and_places_that_luajit_itself_prints() -> None:
    luajit = need_program("luajit")
    trace = record(luajit, "-jv", HOT, env=AGENT)
    assert trace.result.stdout == run(luajit, HOT).stdout
    printed = re.findall(r"\[TRACE +(\d+) (?:\(\S+\) )?(hot.lua:\d+) ", trace.result.stderr)
    costs = generated(trace)
    assert {name for name in costs if "hot.lua" in name} == {f"TRACE_{number} {place}"
                                                             for number, place in printed}
    assert min(costs["TRACE_1 hot.lua:4"], costs["TRACE_1 hot.lua:8"]) > 500000
    assert "LuaJIT exit stubs" in costs and unnamed(trace) == []


def test_the_closing_note_advises_the_agent_only_to_those_who_lack_it() -> None:
    """The script has a callback, whose stub stays unnamed either way."""
    command = need_program("luajit"), SOURCES / "correct.lua"
    assert "luajit.lua, through LUA_INIT" in valgrind(*command, tool="none").stderr
    assert "without a name" not in jitreg("run", "--tool=none", *command).stderr


@pytest.mark.full
def test_a_program_that_loads_it_itself_gets_lines() -> None:
    valgrind("--cachegrind-out-file=counts", need_program("luajit"), "-e",
             f"dofile('{AGENTS}/luajit.lua')", HOT, tool="cachegrind")
    counts = Path("counts").read_text().partition(f"fl={HOT}\n")[2]
    assert re.findall(r"fn=TRACE_1 hot.lua:(\d+)\n(\d+) ", counts) == [("4", "4"), ("8", "8")]


def test_a_handler_of_the_programs_comes_and_goes() -> None:
    Path("main.lua").write_text("""local stops = 0
        local function count(what) stops = stops + (what == "stop" and 1 or 0) end
        jit.attach(count, "trace")
        for _ = 1, 1000 do end
        jit.attach(count)
        for _ = 1, 1000 do end
        print(stops, package.loaded["jit.util"], package.loaded.ffi)""")
    trace = record(need_program("luajit"), "main.lua", env=AGENT)
    assert trace.result.stdout == "1\tnil\tnil\n"
    assert {"TRACE_1 main.lua:4", "TRACE_2 main.lua:6"} < set(generated(trace))


@pytest.mark.parametrize("lua", ["luajit", "lua5.1"])
@pytest.mark.parametrize("own, status", [("x = 7", 0), ("@own.lua", 0), ("x =", 1), ("@none", 1),
                                         ("error('no')", 1)])
def test_the_users_own_init_runs_as_it_would(lua: str, own: str, status: int) -> None:
    Path("own.lua").write_text("x = 8")
    command = [need_program(lua), "-e", "print(x, jit and debug.getinfo(jit.attach).what)"]
    alone = run(*command, env={"LUA_INIT": own}, status=status)
    beside = run(*command, env={**AGENT, "JITREG_LUA_INIT": own}, status=status)
    assert beside.stdout == alone.stdout
    assert beside.stderr.split("\n")[0] == alone.stderr.split("\n")[0]


def test_without_its_library_it_says_why_and_the_program_runs_on() -> None:
    shutil.copy(AGENTS / "luajit.lua", ".")
    result = run(need_program("luajit"), HOT, env={"LUA_INIT": "@luajit.lua"})
    assert result.stdout == run("luajit", HOT).stdout
    assert re.fullmatch(r"jitreg: LuaJIT's traces get no names: .*luajit.so.*\n", result.stderr)
