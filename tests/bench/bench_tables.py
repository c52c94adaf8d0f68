# SPDX-License-Identifier: GPL-2.0-or-later
"""What lines and unwind data cost, in their most compact form: the DWARF of an object for GDB."""

import random
import re
from functools import partial
from pathlib import Path

from frame import (Failed, at_most, build, compare, ratio, run, settings, show, size, table,
                   targets, valgrind)

SECTIONS = ".debug_line", ".eh_frame"


def function(number, chance):
    """Eight lines, and a frame that is set up and taken down once."""
    rows = [f".loc 1 {10 * number + row + 1}\n.rept {chance.randint(1, 3)}\n.long 0\n.endr\nnop\n"
            for row in range(8)]
    frame = 16 * chance.randint(1, 32)
    return (f".type f{number},@function\nf{number}:\n.cfi_startproc\n{rows[0]}"
            f".cfi_adjust_cfa_offset {frame}\n{''.join(rows[1:7])}"
            f".cfi_adjust_cfa_offset -{frame}\n{rows[7]}"
            f".cfi_endproc\n.size f{number},.-f{number}\n")


def make_objects(count):
    """Leaves an object with both sections, one with each, one with neither and one with no names.
    Gives the sections' sizes."""
    chance = random.Random(1)
    Path("all.s").write_text('.file 1 "all.c"\n' +
                             "".join(function(i, chance) for i in range(count)))
    run(["gcc", "-nostdlib", "-static", "-Wl,-Ttext=0x20000000,-e0", "all.s", "-o", "both"])
    lines, frames = SECTIONS
    for name, removed in (lines, [frames]), (frames, [lines]), ("names", SECTIONS):
        run(["objcopy", *(f"-R{section}" for section in removed), "both", name])
    run(["objcopy", "--strip-all", "names", "nothing"])
    listing = run(["size", "-A", "both"]).stdout
    return {name: int(re.search(rf"^{name} +(\d+)", listing, re.MULTILINE)[1]) for name in SECTIONS}


def bytes_held(name, count):
    stats = run(valgrind("none", "--stats=yes", "./beside_tables", name, "mmap", 0)).stderr
    entries, held = re.search(r"jit: (\S+) live entries .* (\S+) bytes", stats).groups()
    if entries != f"{count:,}" or "Warning" in stats:
        raise Failed(stats)
    return int(held.replace(",", ""))


def seconds(name, work):
    command = valgrind("memcheck", "./beside_tables", name, work, size(100_000, quick=1000))
    return float(run(command).stdout.split()[settings.cpu])


def main():
    build("beside_tables.c")
    count = size(100_000, quick=5000)
    encoded = make_objects(count)
    names = bytes_held("names", count)
    held = {name: bytes_held(name, count) - names for name in SECTIONS}
    table(f"Lines and unwind data of {count:,} functions", ["Section", "Encoded", "In memory"],
          [[name, show([encoded[name] / 1e6], "MB"), show([held[name] / 1e6], "MB")]
           for name in SECTIONS])

    works = {"mmap": "mmap and munmap", "malloc": "malloc and free, with their stacks"}
    times = compare({(name, work): partial(seconds, name, work)
                     for work in works for name in ("nothing", "both")})
    targets([at_most("Memory against encoded size",
                     [(bytes_held("both", count) - names) / sum(encoded.values())], 3, "×"),
             *(at_most(f"Unrelated {text}", ratio(times["both", work], times["nothing", work]),
                       1.1, "×") for work, text in works.items())])
