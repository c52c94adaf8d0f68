#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs the benchmarks and prints Markdown. Fails if a command does, but not for a missed target."""

import argparse
import importlib
import os
import re
import sys
import tempfile
from pathlib import Path

import frame

NAMES = sorted(path.stem[len("bench_"):] for path in Path(__file__).parent.glob("bench_*.py"))


def read_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of: {' '.join(NAMES)} [all]")
    parser.add_argument("--quick", action="store_true", help="tiny workloads, to see that all runs")
    parser.add_argument("--rounds", type=int, metavar="N", help="runs of each peer [3; quick: 1]")
    parser.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(NAMES):
        parser.error(f"there is no benchmark '{name}'; choose from: {' '.join(NAMES)}")
    if arguments.rounds is not None and arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not frame.JITREG.exists():
        parser.error(f"there is no build in {frame.BUILD}; run ./bootstrap bench")
    return arguments


def describe_the_run():
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    version = (frame.BUILD / "valgrind/.jitreg/version").read_text().strip()
    print(f"{model[1] if model else os.uname().machine}, {os.cpu_count()} cores, load "
          f"{os.getloadavg()[0]:.1f} at the start; Valgrind {version}; "
          f"{'CPU' if frame.settings.cpu else 'wall'} time; rounds: {frame.settings.rounds}.")
    if frame.settings.quick:
        print("A quick run: its figures and verdicts mean nothing.")


def run_benchmark(name):
    module = importlib.import_module(f"bench_{name}")
    print(f"\n## {module.__doc__.splitlines()[0].rstrip('.')}\n", flush=True)
    # Traces go to the build's disk: the temporary directory may be memory.
    with tempfile.TemporaryDirectory(prefix="bench.", dir=frame.BUILD) as directory:
        os.chdir(directory)
        try:
            module.main()
        except frame.Failed as error:
            frame.note_failure(error)
        finally:
            os.chdir(frame.BUILD)


def main():
    arguments = read_arguments()
    vars(frame.settings).update(quick=arguments.quick, cpu=arguments.cpu,
                                rounds=arguments.rounds or (1 if arguments.quick else 3))
    describe_the_run()
    for name in arguments.names or NAMES:
        run_benchmark(name)
    tally = frame.tally
    print(f"{tally.met} targets met, {tally.missed} missed; {tally.failures} commands failed")
    return 1 if tally.failures else 0


if __name__ == "__main__":
    sys.exit(main())
