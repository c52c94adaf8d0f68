# SPDX-License-Identifier: GPL-2.0-or-later
"""How the reader adds up files of --mode=code, and what it does when an object has changed."""

import json
import os
import shutil
from pathlib import Path

import pytest

from code_files import read_bodies
from harness import guest, jitreg, valgrind


def record(path: str, *arguments: object, program: object = None) -> None:
    valgrind("--mode=code", "--read-inline-info=no", f"--jitreg-out-file={path}",
             program or guest("tool/counted.c", "-O2"), *arguments, tool="jitreg")


def versions(name: str, *arguments: str) -> list[list[tuple[str, int]]]:
    """For each version of a function, the bytes and counts of the instructions that ran."""
    listing = json.loads(jitreg("annotate", "--format=json", "-F", name, *arguments).stdout)
    return [[(one["bytes"], one["count"]) for one in version["instructions"] if one["count"]]
            for version in listing["functions"]]


def in_file(name: str, path: str, times: int = 1) -> list[list[tuple[str, int]]]:
    return [[(one.code.hex(), times * one.count) for one in body.instructions]
            for body in read_bodies(path, name)]


def test_the_same_code_adds_up_and_other_code_stays_apart() -> None:
    record("replaced", "replaces", "unregistered")
    assert sorted(versions("copy", "replaced", "replaced")) == sorted(
        in_file("copy", "replaced", times=2))
    assert versions("run", *["replaced"] * 3) == in_file("run", "replaced", times=3)


@pytest.mark.full
def test_patched_code_adds_up_by_its_bytes() -> None:
    record("once", "patches", 1)
    record("twice", "patches", 2)
    (once,), (twice,) = in_file("copy", "once"), in_file("copy", "twice")
    assert len(twice) == len(once) + 1
    assert versions("copy", "once", "twice") == [
        [(code, count + dict(once).get(code, 0)) for code, count in twice]]


def test_an_object_that_has_changed_is_never_shown() -> None:
    program = Path(shutil.copy(guest("tool/counted.c", "-O2"), "program")).resolve()
    record("trace", "loops", "kernel", program=program)
    command = "annotate", "--format=json", "-F", "kernel", "trace"
    os.utime(program, (1, 1))
    before = jitreg(*command)
    assert not before.stderr
    code = b"".join(one.code for one in read_bodies(name="kernel")[0].instructions)
    program.write_bytes(program.read_bytes().replace(code, bytes(len(code))))
    after = jitreg(*command)
    assert f"{program} has changed since the run" in after.stderr and after.stdout == before.stdout
    program.unlink()
    after = jitreg(*command)
    assert f"cannot open {program}" in after.stderr and after.stdout == before.stdout
