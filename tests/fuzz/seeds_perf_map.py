# SPDX-License-Identifier: GPL-2.0-or-later
"""First inputs for fuzz_perf_map.c."""


def seeds():
    yield b"1000 10 a\n0x2000 0X20 int A.f(long, int)\n"
    yield b"\xef\xbb\xbf1000\t10\ta\r\n\r\nffffffffffffffff 2 b\nno address\n3000 8 last"
    yield b"1000 10 " + "é".encode() * 2200 + b"\n2000 10 b\n"
