# SPDX-License-Identifier: GPL-2.0-or-later
"""The gate: how well counts repeat, and what it catches.

These are counts, so --rounds and --cpu do not apply. Every other run shares the machine with busy
loops, and the first of each runtime fills the translation cache that the others use.
"""

import contextlib
import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from frame import (JITREG, ROOT, WORK, Failed, at_least, at_most, note_failure, run, size, table,
                   targets)

SOURCES = WORK / "gate"
# Where the slow tests install what Debian lacks.
FROM_CONDA = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "jitreg", "runtimes")
PLANTED = 2  # percent of the whole

Command = list[Any]


@contextlib.contextmanager
def loaded(is_wanted: bool) -> Iterator[None]:
    """Keeps each core busy, unless other work does that already."""
    cores = os.cpu_count() or 1
    count = cores if is_wanted and os.getloadavg()[0] < 1.5 * cores else 0
    loops = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(count)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()


def record(name: str, command: Command, loads: list[float]) -> list[str]:
    traces = [f"{name}.run{number}" for number in range(size(10, quick=2))]
    for number, trace in enumerate(traces):
        with loaded(number % 2 == 1 and size(True, quick=False)):
            run([JITREG, "record", "-q", "--repeatable", "--mode=profile",
                 "--translation-cache=translations", "-o", trace, "--", *command])
            loads.append(os.getloadavg()[0])
    return traces


def count(trace: str, *filters: str) -> int:
    return json.loads(run([JITREG, "report", "--format=json", *filters, trace]).stdout)["total"]


def spread(traces: list[str], *filters: str) -> tuple[int, float]:
    """The least count, and by how many percent the greatest exceeds it."""
    counts = [count(trace, *filters) for trace in traces]
    return min(counts), 100 * (max(counts) / min(counts) - 1)


def gate(old: str, new: str, limit: float) -> dict[str, Any]:
    command = [JITREG, "diff", "--format=json", f"--fail-above={limit}", old, new]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 3):
        raise Failed(result.stderr)
    return json.loads(result.stdout)


def node(directory: str, source: str) -> Command:
    script = Path(directory, "orders.js").resolve()
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text(source)
    return ["node", script, size(20, quick=2)]


def others() -> Iterator[tuple[str, Command]]:
    yield "LuaJIT", ["luajit", SOURCES / "orders.lua", size(100, quick=1)]
    yield "PyPy", ["pypy3", SOURCES / "orders.py", size(30, quick=1)]
    yield "PHP", ["php", SOURCES / "orders.php", size(30, quick=1)]
    python, dotnet = FROM_CONDA / "python/bin/python3", FROM_CONDA / "dotnet/lib/dotnet/dotnet"
    if python.exists():
        yield "CPython", [python, SOURCES / "orders.py", size(20, quick=1)]
    if dotnet.exists():
        run(["mcs", "-out:Orders.dll", SOURCES / "Orders.cs"])
        shutil.copy(ROOT / "tests/guests/runtimes/Fib.runtimeconfig.json",
                    "Orders.runtimeconfig.json")
        yield ".NET", [dotnet, "Orders.dll", size(100, quick=1)]
    if not python.exists() or not dotnet.exists():
        print("CPython and .NET are measured only once the slow tests have installed them.\n")


def plant(source: str, trace: str) -> str:
    """Gives `checksum` as many more passes as add PLANTED percent to the whole."""
    rows = json.loads(run([JITREG, "report", "--format=json", trace]).stdout)["functions"]
    own = sum(row["self"] for row in rows if "checksum " in row["name"])
    return source.replace("PASSES = 100", f"PASSES = {100 + round(PLANTED * count(trace) / own)}")


def try_the_gate(source: str, base: list[str], loads: list[float]) -> list[list[str]]:
    slower = record("planted", node("old", plant(source, base[0])), loads)
    lines = source.replace("\nfunction ", "\n// Two more\n// lines.\nfunction ")
    moved = record("moved", node("another/folder", "// One more.\n" + lines), loads)
    caught = [gate(old, new, PLANTED / 2) for old, new in zip(base, slower)]
    passed = [gate(old, new, 0.1) for old, new in zip(base, moved)]
    table("Node's script, changed", ["Change", "Least growth", "Greatest growth"],
          [[name, *(f"{end(each['percent'] for each in results):+.4f}%" for end in (min, max))]
           for name, results in (("Planted", caught), ("Moved", passed))])
    found = sum(each["verdict"] == "fail" and each["functions"][0]["name"].startswith("JS:checksum")
                for each in caught)
    return [at_least("A planted regression fails a 1% gate, with its function first", [found],
                     len(base), "runs"),
            at_least("The moved script passes a 0.1% gate",
                     [sum(each["verdict"] == "pass" for each in passed)], len(base), "runs")]


def main() -> None:
    loads: list[float] = []
    source = (SOURCES / "orders.js").read_text()
    base = record("Node", node("old", source), loads)
    run(["javac", "-d", "classes", WORK / "Maps.java"])
    java = record("HotSpot", ["java", "-cp", "classes", "Maps", size(3, quick=0)], loads)
    spreads = {"Node": spread(base), "HotSpot, the main thread": spread(java, "--tid=2"),
               "HotSpot, all threads": spread(java)}
    for name, command in others():
        try:
            spreads[name] = spread(record(name, command, loads))
        except Failed as error:
            note_failure(error)
    table(f"Spread over {len(base)} runs", ["Runtime", "Instructions", "Spread"],
          [[name, f"{least:,}", f"{percent:.5f}%"] for name, (least, percent) in spreads.items()])
    verdicts = try_the_gate(source, base, loads)
    print(f"The load was {min(loads):.1f} to {max(loads):.1f}.\n")
    targets([at_most("Node's spread", [spreads["Node"][1]], 0.01, "%"),
             at_most("That of HotSpot's main thread", [spreads["HotSpot, the main thread"][1]],
                     0.05, "%"), *verdicts])
