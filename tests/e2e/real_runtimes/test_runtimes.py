# SPDX-License-Identifier: GPL-2.0-or-later
"""Real, unmodified runtimes, each run with its command line from docs/runtimes.md."""

import re
import shutil
from pathlib import Path

import pytest
from harness import MACHINE, jitreg, run, valgrind
from profiles import CALLGRIND_OPTIONS, read_profile, read_trace
from publishing import remove_maps
from runtimes import documented_commands, documented_settings, prepare

COMMANDS = documented_commands()
QUICK = "LLVM", "PHP"
TOOL_OPTIONS = {"callgrind": [*CALLGRIND_OPTIONS, "--callgrind-out-file=out.%p"],
                "jitreg": ["--clock=instr", "--jitreg-out-file=out.%p"]}

# Erlang's idle schedulers spin, and so add the more instructions the busier the machine is.
# And on a busy one, HotSpot may finish before its compiler's thread has had a turn.
STEADY = {"ERL_FLAGS": "+sbwt none +sbwtdcpu none +sbwtdio none", "JDK_JAVA_OPTIONS": "-Xbatch"}

# These leave their small stubs out of the map.
WITH_UNNAMED_STUBS = "Mono", "Ruby"


def run_both_ways(options, command, tool):
    """Gives the run under Valgrind, which must print what a native one does."""
    native = run("sh", "-c", 'echo $$ >pid; exec "$@"', "sh", *command)
    result = valgrind(*options, *command, tool=tool, timeout=1200, env=STEADY)
    pids = [Path("pid").read_text().strip(), *re.findall(r"==(\d+)==", result.stderr)]
    remove_maps(pids)
    for pid in set(pids):
        for dump in [Path(f"/tmp/jit-{pid}.dump"), *Path("/tmp").glob(f"jit-*-{pid}-??????")]:
            if dump.exists():
                shutil.move(dump, ".")
    # Ruby prints its map's path.
    expected, printed = (re.sub(r"perf-\d+", "", each.stdout) for each in (native, result))
    assert re.search(r"\d{5}", expected) and printed == expected
    return result


def costs_of(tool):
    """The costs of generated code by name, and the total, in the process that did the work."""
    path = max(Path().glob("out.*"), key=lambda path: path.stat().st_size)
    if tool == "jitreg":
        costs, total = read_trace(path)
        path.unlink()
        return costs, total
    costs = read_profile(path)[0]
    # This counts Callgrind's unnamed PLT stubs too, which can only work against us.
    return ({key: cost for key, cost in costs.items()
             if key[0] in ("???", "[jit]") or key[0].startswith("/memfd:")}, sum(costs.values()))


def published_among(names, result):
    """Those of the bare addresses for which .NET's own file has a name."""
    pid = re.search(r"==(\d+)==", result.stderr)[1]
    [file] = *Path().glob(f"perf-{pid}.map"), *Path().glob(f"jit-{pid}.dump")
    ranges = [range(*(int(word, 16) for word in line.split()[:2]))
              for line in jitreg("symbols", file).stdout.splitlines()]
    assert ranges
    return [name for name in names
            if name.startswith("0x") and any(int(name, 16) in each for each in ranges)]


@pytest.mark.parametrize("tool", TOOL_OPTIONS)
@pytest.mark.parametrize("label", [
    pytest.param(label, marks=[] if label in QUICK else pytest.mark.full) for label in COMMANDS])
def test_generated_code_is_named(label, tool, monkeypatch):
    for name, value in documented_settings(label).items():
        monkeypatch.setenv(name, value)
    options, command = COMMANDS[label]
    result = run_both_ways([*options, *TOOL_OPTIONS[tool]], prepare(command), tool)
    costs, total = costs_of(tool)
    unnamed = sum(cost for (_, name), cost in costs.items() if name.startswith("0x"))
    named = sum(costs.values()) - unnamed
    in_fib = sum(cost for (_, name), cost in costs.items() if re.search(r"\bfib\b(?!\.)", name))
    print(f"{unnamed:,} instructions unnamed, {in_fib / named:.1%} of the named in fib")
    if tool == "callgrind":
        assert unnamed <= total / 100
    elif label.startswith(".NET"):
        # It publishes neither all of its stubs nor all the precompiled code of its libraries.
        assert not published_among((name for _, name in costs), result)
        assert unnamed <= total / 1000
    else:
        assert unnamed <= (named / 1000 if label in WITH_UNNAMED_STUBS else 0)
    # HotSpot's interpreter, which starts the machine, is generated code too.
    assert in_fib > named * (0.3 if label == "HotSpot" else 0.9)
    if label == "LLVM" and tool == "callgrind":
        assert read_profile(*Path().glob("out.*"))[1]["main", "[jit]", "fib"] == 1


def test_the_manual_covers_the_runtimes():
    assert {label.partition(",")[0] for label in COMMANDS} == {
        "Node", "LLVM", "Mono", "PHP", "HotSpot", "Erlang", "CPython", "Ruby", ".NET",
        "JavaScriptCore", "Bun"}


@pytest.mark.parametrize("label, flag", [
    ("PHP", "opcache.jit_debug=0x10"),
    pytest.param("Node, map", "--perf-basic-prof", marks=pytest.mark.full),
    pytest.param("Mono", "--jitmap", marks=pytest.mark.full),
    pytest.param("HotSpot", "-XX:+DumpPerfMapAtExit", marks=pytest.mark.full),
    pytest.param("Ruby", "--yjit-perf", marks=pytest.mark.full)])
def test_the_closing_note_names_the_missing_flag(label, flag):
    options, command = COMMANDS[label]
    place = command.index(flag)
    without = command[:place - (command[place - 1] == "-d")] + command[place + 1:]
    note = run_both_ways(options, prepare(without), "none").stderr.partition("without a name")[2]
    assert flag in note and "`jitreg run`" in note


@pytest.mark.full
def test_hotspot_catches_null_references():
    command = prepare(["java", "-Xbatch", "Faults"])
    run("javac", "Faults.java")
    run_both_ways([], command, "none")
    run_both_ways([], command, "jitreg")
    if MACHINE == "x86_64":
        assert valgrind("--jit=no", *command, tool="none").stdout != run(*command).stdout
