# SPDX-License-Identifier: GPL-2.0-or-later
"""Reads what Callgrind, Cachegrind and our tool counted for each function."""

import json
from collections import Counter
from pathlib import Path

from harness import jitreg

CALLGRIND_OPTIONS = "--callgrind-out-file=out", "--compress-strings=no", "--compress-pos=no"


def read_profile(path="out"):
    """Own costs by (object, function), and calls by (caller, callee's object, callee)."""
    costs, calls, now = Counter(), Counter(), {}
    for line in Path(path).read_text(errors="replace").split("\n"):
        if not line.startswith(tuple("0123456789+-*")):
            key, _, value = line.partition("=")
            now[key] = value
        elif "calls" in now:
            callee = now.pop("cob", now["ob"]), now["cfn"]
            calls[(now["fn"], *callee)] += int(now.pop("calls").split()[0])
        else:
            costs[now.get("ob"), now["fn"]] += int(line.split()[1])
    return costs, calls


def read_trace(*paths):
    """Own costs by (object, function), of generated code only; and the cost of all code."""
    rows = json.loads(jitreg("report", "--format=json", *paths, timeout=600).stdout)["functions"]
    costs = Counter()
    for row in rows:
        if row["jit"]:
            costs[row["object"], row["name"]] += row["self"]
    return costs, sum(row["self"] for row in rows)
