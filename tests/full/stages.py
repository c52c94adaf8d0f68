# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs the stages of `./bootstrap check-full`, or the named ones, and prints one total.

A stage is a function that gives a Counter of the tests passed, failed and skipped.
"""

import os
import sys
import traceback
from collections import Counter
from functools import partial

from run import run_all, run_pytest, summary

from . import arm64, packager, regtest, series, unfixed, warm_cache
from .builds import BUILD, INDEPENDENT_OF_VALGRIND, VERSION, build, supported_versions

INSTALLING = "e2e/building/test_installing.py"


def other_version(version):
    return run_pytest(build(version, version=version), INDEPENDENT_OF_VALGRIND)


STAGES = {
    "tests": partial(run_all, BUILD, ["--full", f"--ignore={INSTALLING}"]),
    "unfixed": unfixed.check,
    **{version: partial(other_version, version)
       for version in supported_versions() if version != VERSION},
    "arm64": arm64.check,
    "packager": packager.check,
    "series": series.check,
    "regtest": regtest.check,
    "cache": warm_cache.check,
    "install": partial(run_pytest, BUILD, ["--full", INSTALLING]),
    # One test at a time: each build takes all processors, and two tests share one.
    "packages": partial(run_pytest, BUILD, ["full/test_packages.py"], parallel=False),
}


def run_stage(name):
    print(f"== {name}", flush=True)
    start = os.times()
    try:
        counts = STAGES[name]()
    except Exception:  # the later stages are still worth their time
        traceback.print_exc()
        counts = Counter(failed=1)
    *processor, wall = (after - before for before, after in zip(start, os.times()))
    return counts, f"{name}: {summary(counts)} in {wall:.0f} s, {sum(processor):.0f} s of CPU"


def main(names):
    for name in set(names) - set(STAGES):
        print(f"jitreg: there is no stage '{name}'; choose from: {' '.join(STAGES)}",
              file=sys.stderr)
        return 2
    results = [run_stage(name) for name in names or STAGES]
    total = sum((counts for counts, _ in results), Counter())
    print("", *(line for _, line in results), summary(total), sep="\n")
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
