# SPDX-License-Identifier: GPL-2.0-or-later
"""First inputs for fuzz_rules.c."""

from typing import Iterator

RULES = ("# Mine\ngc calls */lib/vm.so int a::f<b>(int) # why\r\n\n"
         "Optimized\tSELF [jit] é*\rx else * *")


def seeds() -> Iterator[bytes]:
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        yield RULES.encode(encoding)
    yield "".join(f"c{number} self * f\n" for number in range(66)).encode()
    yield b"gc self * " + b"f" * 1020
