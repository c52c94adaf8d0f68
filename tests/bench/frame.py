# SPDX-License-Identifier: GPL-2.0-or-later
"""What the benchmarks share: running peers in turn, and printing tables.

A benchmark is a file bench_NAME.py here with a function main(), which starts in an empty directory:

    def main():
        work = [build("fib.c"), size(35, quick=25)]
        times = compare({"none": valgrind("none", *work), "ours": valgrind("jitreg", *work)})
        table("Tracing", ["Peer", "Time"], [[name, show(times[name], "s")] for name in times])
        targets([at_most("Against none", ratio(times["ours"], times["none"]), 1.25, "×")])

A figure is a list with one number for each round. It is empty if its command failed, and so is
whatever is computed from it.
"""

import contextlib
import os
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("JITREG_BUILD", ROOT / "build")).resolve()
WORK = ROOT / "tests" / "bench" / "work"
JITREG = BUILD / "bin" / "jitreg"

settings = SimpleNamespace(quick=False, rounds=3, cpu=False)
tally = SimpleNamespace(met=0, missed=0, failures=0)


class Failed(Exception):
    """A command could not be started, or did not end well."""


def size(full, quick):
    return quick if settings.quick else full


def valgrind(tool, *arguments, stock=False):
    """The command for our Valgrind, or for the unpatched one of `make stock-valgrind`."""
    tree = BUILD / ("stock" if stock else "valgrind")
    return ["env", f"VALGRIND_LIB={tree / '.in_place'}", tree / "coregrind" / "valgrind", "-q",
            "--command-line-only=yes", f"--tool={tool}", *arguments]


def run(command):
    """Runs a command. Gives its `seconds`, and the `stdout` and `stderr` that went to files."""
    command = list(map(str, command))
    with open("stdout", "w+b") as stdout, open("stderr", "w+b") as stderr:
        start = time.perf_counter()
        try:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=stdout,
                                       stderr=stderr)
        except OSError as error:
            raise Failed(error) from error
        _, process.returncode, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
    result = SimpleNamespace(
        seconds=usage.ru_utime + usage.ru_stime if settings.cpu else elapsed,
        **{name: Path(name).read_text("latin-1") for name in ("stdout", "stderr")})
    if process.returncode != 0:
        raise Failed(f"{shlex.join(command)}\n{result.stderr[-1000:]}")
    return result


def peak_bytes(command):
    """The most memory that a command held. Our own children would start from Python's peak."""
    run(["time", "--format=%M", "--output=peak", *command])
    return int(Path("peak").read_text()) * 1024


def build(source, *flags, name=None):
    """Compiles a C file, named from tests/bench/work, with -O2. Gives the program's path."""
    program = Path(name or Path(source).stem).resolve()
    run(["gcc", "-g", "-O2", "-pthread", f"-I{BUILD}/include", f"-I{ROOT}", WORK / source, *flags,
         "-o", program])
    return program


def note_failure(error):
    tally.failures += 1
    print(f"failed: {error}", file=sys.stderr)


def compare(peers, rounds=None):
    """Runs each peer in turn, round after round, and gives a figure for each.

    A peer is a command, which is timed, or a function that gives one number. The order is reversed
    in every other round.
    """
    figures = {name: [] for name in peers}
    remaining = dict(peers)
    for number in range(rounds or settings.rounds):
        for name, peer in list(remaining.items())[::-1 if number % 2 else 1]:
            try:
                figures[name].append(peer() if callable(peer) else run(peer).seconds)
            except Failed as error:
                note_failure(error)
                figures[name] = []
                del remaining[name]
    return figures


def combine(function, *figures):
    """Applies `function` round by round."""
    return [function(*numbers) for numbers in zip(*figures)]


def ratio(above, below):
    return combine(lambda a, b: a / b, above, below)


def geometric_mean(figures):
    return combine(lambda *numbers: statistics.geometric_mean(numbers), *figures)


def digits(number):
    return f"{number:,.0f}" if abs(number) >= 99.95 else f"{number:#.3g}"


def show(figure, unit):
    """The median, then the least and the greatest."""
    if not figure:
        return "failed"
    spread = f" ({digits(min(figure))}–{digits(max(figure))})" if len(figure) > 1 else ""
    return f"{digits(statistics.median(figure))} {unit}{spread}"


def table(title, header, rows):
    print(f"### {title}\n")
    for row in header, ["---"] * len(header), *rows:
        print(f"| {' | '.join(map(str, row))} |")
    print(flush=True)


def _target(what, figure, unit, wanted, holds):
    met = bool(figure) and holds(statistics.median(figure))
    tally.met += met
    tally.missed += not met
    return [what, show(figure, unit), f"{wanted} {unit}", "met" if met else "missed"]


def at_most(what, figure, limit, unit):
    return _target(what, figure, unit, f"at most {limit:,}", lambda median: median <= limit)


def at_least(what, figure, limit, unit):
    return _target(what, figure, unit, f"at least {limit:,}", lambda median: median >= limit)


def targets(rows, title="Targets"):
    """Prints rows made by at_most() and at_least()."""
    table(title, ["What", "Measured", "Target", "Verdict"], rows)


@contextlib.contextmanager
def leaving_no_files():
    """Deletes the files made here meanwhile, so that no later run pays for writing them out."""
    before = set(Path().iterdir())
    try:
        yield
    finally:
        subprocess.run(["rm", "-rf", "--", *(set(Path().iterdir()) - before)], check=True)
