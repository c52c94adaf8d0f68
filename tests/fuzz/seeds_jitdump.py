# SPDX-License-Identifier: GPL-2.0-or-later
"""First inputs for fuzz_jitdump.c."""

from formats import dump_header, dump_load, dump_move, dump_record


def seeds():
    tables = dump_record(2, bytes(33)) + dump_record(4, bytes(24))
    yield dump_header() + tables + dump_load("a", 0x1000, 3) + dump_move(0x1000, 0x2000, 3)
    yield 2 * (dump_header() + dump_load("a", 0x1000, 3))
    yield dump_header(size=8, version=2) + dump_record(3) + dump_load("n" * 4200, 0x1000, 1)
