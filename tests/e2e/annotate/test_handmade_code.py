# SPDX-License-Identifier: GPL-2.0-or-later
"""Recordings that no run on this machine would give: of arm64 code, and of nonsense."""

import random
import re
from pathlib import Path

import pytest

from annotated import annotate, functions
from handmade import chunk, field, header, record
from harness import ROOT, jitreg, need_program, run

AMD64, ARM64 = 62, 183
START = 0x10000


def recording(machine: int, code: bytes, ran: list, name: bytes = b"f") -> None:
    """One generated function. Each of `ran` is (offset, bytes, count, taken or None, inlining)."""
    items, counts, last = b"", b"", 0
    for offset, data, count, taken, inlining in ran:
        items += (bytes([0xE0 | len(data)]) + field(offset - last) + bytes([taken is not None])
                  + field(1) + field(offset % 7) + field(inlining) + data)
        counts += field(1 if taken is None else 3) + field(count)
        counts += b"" if taken is None else field(taken)
        last = offset
    inlined = [record(65, i + 1, i, 1, i, name[i % 3:]) for i in range(256)]
    Path("jitreg.out.1").write_bytes(header(5, machine) + chunk(0, b"".join([
        record(3, 1, b"a.c"), record(2, 1, 1, START, 0, 0, 0, name), record(6, 1, 0, 1), *inlined,
        record(38, 1, 1, 1, 1, 0, 0, 0, 0, 0), record(66, 1, 1, START, len(code), 0, 0, 0, 0),
        record(67, 1, 0, code), record(68, 1, 0, len(ran), items), record(69, 1, 1, 1, counts),
        record(5, 0, 0)])))


def test_arm64_is_decoded_as_llvm_does() -> None:
    run(need_program("clang"), "--target=aarch64-linux-gnu", "-ffreestanding", "-O2", f"-I{ROOT}",
        "-c", ROOT / "jitreg/trace/lz4.c", "-o", "code.o")
    dump = run(need_program("llvm-objdump"), "-d", "code.o").stdout
    theirs = re.findall(r"(?m)^ *\w+: ([\w ]+?) +\t(\S+)\t?(.*)", dump)
    words = [bytes.fromhex(data)[::1 if " " in data else -1] for data, _, _ in theirs]
    recording(ARM64, b"".join(words), [(0, words[0], 1, None, 0)])
    [function] = functions()
    assert len(function["instructions"]) == len(theirs) > 300
    for row, (_, opcode, operands) in zip(function["instructions"], theirs):
        ours = row["text"].split()[0]
        assert opcode in (ours, {"movz": "mov", "movn": "mov", "orr": "mov"}.get(ours)), row
        target = re.search(r"0x(\w+) <", operands) if opcode != "adrp" else None
        assert row["target"] == (target and hex(START + int(target[1], 16)))


def test_an_arm64_loop_with_a_patch_and_an_unknown_instruction() -> None:
    subs, branch, ret, nop, unknown = map(
        bytes.fromhex, ["73060071", "c1ffff54", "c0035fd6", "1f2003d5", "ffffffff"])
    recording(ARM64, nop + subs + branch + ret,
              [(0, nop, 3, None, 0), (0, unknown, 7, None, 0), (4, subs, 10, None, 0),
               (8, branch, 10, 9, 0)])
    assert re.findall(r"(?m)^ .*", annotate().split("Offset")[1]) == [
        "    3  10.0%       0 ,>   nop",
        "                     |    ... was patched to:",
        "    7  23.3% *     0 |    (unknown)     ff ff ff ff",
        "   10  33.3% *     4 |    subs w19, w19, #1",
        "   10  33.3% *     8 `-   b.ne 0        taken 9 (90.0%)",
        "    0              c      ret"]


def test_another_machine_is_refused() -> None:
    recording(21, bytes(4), [(0, bytes(4), 1, None, 0)])
    assert "only amd64 and arm64" in jitreg("annotate", status=1).stderr


@pytest.mark.parametrize("seed", range(20))
def test_nonsense_is_listed_whole(seed: int) -> None:
    pick = random.Random(seed)
    code = pick.randbytes(600)
    ran = [(offset, pick.choice([pick.randbytes(pick.randint(1, 20)), b"\x75" + pick.randbytes(1)]),
            pick.choice([1, 100, 2 ** 40, 2 ** 56]), pick.choice([None, 0, 1]),
            pick.choice([0, 1, 7, 256])) for offset in sorted(pick.choices(range(600), k=100))]
    name = pick.choice([b"(((", b"a.b.c(<", b"JS:*", b'"\\\x1b[2J\xff', "é".encode() * 50])
    recording(pick.choice([AMD64, ARM64]), code, ran, name)
    assert [row["count"] for row in functions()[0]["instructions"] if row["count"]] == [
        count for _, _, count, _, _ in ran]
    assert "\033" not in annotate(env={"COLUMNS": pick.choice([1, 80])})
    for command in ["report", "--by=inline"], ["export", "-o", "a.callgrind"]:
        jitreg(*command)
