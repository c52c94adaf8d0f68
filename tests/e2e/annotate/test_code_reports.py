# SPDX-License-Identifier: GPL-2.0-or-later
"""Reports, diffs and exports of --mode=code. Each export is opened by its format's own reader."""

import collections
import json
import re
from pathlib import Path

import viewers
from annotated import functions, kernel
from harness import BIN, jitreg, need_program, run
from subject import report, subject

LINES = {1: 6, 2: 2000, 4: 3000, 5: 2000, 6: 6, 7: 250, 8: 250}


def selves(group: str, *arguments: str) -> dict:
    rows = report(f"--by={group}", *arguments)[f"{group}s"]
    return {row["name"]: row["self"] for row in rows}


def test_by_line() -> None:
    kernel()
    rows = report("--by=line", "-F", "kernel")["lines"]
    assert {(row["file"], row["line"]): row["self"] for row in rows} == {
        ("k.src", line): count for line, count in LINES.items()}
    result = jitreg("report", "--by=line", "--jit-only")
    assert "counts no calls" in jitreg("report", "--by=line", "-s", "calls", status=1).stderr
    assert re.search(r"3,000 +39.9% +k.src:4\n", result.stdout) and not result.stderr


def test_by_inline_adds_up_the_tiers() -> None:
    kernel("JS:^f a.js:1", 8, "JS:*f a.js:1", 40000, "JS:+f a.js:1", 12, "g", 4)
    assert selves("inline", "--jit-only") == {
        "JS:f a.js:1": 7 * 40020 + 3 * 12, "g": 7 * 4 + 12, "triple": 10006, "plus": 10006}


def test_by_opcode() -> None:
    kernel()
    expected = collections.Counter()
    for row in functions("-F", "kernel")[0]["instructions"]:
        expected[row["text"].split()[0]] += row["count"]
    found = selves("opcode", "-F", "kernel")
    assert found == +expected and found.get("imul", found.get("mul")) == 250


def test_each_grouping_has_the_whole_run() -> None:
    kernel()
    whole = report()["total"]
    for group in "line", "inline", "opcode":
        assert sum(row["self"] for row in report(f"--by={group}")[f"{group}s"]) == whole


def test_diff_by_function_and_by_opcode() -> None:
    old, new = kernel(path="old"), kernel("kernel", 2000, path="new")
    assert re.search(r"7,512 +15,012 +\+7,500 .* kernel\n",
                     jitreg("diff", old, new).stdout)
    text = jitreg("diff", "--by=opcode", "-F", "kernel", "--fail-above=50", old, new,
                  status=3).stdout
    assert re.search(r"250 +500 +\+250 +\+100.00% +i?mul\n", text)
    assert "Opcode" in text and "opcodes changed" in text and "ret" not in text
    before, after = (selves("inline", "--jit-only", path) for path in (old, new))
    rows = json.loads(jitreg("diff", "--by=inline", "--jit-only", "--format=json", old, new).stdout)
    assert {row["name"]: row["change"] for row in rows["functions"]} == {
        name: after[name] - before[name] for name in ("kernel", "triple", "plus")}


def test_pprof_has_addresses_lines_and_inlined_frames() -> None:
    kernel()
    jitreg("export", "-o", "all.pprof")
    assert sum(own for own, _ in viewers.pprof("all.pprof").values()) == report()["total"]
    jitreg("export", "-F", "kernel", "-o", "k.pprof")
    assert viewers.pprof("k.pprof") == {
        "kernel": (7012, 7512), "triple (inline)": (250, 500), "plus (inline)": (250, 250)}
    assert {name.split()[1]: own for name, (own, _) in viewers.pprof("k.pprof", "-lines").items()
            if own} == {f"k.src:{line}": count for line, count in LINES.items()}
    found = {int(name.split()[0], 16): own
             for name, (own, _) in viewers.pprof("k.pprof", "-addresses").items() if own}
    assert found == {int(row["address"], 16): row["count"]
                     for row in functions("-F", "kernel")[0]["instructions"] if row["count"]}
    source = run(need_program("go"), "tool", "pprof", "-list=kernel", "k.pprof").stdout
    assert re.search(r"3000 +3000 +4: +callees", source)


def test_callgrind_has_addresses_lines_and_inlined_frames() -> None:
    kernel()
    jitreg("export", "-o", "all.callgrind")
    assert sum(own for own, _ in viewers.callgrind("all.callgrind").values()) == report()["total"]
    jitreg("export", "-F", "kernel", "-o", "k.callgrind")
    assert viewers.callgrind("k.callgrind") == {
        "kernel": (7012, 7512), "triple (inlined)": (250, 500), "plus (inlined)": (250, 250)}
    source = run(BIN / "callgrind_annotate", "--show-percs=no", "k.callgrind").stdout
    assert re.search(r"3,000 +callees", source) and re.search(r"250 +plus\(x\)", source)
    text = Path("k.callgrind").read_text()
    for row in functions("-F", "kernel")[0]["instructions"]:
        assert not row["count"] or f"\n{row['address']} {row['line']} {row['count']}\n" in text


def test_a_line_of_another_mode_has_its_file_and_number_too() -> None:
    rows = [row for row in report("--by=line", subject())["lines"] if "subject.c" in row["name"]]
    assert rows and all(row["name"] == f"{row['file']}:{row['line']}" for row in rows)
