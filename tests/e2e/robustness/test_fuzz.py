# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs each tests/fuzz/fuzz_NAME.c briefly, with a fixed seed. See docs/building.md.

Its first inputs are the byte strings that `seeds()` gives in tests/fuzz/seeds_NAME.py.
"""

import fcntl
import os
import re
import runpy
from pathlib import Path

import pytest

from harness import BUILD, ROOT, need_program, run

FUZZ = ROOT / "tests" / "fuzz"
RUNS = 20000

# libFuzzer limits the peak memory, and a direct child of pytest starts with pytest's peak.
IN_A_NEW_PROCESS = "sh", "-c", '"$@"; exit', "sh"


@pytest.mark.parametrize("name", [path.stem[5:] for path in sorted(FUZZ.glob("fuzz_*.c"))])
def test_fuzz(name):
    need_program("clang")
    program = f"tests/fuzz/fuzz_{name}"
    with open(BUILD / "fuzz.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        run("make", "-C", BUILD, program, timeout=600)

    seconds = int(os.environ.get("JITREG_FUZZ_SECONDS", 0))
    corpus = BUILD / "test-cache" / "corpus" / name if seconds else Path("corpus")
    corpus.mkdir(parents=True, exist_ok=True)
    seeds = list(runpy.run_path(str(FUZZ / f"seeds_{name}.py"))["seeds"]())
    assert seeds
    for i, seed in enumerate(seeds):
        (corpus / f"seed-{i}").write_bytes(seed)

    extent = [f"-max_total_time={seconds}"] if seconds else ["-seed=1", f"-runs={RUNS}"]
    result = run(*IN_A_NEW_PROCESS, BUILD / program, *extent, "-timeout=20",
                 f"-artifact_prefix={BUILD / program}-", corpus, timeout=seconds + 300)
    assert int(re.search(r"^Done (\d+) runs", result.stderr, re.MULTILINE)[1]) >= (
        1 if seconds else RUNS)
