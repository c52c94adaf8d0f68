# SPDX-License-Identifier: GPL-2.0-or-later
"""Our tests and Valgrind's own, once to fill a translation cache and once with it warm."""

import os
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from run import pytest_outcomes, run_pytest

from . import regtest
from .builds import BUILD, FULL, INDEPENDENT_OF_VALGRIND

CACHE = FULL / "translations"


def ours():
    options = [*INDEPENDENT_OF_VALGRIND, "--ignore=e2e/speed", "--ignore=e2e/building"]
    pytest_outcomes(BUILD, options, {"JITREG_TRANSLATION_CACHE": str(CACHE)}, quiet=True)
    return run_pytest(BUILD, options, {"JITREG_TRANSLATION_CACHE": str(CACHE)})


def faults_with_cache(test):
    option = f"--translation-cache={CACHE}"
    faults = regtest.run_test(regtest.OURS, test, {**os.environ, "EXTRA_REGTEST_OPTS": option})
    if faults != {"stderr"}:
        return faults
    printed = (regtest.OURS / f"{test}.stderr.out").read_bytes()
    if b"this tool, with these options, cannot reuse translations" in printed:
        print(f"skipped {test}: it chooses a tool that has no cache", flush=True)
        return None
    # XML output lists the options.
    printed = printed.replace(f"    <arg>{option}</arg>\n".encode(), b"")
    expected = map(Path.read_bytes, regtest.OURS.glob(f"{test}.stderr.exp*"))
    return set() if printed in expected else faults


def outcome_of(test):
    """A test that also fails without the cache is the business of the stage `regtest`."""
    faults = [faults_with_cache(test) for _ in ("filling", "warm")]
    if faults == [set(), set()]:
        return "passed"
    if None in faults or regtest.run_test(regtest.OURS, test):
        print(f"skipped {test}: it {'cannot run' if None in faults else 'fails without the cache'}",
              flush=True)
        return "skipped"
    print(f"FAILED {test}: only with the cache", flush=True)
    return "failed"


def valgrinds():
    tools = ["memcheck/tests", "none/tests"]
    regtest.compile_tests(regtest.OURS, tools)
    directories = [below for tool in tools for below in regtest.with_subdirectories(tool)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return sum(pool.map(lambda each: Counter(map(outcome_of, regtest.tests_in(each))),
                            directories), Counter())


def check():
    shutil.rmtree(CACHE, ignore_errors=True)
    FULL.mkdir(exist_ok=True)
    return ours() + valgrinds()
