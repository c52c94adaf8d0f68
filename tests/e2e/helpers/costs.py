# SPDX-License-Identifier: GPL-2.0-or-later
"""Recordings of generated functions with chosen names and numbers of calls, and their diffs."""

import json
from typing import Any

import pytest

from harness import EMULATED, guest, jitreg

Calls = list[tuple[str, int]]


def costs(path: str, calls: Calls, *options: str) -> str:
    """A name that starts with ">" runs, with all that follows, within the function before it."""
    if EMULATED:
        pytest.skip("the reader starts Valgrind without the emulator")
    words: list[str] = []
    for name, count in calls:
        words += [*[">"] * name.startswith(">"), name.removeprefix(">"), str(count)]
    jitreg("record", "-q", *(options or ["--repeatable"]), "-o", path, "--",
           guest("named_costs.c"), *words)
    return path


def diff(*arguments: str, status: int = 0) -> dict[str, Any]:
    return json.loads(jitreg("diff", "--format=json", *arguments, status=status).stdout)
