# SPDX-License-Identifier: GPL-2.0-or-later
"""Two commands lead from a script to its annotated hot loop, on real runtimes."""

import re
import shutil

import pytest

from annotated import annotate, functions
from harness import GUESTS, ROOT, jitreg, need_program, not_emulated, run

pytestmark = [pytest.mark.full, not_emulated(reason="the runtimes are not there")]


def hot_loop(*command: str) -> tuple:
    """The listing with no options, and the version in it that ran most."""
    need_program(command[0])
    recorded = jitreg("record", "--mode=code", "--", *command, timeout=900)
    assert recorded.stdout == run(*command).stdout
    text = annotate()
    assert max(map(len, text.splitlines()[1:])) <= 80 and "Not found" not in text
    assert re.search(r"\* +\w+ [|`+]*`[-|]+ +(j|b|cb)\S+ ", text), "no hot jump backwards"
    return text, max(functions(), key=lambda version: version["self"])


def mixing(version: dict) -> list:
    return [row for row in version["instructions"] if "0x5bd1" in row["text"] and row["count"]]


def test_node() -> None:
    shutil.copy(ROOT / "docs/examples/hot.js", ".")
    text, version = hot_loop("node", "hot.js")
    assert re.match(r"JS:sum \S*hot.js:1", text) and version["tier"] == "optimised"
    assert "interpreted (Ignition)" in text and "optimised (TurboFan)" in text
    assert re.search(r"(?m)^hot.js:4 .* if \(values\[i\] & 3\)", text) and "(25.0%)" in text


def test_hotspot() -> None:
    shutil.copy(GUESTS / "annotate/Hot.java", ".")
    run(need_program("javac"), "Hot.java")
    text, version = hot_loop("java", "Hot")
    assert text.startswith("Hot.sum(int)  [jit]") and version["tier"] == "optimised"
    assert re.search(r"(?m)^Hot.java:4 .*> Hot.mix: return total \* 31", text)
    assert any("Hot.mix" in call["name"] for row in mixing(version) for call in row["inlined"])


def test_luajit() -> None:
    shutil.copy(GUESTS / "annotate/hot.lua", ".")
    text, version = hot_loop("luajit", "hot.lua")
    assert text.startswith("TRACE_1 hot.lua:3") and "for i = 1, 10000000 do" in text
    assert 10000000 - 100 < sum(row["count"] for row in mixing(version)) < 10000000


def test_lli() -> None:
    shutil.copy(GUESTS / "annotate/hot.c", ".")
    run(need_program("clang"), "-g", "-O1", "-S", "-emit-llvm", "-o", "hot.ll", "hot.c")
    text, version = hot_loop("lli", "hot.ll")
    assert text.startswith("sum  [jit]")
    assert re.search(r"(?m)^hot.c:7 .*> mix: return total \* 31", text)
    assert [(row["count"], row["line"], row["inlined"][0]["line"]) for row in mixing(version)] == [
        (30000000, 7, 14)]
