# SPDX-License-Identifier: GPL-2.0-or-later
"""First inputs for fuzz_pypy_log.c."""

from typing import Iterator


def section(name: str, *lines: str) -> bytes:
    return "\n".join([f"[1f] {{jit-{name}", *lines, f"[2f] jit-{name}}}", ""]).encode()


def seeds() -> Iterator[bytes]:
    yield section("backend-dump", "BACKEND x86_64", "CODE_DUMP @7000 +0  " + "90" * 2100)
    yield b"a message\n" + b"x" * 4100 + b"\n"
    yield b"".join([
        section("mem-looptoken-alloc", "allocating Loop # 2"),
        section("backend-addr", "Loop 2 (f;/a/f.py:1-3~#8 FOR_ITER) has address 0x7140 to 0x7180",
                "  function: 0x7100", "  end: 0x7200"),
        section("mem-looptoken-alloc", "allocating Bridge # 1 of Loop # 2"),
        section("backend-addr", "bridge out of Guard 0x10 has address 0x7210 to 0x7280",
                "  jump target: 0x7200", "  end: 0x7300")])
