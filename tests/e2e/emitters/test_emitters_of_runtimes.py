# SPDX-License-Identifier: GPL-2.0-or-later
"""Emitters point into the code generators of real compilers."""

import re

import pytest

from annotated import functions
from harness import ROOT, guest, jitreg, need_program, not_emulated, run

pytestmark = [pytest.mark.full, not_emulated(reason="the runtimes are not there")]


def executed(command: list, *selection: str) -> list:
    recorded = jitreg("record", "--mode=code", "--track-emitters=yes", "--", *command, timeout=900)
    assert recorded.stdout == run(*command).stdout
    return [row for version in functions(*selection) for row in version["instructions"]
            if row["count"]]


def test_libtcc() -> None:
    rows = executed([guest("tcc_fib.c", "-ltcc", "-ldl")], "-F", "fib")
    assert len(rows) > 20 and all("gen_function" in row["emitter"] for row in rows)
    calls = [row for row in rows if row["calls"]]
    assert len(calls) == 3 and all("gfunc_call" in row["emitter"] for row in calls)
    for row in calls:
        assert "relocate_section" in row["other_emitters"][0]["emitter"]


def test_node() -> None:
    rows = executed([need_program("node"), ROOT / "docs/examples/hot.js"], "-F", r"JS:\*sum *")
    assert len(rows) > 20
    for row in rows:
        assert re.search(r"v8::internal::\w*Assembler\w*::", row["emitter"][0]), row
        assert any("CodeGenerator::AssembleCode" in name for name in row["emitter"]), row
    assert any("Assembler::bind_to" in other["emitter"][0]
               for row in rows for other in row["other_emitters"])
