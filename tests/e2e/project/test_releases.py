# SPDX-License-Identifier: GPL-2.0-or-later
"""Programs and traces from earlier releases keep working."""

import json
import os

import pytest

from harness import MACHINE, ROOT, guest, jitreg, run, valgrind

RELEASES = ROOT / "tests" / "releases"


def each(pattern):
    paths = sorted(RELEASES.glob(pattern))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=[str(p.relative_to(RELEASES)) for p in paths])


@each("*/*.trace")
def test_trace_opens_whole(path):
    info = jitreg("info", path)
    assert "Complete:     yes" in info.stdout and info.stderr == ""


@each("*/*.json")
def test_report_keeps_its_fields(path):
    then = json.loads(path.read_text())
    now = json.loads(jitreg("report", "--format=json", path.with_suffix(".trace")).stdout)
    for old, new in zip(then.pop("functions"), now["functions"], strict=True):
        assert old.items() <= new.items()
    assert then.items() <= now.items()


@each("*/*.dump")
def test_dump_keeps_its_lines(path):
    assert jitreg("dump", path.with_suffix(".trace")).stdout == path.read_text()


@each("*/client.c")
@pytest.mark.parametrize("header", ["then", "now"])
def test_client(path, header):
    if header == "then":
        program = "./client"
        run(*os.environ.get("CC", "gcc").split(), path.with_name(f"client_{MACHINE}.s"),
            "-o", program)
    else:
        program = guest(path)
    assert run(program).stdout == "0" * 11
    result = valgrind(program, tool="none")
    assert result.stdout == "1" * 5 + "0" * 6 and "generated (script:7)" in result.stderr
    result = valgrind("--jitreg-out-file=trace", program, tool="jitreg")
    assert result.stdout == "1" * 11 and "logical (logical)" in result.stderr
    dump = jitreg("dump", "trace").stdout
    assert all(f"\t{name}\n" in dump for name in ("generated", "logical", "mark"))
