# SPDX-License-Identifier: GPL-2.0-or-later
"""The programs that several benchmarks run. Each function gives a command."""

import random
from pathlib import Path

from frame import WORK, build, size


def fib(*flags, name="fib"):
    """Without optimisation, which would turn many of the calls into loops."""
    return [build("fib.c", "-O0", *flags, name=name), size(35, quick=22)]


def sqlite(rows=None):
    return ["sqlite3", ":memory:", f"""
        create table t(a integer primary key, b text);
        with recursive n(i) as
            (select 1 union all select i + 1 from n where i < {rows or size(300_000, quick=2000)})
            insert into t select i, 'row ' || (i * 7919 % 300007) from n;
        create index by_b on t(b);
        select count(*), max(b) from t;"""]


def cpython():
    """The system's own, as the first on the PATH may be a wrapper script."""
    return ["/usr/bin/python3", "-I", "-S", WORK / "json_round_trips.py", size(150, quick=1)]


def bzip2():
    generator = random.Random(1)
    words = ["".join(generator.choices("etaoinshrdlucmfw", k=2 + i % 9)) for i in range(5000)]
    Path("words").write_text(" ".join(generator.choices(words, k=size(1_000_000, quick=10_000))))
    return ["bzip2", "--stdout", "words"]


def node():
    return ["node", "--perf-prof", WORK / "objects.js",
            size(300, quick=1)]


def threads():
    return [build("threads.c"), size(2_000_000, quick=10_000)]
