# SPDX-License-Identifier: GPL-2.0-or-later
"""Recordings of reader_subject.c, made once and shared by the tests of the reader."""

import functools
import json
import tempfile
from pathlib import Path

from harness import guest, jitreg, valgrind


@functools.lru_cache(maxsize=None)
def _recording(name, n, options):
    with tempfile.TemporaryDirectory() as directory:
        valgrind("--jitreg-out-file=trace", *options, guest("reader_subject.c", "-Wl,-z,now"), name,
                 n, tool="jitreg", cwd=directory)
        return Path(directory, "trace").read_bytes()


def subject(*options, name="stub", n=3, clock="instr", path="jitreg.out.1"):
    """Puts a trace at `path`, and returns that as a Path."""
    Path(path).write_bytes(_recording(name, n, (f"--clock={clock}", *options)))
    return Path(path)


def report(*arguments, **options):
    return json.loads(jitreg("report", "--format=json", *arguments, **options).stdout)


def rows(*arguments):
    """The report's rows by name."""
    return {row["name"]: row for row in report(*arguments)["functions"]}


def dump(*arguments):
    """The events, as (time, thread, kind, depth, name)."""
    lines = jitreg("dump", *arguments).stdout.split("\n")[:-1]
    return [(int(time), int(thread), kind, int(depth), name)
            for time, thread, kind, depth, name in (line.split("\t") for line in lines)]
