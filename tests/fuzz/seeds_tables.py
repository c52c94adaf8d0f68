# SPDX-License-Identifier: GPL-2.0-or-later
"""First inputs for fuzz_tables.c."""

from pathlib import Path

from formats import dump_header, dump_load
from harness import GUESTS, run
from table_records import RELATIVE_HEADER, absolute_header, line_record, unwind_record


def seeds():
    for flags in "-gdwarf-2 -fno-asynchronous-unwind-tables", "-gdwarf-4", "-gdwarf-5":
        run("gcc", *flags.split(), "-g1", "-O2", "-DREALIGNED", "-c", GUESTS / "payload.c")
        yield Path("payload.o").read_bytes()
    run("clang", "--target=i386-linux-gnu", "-g", "-c", GUESTS / "platforms/generated.c")
    yield Path("generated.o").read_bytes()
    run("objcopy", "-Obinary", "-j.eh_frame", "payload.o", "frames")
    frames = Path("frames").read_bytes()
    yield frames

    lines = line_record(0x1000, [(0x1000, 1, b"a/b.c"), (0x1004, 2, b"\xff")], bias=0x40)
    load = dump_load("f", 0x1000, 9)
    for header, is_first in (RELATIVE_HEADER, False), (absolute_header(0xfe0, 8), True):
        yield dump_header() + 2 * (lines + unwind_record(frames, header, is_first) + load)
    damaged = line_record(0x1000, [(0x1000 + i, 1, bytes(16) + b".js") for i in range(2)], 0x40)
    yield dump_header() + damaged + dump_load("JS:^f /a/long/path/to/.js:1:2", 0x1000, 9)
