# SPDX-License-Identifier: GPL-2.0-or-later
"""`jitreg annotate` on a generated loop whose counts are known, and against objdump."""

import os
import random
import re
import shutil
from pathlib import Path

import pytest

from annotated import SOURCE, annotate, functions, kernel
from harness import MACHINE, jitreg, need_program, run
from subject import report, subject

on_amd64 = pytest.mark.skipif(MACHINE != "x86_64", reason="it spells out amd64 instructions")

LISTING = """\
kernel  [jit]
7,512 instr, _

 39.9%  k.src:4  callees[n % 2]()
 26.6%  k.src:2  if (n % 4 == 0)
 26.6%  k.src:5  repeat while (--n)
  3.3%  k.src:7  triple(n) = plus(3 * n)
  3.3%  k.src:8  plus(x) = sum + x

170 bytes at _, 1 call
Count  Share  Offset
k.src:1                  function kernel(n) {
    1  <0.1%       0       push rbx
    1  <0.1%       1       push r12
    1  <0.1%       3       push r13
    1  <0.1%       5       mov ebx, edi
    1  <0.1%       7       mov r12, rsi
    1  <0.1%       a ,--   jmp f
                   c |     3 bytes of data  48 b8 01
k.src:2              |   if (n % 4 == 0)
1,000  13.3% *     f +->   test bl, 3
1,000  13.3% *    12 |,-   jne 1a        taken 750 (75.0%)
k.src:3              ||  sum = triple(n)
k.src:7              ||  > triple: triple(n) = plus(3 * n)
  250   3.3%      14 ||    imul edx, ebx, 3
k.src:8              ||  >> plus: plus(x) = sum + x
  250   3.3%      17 ||    add r13d, edx
k.src:4              ||  callees[n % 2]()
1,000  13.3% *    1a |`>   mov eax, ebx
1,000  13.3% *    1c |     and eax, 1
1,000  13.3% *    1f |     call qword [r12+rax*8]
                     |         500 -> even
                     |         500 -> odd
k.src:5              |   repeat while (--n)
1,000  13.3% *    23 |     dec ebx
1,000  13.3% *    25 `--   jne f         taken 999 (99.9%)
k.src:6                  }
    1  <0.1%      27       test r12, r12
    1  <0.1%      2a  ,-   jne a4        always taken
    4   0.1%      2c  `>   ... 44 cold instructions
"""


@on_amd64
def test_the_listing() -> None:
    kernel()
    assert re.sub(r"[\d.]+% of the run|0x\w{6,}", "_", annotate("--function=kernel")) == LISTING


def test_json_has_counts_lines_inlining_branches_and_calls() -> None:
    kernel()
    [function] = functions("-F", "kernel")
    rows = function["instructions"]
    assert [row["count"] for row in rows] == (
        [1] * 6 + [1000] * 2 + [250] * 2 + [1000] * 5 + [1] * 2 + [0] * 40 + [1] * 4)
    assert [row["line"] for row in rows[5:16]] == [1, 2, 2, 7, 8, 4, 4, 4, 5, 5, 6]
    assert {row["file"] for row in rows if row["count"]} == {"k.src"}
    assert [row["inlined"] for row in rows[7:11]] == [
        [], [{"name": "triple", "file": "k.src", "line": 3}],
        [{"name": "plus", "file": "k.src", "line": 7},
         {"name": "triple", "file": "k.src", "line": 3}], []]
    assert [row["taken"] for row in rows if row["taken"] is not None] == [750, 999, 1]
    assert rows[14]["target"] == rows[6]["address"]
    assert {call["name"]: call["count"] for call in rows[12]["calls"]} == {"even": 500, "odd": 500}
    assert all(row["emitter"] is None for row in rows)
    multiplication = {"x86_64": ("6bd303", "imul edx, ebx, 3"),
                      "aarch64": ("627e131b", "mul w2, w19, w19")}[MACHINE]
    assert (rows[8]["bytes"], rows[8]["text"]) == multiplication
    assert [data["bytes"] for data in function["data"]] in (["48b801"], ["ffffffff"])
    assert (function["self"], function["calls"], function["tier"]) == (7512, 1, None)


def test_cold_code_folds() -> None:
    kernel()
    whole = annotate("-F", "kernel", "--no-fold")
    assert len(re.findall(r"(?m)^ +0 ", whole)) == 40 and "..." not in whole
    assert not re.search(r"(?m)^ +0 ", annotate("-F", "kernel"))


def test_hot_lines_stand_out_in_colour() -> None:
    kernel()
    red = [line for line in annotate("-F", "kernel", "--color=always").splitlines()
           if line.startswith("\033[31m")]
    assert len(red) == 7 and all("1,000" in line and "*" in line for line in red)


def test_each_version_has_its_tier() -> None:
    kernel("JS:^f a.js:1", 8, "JS:*f a.js:1", 40000, "JS:+f a.js:1", 12, "g", 4)
    assert [(each["version"], each["tier"], each["self"]) for each in functions()] == [
        (1, "baseline", 72), (2, "optimised", 300012), (3, "optimised", 102)]
    text = annotate()
    assert text.startswith("JS:f a.js:1  [jit]\n")
    assert re.findall(r"(?m)^Version (.*):", text) == [
        "1 of 3, baseline (Sparkplug)", "2 of 3, optimised (TurboFan)",
        "3 of 3, optimised (Maglev)"]
    assert [each["name"] for each in functions("--jit-only", "-n", 2)][-2:] == ["JS:+f a.js:1", "g"]


