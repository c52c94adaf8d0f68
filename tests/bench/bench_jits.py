# SPDX-License-Identifier: GPL-2.0-or-later
"""JIT runtimes, against unpatched Valgrind."""

import shutil
import statistics
from collections import defaultdict
from functools import partial
from pathlib import Path

from frame import (BUILD, WORK, Failed, at_least, at_most, compare, geometric_mean,
                   leaving_no_files, ratio, run, show, size, table, targets, valgrind)

CACHE, PRODUCTS = Path("translations"), Path("products")
CACHED = "--jit=yes", f"--translation-cache={CACHE}"
OURS = "no cache", "filling", "warm"
TRACED, TRACE = "Node: records, none", "trace, warm"


def cases():
    """Gives the name, tool and command of each. The two loops are shorter under Memcheck."""
    run(["javac", "-d", "classes", WORK / "Maps.java"])
    tsc = ["node", "/usr/share/nodejs/typescript/bin/tsc", *size(
        ["--lib", "es5", "--skipLibCheck", "--allowJs", "--outDir", PRODUCTS, WORK / "records.js"],
        quick=["--version"])]
    # Stock 3.27.1 cannot start a launcher that lies behind two links, as Debian's do.
    jdk = Path(shutil.which("javac")).resolve().parent
    javac = [jdk / "javac", *size(["-d", PRODUCTS, WORK / "Maps.java"], quick=["--version"])]
    sources = size(["argparse", "luacheck/parser", "luacheck/lexer"], quick=["luacheck/version"])
    luacheck = ["luajit", "/usr/bin/luacheck", "--no-config", "--no-color",
                *(f"/usr/share/lua/5.1/{name}.lua" for name in sources)]
    return [
        ("Node: records", "none", ["node", WORK / "records.js", size(25, quick=1)]),
        ("Node: tsc", "none", tsc),
        ("HotSpot: maps", "none", [jdk / "java", "-cp", "classes", "Maps", size(40, quick=1)]),
        ("HotSpot: javac", "none", javac),
        ("LuaJIT: loops", "none", ["luajit", WORK / "loops.lua", size(50, quick=1)]),
        ("LuaJIT: luacheck", "none", luacheck),
        ("Node: records", "memcheck", ["node", WORK / "records.js", size(10, quick=1)]),
        ("Node: tsc", "memcheck", tsc),
        ("LuaJIT: loops", "memcheck", ["luajit", WORK / "loops.lua", size(20, quick=1)]),
        ("LuaJIT: luacheck", "memcheck", luacheck)]


def observe(command):
    """Gives a run's seconds, its peak in MB, and its output: what it printed and compiled."""
    shutil.rmtree(PRODUCTS, ignore_errors=True)
    PRODUCTS.mkdir()
    result = run(["time", "--format=%M", "--output=peak", *command])
    files = {path.name: path.read_bytes() for path in PRODUCTS.iterdir()}
    return result.seconds, int(Path("peak").read_text()) * 1024 / 1e6, (result.stdout, files)


def measure(name, tool, work):
    """Gives the times and the peaks of memory, each with a figure for each peer."""
    commands = {"native": work, "stock": valgrind(tool, *work, stock=True),
                "no cache": valgrind(tool, "--jit=yes", *work),
                "filling": valgrind(tool, *CACHED, *work), "warm": valgrind(tool, *CACHED, *work)}
    *_, expected = observe(work)
    peaks = defaultdict(list)

    def seconds(peer):
        # The first round fills the cache before it uses it, and a cache is there from then on.
        if peer == "filling":
            shutil.rmtree(CACHE, ignore_errors=True)
        if peer == "warm" and not any(CACHE.glob("*")):
            raise Failed(f"{name}: no translation was kept")
        elapsed, peak, output = observe(commands[peer])
        Path("trace").unlink(missing_ok=True)
        if output != expected:
            raise Failed(f"{name}, {peer}: the output is not the native one")
        peaks[peer].append(peak)
        return elapsed

    with leaving_no_files():
        if name == TRACED:
            commands[TRACE] = valgrind("jitreg", "--jit=yes", "--translation-cache=for-traces",
                                       "--jitreg-out-file=trace", *work)
            run(commands[TRACE])
        times = compare({peer: partial(seconds, peer) for peer in commands})
    return times, {peer: peaks[peer] if times[peer] else [] for peer in commands}


def print_tables(times, peaks):
    peers = "native", "stock", *OURS
    table("Times", ["Program and tool", *peers],
          [[name, *(show(time[peer], "s") for peer in peers)] for name, time in times.items()])
    table("Speed-up over stock", ["Program and tool", *OURS],
          [[name, *(show(ratio(time["stock"], time[peer]), "×") for peer in OURS)]
           for name, time in times.items()])
    table("Peak memory, against stock", ["Program and tool", "stock itself", *OURS],
          [[name, show(peak["stock"], "MB"),
            *(show(ratio(peak[peer], peak["stock"]), "×") for peer in OURS)]
           for name, peak in peaks.items()])


def main():
    run(["make", "-s", "-C", BUILD, "stock-valgrind"])
    times, peaks = {}, {}
    for program, tool, work in cases():
        name = f"{program}, {tool}"
        times[name], peaks[name] = measure(name, tool, work)
    print_tables(times, peaks)

    def mean(above, below):
        return geometric_mean([ratio(time[above], time[below]) for time in times.values()])

    def greatest_peak(peer):
        ratios = [ratio(peak[peer], peak["stock"]) for peak in peaks.values()]
        return max(ratios, key=statistics.median) if all(ratios) else []
    targets([
        at_least("Speed-up over stock, no cache: geometric mean", mean("stock", "no cache"), 1.3,
                 "×"),
        at_least("The same, with a warm cache", mean("stock", "warm"), 2, "×"),
        at_most("Filling the cache, against no cache: geometric mean", mean("filling", "no cache"),
                1.15, "×"),
        at_most("A full trace of Node with a warm cache, against stock none",
                ratio(times[TRACED][TRACE], times[TRACED]["stock"]), 1, "×"),
        *(at_most(f"Peak memory against stock, {peer}: the worst program", greatest_peak(peer), 1.2,
                  "×") for peer in OURS)])
