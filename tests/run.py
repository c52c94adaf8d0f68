# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs the cmocka programs and then pytest, and prints one total for both."""

import importlib.util
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

TESTS = Path(__file__).resolve().parent
UNIT_TIMEOUT_SECONDS = 300


def run_unit_program(program):
    """Counts the cases of one cmocka program. A crash or a sanitizer's report is a failure."""
    try:
        result = subprocess.run([program], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                text=True, errors="replace", timeout=UNIT_TIMEOUT_SECONDS,
                                env={**os.environ, "CMOCKA_MESSAGE_OUTPUT": "STDOUT"})
    except (OSError, subprocess.TimeoutExpired) as error:
        print(error)
        return Counter(failed=1)
    started = len(re.findall(r"\[ RUN +\] ", result.stdout))
    passed = len(re.findall(r"\[ +OK \] ", result.stdout))
    skipped = sum(map(int, re.findall(r"\[ +SKIPPED \] .*?(\d+) test\(s\)", result.stdout)))
    failed = started - passed - skipped
    if result.returncode != 0 or started == 0:
        failed = max(failed, 1)
    if failed:
        print(result.stdout)
    return Counter(passed=passed, failed=failed, skipped=skipped)


def outcome_of(case):
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    return "passed" if case.find("skipped") is None else "skipped"


def pytest_outcomes(build, options, env=(), quiet=False, parallel=True):
    """Gives pytest's exit status, and "passed", "failed" or "skipped" for each test's name."""
    workers = ["-n", "auto"] if parallel and importlib.util.find_spec("xdist") else []
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.xml")
        status = subprocess.call(
            [sys.executable, "-m", "pytest", "-q", *workers, f"--junitxml={report}", *options],
            cwd=TESTS, env={**os.environ, "JITREG_BUILD": str(build), **dict(env)},
            stdout=subprocess.DEVNULL if quiet else None)
        cases = ElementTree.parse(report).iter("testcase") if report.exists() else []
        return status, {f"{case.get('classname')}.{case.get('name')}": outcome_of(case)
                        for case in cases}


def run_pytest(build, options, env=(), parallel=True):
    status, outcomes = pytest_outcomes(build, options, env, parallel=parallel)
    counts = Counter(outcomes.values())
    if status != 0:
        counts["failed"] = max(counts["failed"], 1)
    return counts


def summary(counts):
    line = f"{counts['passed']} passed, {counts['failed']} failed"
    return line + (f", {counts['skipped']} skipped" if counts["skipped"] else "")


def run_all(build, options):
    total = Counter()
    for source in sorted(TESTS.glob("unit/test_*.c")):
        counts = run_unit_program(build / "tests" / "unit" / source.stem)
        print(f"unit/{source.name}: {summary(counts)}", flush=True)
        total += counts
    return total + run_pytest(build, options)


def main(build=TESTS.parent / "build", *options):
    total = run_all(Path(build).resolve(), options)
    print(summary(total))
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
