# SPDX-License-Identifier: GPL-2.0-or-later
"""Valgrind's own regression tests: none that passes without our patches may fail with them.

Only those that fail are run on the stock build. verdicts.py compares the two.
"""

import contextlib
import os
import re
import signal
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .builds import BUILD, call, make
from .verdicts import judge

OURS, STOCK = BUILD / "valgrind", BUILD / "stock"

# The longest first, to keep all cores busy to the end.
DIRECTORIES = [*(f"{tool}/tests" for tool in ("memcheck", "drd", "none", "helgrind")),
               "gdbserver_tests",
               *(f"{tool}/tests" for tool in ("massif", "callgrind", "cachegrind", "dhat", "lackey",
                                              "exp-bbv"))]

# These look up outside names, or use fixed ports that may belong to someone else.
LEFT_OUT = ("getaddrinfo", "res_search", "debuginfod-check", "sendmsg", "fdleak_ipv4",
            "fdleak_ipv4_xml")

TIMEOUT_SECONDS = 600

# What Valgrind prints when it has failed itself.
CRASH = re.compile(rb"Assertion .* failed|the .impossible. happened|INTERNAL ERROR")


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


def run_test(tree, test, env=None):
    """Gives the set of its faults, or None if this machine lacks what it needs."""
    with subprocess.Popen(["perl", "tests/vg_regtest", test], cwd=tree, start_new_session=True,
                          env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT) as process:
        try:
            output, _ = process.communicate(timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            return {"timeout"}
    if process.returncode == 0:
        return None if b"(skipping, prereq failed" in output else set()
    faults = set(re.findall(r"failed \((\w+)\) \*\*\*", output.decode(errors="replace")))
    printed = tree / f"{test}.stderr.out"
    if "stderr" in faults and printed.exists() and CRASH.search(printed.read_bytes()):
        faults.add("crash")
    return faults or {"status"}


def runs(tree, test):
    """Runs the test for as long as results are wanted, and time is left."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        yield run_test(tree, test) or set()


def tests_in(directory):
    """Run them in turn, as they share files."""
    return [f"{directory}/{path.stem}" for path in sorted((OURS / directory).glob("*.vgtest"))
            if path.stem not in LEFT_OUT]


def run_directory(directory):
    outcomes = {test: run_test(OURS, test) for test in tests_in(directory)}
    if outcomes:
        print(f"{directory}: {len(outcomes)} run", flush=True)
    return outcomes


def check():
    compile_tests(OURS, DIRECTORIES)
    directories = [below for directory in DIRECTORIES for below in with_subdirectories(directory)]
    results = {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for some in pool.map(run_directory, directories):
            results.update(some)
    counts = Counter("skipped" if faults is None else "passed"
                     for faults in results.values() if not faults)
    for test in (test for test, faults in results.items() if faults is None):
        print(f"skipped {test}: this machine lacks what it needs")
    for directory in DIRECTORIES:
        if not any(test.startswith(directory) and results[test] == set() for test in results):
            print(f"FAILED {directory}: none of its tests passed")
            counts["failed"] += 1
    failures = [test for test, faults in results.items() if faults]
    if failures:
        make(BUILD, "stock-valgrind")
        compile_tests(STOCK, sorted({str(Path(test).parent) for test in failures}))
    for test in failures:
        outcome, reason = judge(results[test], runs(OURS, test), runs(STOCK, test))
        print(f"{'FAILED' if outcome == 'failed' else outcome} {test}: {reason}", flush=True)
        counts[outcome] += 1
    return counts
