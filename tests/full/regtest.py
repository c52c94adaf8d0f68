# SPDX-License-Identifier: GPL-2.0-or-later
"""Valgrind's own regression tests: none that passes without our patches may fail with them.

Only those that fail are run on the stock build, whose verdicts are kept in its tree.
"""

import contextlib
import json
import os
import signal
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .builds import BUILD, call, make

OURS, STOCK = BUILD / "valgrind", BUILD / "stock"

# The longest first, to keep all cores busy to the end.
DIRECTORIES = [*(f"{tool}/tests" for tool in ("memcheck", "drd", "none", "helgrind")),
               "gdbserver_tests",
               *(f"{tool}/tests" for tool in ("massif", "callgrind", "cachegrind", "dhat", "lackey",
                                              "exp-bbv"))]

# These look up outside names, or use fixed ports that may belong to someone else.
LEFT_OUT = "getaddrinfo", "debuginfod-check", "sendmsg", "fdleak_ipv4", "fdleak_ipv4_xml"

TIMEOUT_SECONDS = 600
TRIES = 3  # some depend on how threads are scheduled


def compile_tests(tree, directories):
    with open(f"{tree}-tests.log", "w") as log:
        print(f"compiling Valgrind's tests; the output is in {log.name}", flush=True)
        for directory in "tests", "auxprogs", "perf", *directories:
            make(tree / directory, "check", stdout=log, stderr=log)
        call("gdbserver_tests/make_local_links", "/usr/bin/gdb", cwd=tree, stdout=log, stderr=log)


def with_subdirectories(directory):
    """Those that Valgrind's configure chose for this platform."""
    names = subprocess.check_output(["make", "-s", "--eval=subdirs:;@echo $(SUBDIRS)", "subdirs"],
                                    cwd=OURS / directory, text=True).split()
    return [directory, *(below for name in names if name != "."
                         for below in with_subdirectories(f"{directory}/{name}"))]


def run_test(tree, test):
    with subprocess.Popen(["perl", "tests/vg_regtest", test], cwd=tree, start_new_session=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT) as process:
        try:
            output, _ = process.communicate(timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            return "failed"
    if process.returncode != 0:
        return "failed"
    return "skipped" if b"(skipping, prereq failed" in output else "passed"


def run_directory(directory):
    """In order, as the tests of one directory share files."""
    tests = [f"{directory}/{path.stem}" for path in sorted((OURS / directory).glob("*.vgtest"))
             if path.stem not in LEFT_OUT]
    outcomes = {test: run_test(OURS, test) for test in tests}
    if outcomes:
        print(f"{directory}: {len(outcomes)} run", flush=True)
    return outcomes


def stock_outcomes(tests):
    make(BUILD, "stock-valgrind")
    cache = STOCK / ".jitreg/regtest.json"
    known = json.loads(cache.read_text()) if cache.exists() else {}
    new = [test for test in tests if test not in known]
    if new:
        compile_tests(STOCK, sorted({str(Path(test).parent) for test in new}))
        known.update({test: run_test(STOCK, test) for test in new})
        cache.write_text(json.dumps(known, indent=0))
    return known


def judge(test, stock):
    """For a test that has failed once with our patches."""
    if stock == "failed":
        print(f"skipped {test}: it fails on stock Valgrind too")
        return "skipped"
    for attempt in range(2, TRIES + 1):
        if run_test(OURS, test) == "passed":
            print(f"unsteady {test}: it passed at try {attempt}")
            return "passed"
    print(f"FAILED {test}: see {OURS / test}.*.diff")
    return "failed"


def check():
    compile_tests(OURS, DIRECTORIES)
    directories = [below for directory in DIRECTORIES for below in with_subdirectories(directory)]
    outcomes = {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for some in pool.map(run_directory, directories):
            outcomes.update(some)
    print(f"skipped {Counter(outcomes.values())['skipped']}: this machine lacks what they need")
    failures = [test for test, outcome in outcomes.items() if outcome == "failed"]
    stock = stock_outcomes(failures)
    outcomes.update({test: judge(test, stock[test]) for test in failures})
    return Counter(outcomes.values())