def test_a_pattern_needs_no_tier() -> None:
    kernel("JS:^f /my app/a.js:1:2", 8, "JS:*f /my app/a.js:1:2", 8, "A.f(int) [tier 4]", 8)
    for glob, count in ("f", 2), ("JS:f /my app/a.js:1:2", 2), (r"JS:\*f *", 1), ("A.f(int)", 1):
        assert len(functions("-F", glob)) == len(report("-F", glob)["functions"]) == count
        assert not jitreg("annotate", "-F", glob).stderr


def test_the_hottest_function_is_the_default() -> None:
    kernel()
    result = jitreg("annotate")
    hottest = re.search(r'"name": "(.*?)"', jitreg("report", "--format=json").stdout)[1]
    assert result.stdout.startswith(f"{hottest}  [") and hottest != "kernel"
    assert "--jit-only shows kernel" in result.stderr
    assert annotate("--jit-only").startswith("kernel  [jit]\n")


def test_sources_may_be_missing_or_moved() -> None:
    kernel(source="/gone/src/k.src")
    result = jitreg("annotate", "-F", "kernel")
    assert "Not found (see --source-map): /gone/src/k.src" in result.stdout and not result.stderr
    assert re.search(r"(?m)^k.src:8 .* >> plus$", result.stdout)
    os.makedirs("new/src")
    shutil.move("k.src", "new/src")
    for moved in "/gone=new", "/gone/src/=new/src/", "/gone/src/k.src=new/src/k.src", "new":
        assert "callees[n % 2]()" in annotate("-F", "kernel", "--source-map=/x=y",
                                              f"--source-map={moved}")
    assert "Not found" in annotate("-F", "kernel", "--source-map=/gone/sr=new/sr")


def test_sources_of_any_kind_stay_text() -> None:
    kernel()
    expected = annotate("-F", "kernel")
    for ending in "\r\n", "\r":
        Path("k.src").write_bytes(("\ufeff" + SOURCE.replace("\n", ending)).strip().encode())
        assert annotate("-F", "kernel") == expected
    Path("k.src").write_bytes(b"\033[2J\0\xff\n" + "é".encode() * 5000)
    text = annotate("-F", "kernel")
    assert r"\x1b[2J\x00\xff" in text and "éé..\n" in text
    assert max(map(len, text.splitlines())) == 80
    assert max(map(len, annotate("-F", "kernel", env={"COLUMNS": 120}).splitlines())) == 120
    os.unlink("k.src")
    os.mkfifo("k.src")
    assert "Not found" in annotate("-F", "kernel", timeout=20)


def test_refusals() -> None:
    kernel()
    result = jitreg("annotate", "-F", "kern")
    assert not result.stdout and "would match kernel" in result.stderr
    assert functions("-F", "nothing") == []
    assert "does not take --depth" in jitreg("annotate", "-D", 1, status=2).stderr
    for command in ["annotate"], ["report", "--by=opcode"], ["report", "--by=inline"]:
        assert "--mode=code" in jitreg(*command, subject(path="calls"), status=1).stderr


def test_a_cut_or_damaged_file_never_crashes_it() -> None:
    whole = kernel().read_bytes()
    generator = random.Random(1)
    for _ in range(10):
        at = generator.randrange(len(whole))
        Path("bad").write_bytes(whole[:at] + generator.choice([b"", b"\xff" + whole[at + 1:]]))
        assert jitreg("annotate", "-n", 5, "bad", status=None).returncode in (0, 1)


def same_opcode(ours: str, theirs: str) -> bool:
    """Capstone and objdump choose differently among an instruction's names and prefixes."""
    def opcode(text: str) -> str:
        text = re.sub(r"^((rep\w*|bnd|notrack|cs|ds|data16) +)+", "", text)
        word = "nop" if text == "xchg ax,ax" else text.split()[0]
        return re.sub(r"^(movs|stos|scas|cmps)[bwdq]$", r"\1", word.replace("movabs", "mov"))
    return opcode(ours) == opcode(theirs)


@on_amd64
def test_the_disassembly_is_objdumps() -> None:
    """On each function that ran of the guest and the dynamic linker, cold parts included."""
    kernel()
    checked = 0
    by_object = {}
    for function in functions("-F", "*"):
        if not function["jit"] and function["object"]:
            by_object.setdefault(function["object"], []).append(function)
    for path in (path for path in by_object if re.search(r"/(ld-.*|kernel)$", path)):
        dump = run(need_program("objdump"), "-d", "-Mintel", "--insn-width=16", path).stdout
        theirs = {int(address, 16): (data.replace(" ", ""), " ".join(text.split()))
                  for address, data, text in re.findall(r"(?m)^ *(\w+):\t(.*)\t(.*)", dump)}
        for function in by_object[path]:
            bias = int(function["bias"], 16)
            assert all(data["bytes"].endswith("0000") for data in function["data"])
            for row in function["instructions"]:
                if row["text"] == "(valgrind)":
                    continue
                data, text = theirs[int(row["address"], 16) - bias]
                assert row["bytes"] == data and same_opcode(row["text"], text), (row, text)
                if row["target"]:
                    assert re.search(rf" {int(row['target'], 16) - bias:x}\b", text)
                checked += 1
    assert checked > 10000
