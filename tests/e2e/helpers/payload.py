# SPDX-License-Identifier: GPL-2.0-or-later
"""Builds tests/guests/payload.c and scripts for tests/guests/channels/tables.c, which runs it as
generated code. What is known about the payload comes from binutils, not from our readers."""

import os
import re
import shlex
from pathlib import Path

from harness import EMULATED, GUESTS, MACHINE, guest, run, valgrind

BASE = 0x20000000
ELSEWHERE = 0x10000  # a distance at which to load a second copy
SOURCE = GUESTS / "payload.c"
# The callers of generated code in tables.c, as function_names() gives them.
HOST = ["call", "perform", "main"]


def line_of(comment, source=SOURCE):
    lines = source.read_text().splitlines()
    return next(i for i, line in enumerate(lines, 1) if line.endswith(f"/* {comment} */"))


LINES = [f"inner (payload.c:{line_of('inner calls')})",
         f"outer (payload.c:{line_of('outer calls')})"]
BOTH_CALLS = [LINES, [LINES[0], f"outer (payload.c:{line_of('outer calls again')})"]]


def binutil(name, *arguments):
    return run(f"{MACHINE}-linux-gnu-{name}" if EMULATED else name, *arguments).stdout


class Payload:
    """Leaves payload.elf and its image, payload.bin. Methods give words for a script."""

    def __init__(self, *flags, source=SOURCE):
        run(*shlex.split(os.environ.get("CC", "gcc")), "-g", "-O2", "-fomit-frame-pointer",
            "-fno-stack-protector", "-nostdlib", "-static",
            f"-Wl,-N,-Ttext={BASE:#x},-eouter,--build-id=none", *flags, source.name,
            "-o", Path("payload.elf").resolve(), cwd=GUESTS)
        binutil("objcopy", "-Obinary", "-j.text", "-j.eh_frame", "payload.elf", "payload.bin")
        self.image = Path("payload.bin").read_bytes() + bytes(4)
        Path("payload.bin").write_bytes(self.image)
        symbols = re.findall(r"(\w+) (\w+) [tT] (\w+)", binutil("nm", "-S", "payload.elf"))
        self.ranges = {name: (int(start, 16), int(start, 16) + int(size, 16))
                       for start, size, name in symbols}
        found = re.search(r"\.eh_frame +(\w+) +(\w+)", binutil("objdump", "-h", "payload.elf"))
        self.frames_size, self.frames = (int(n, 16) for n in found.groups()) if found else (0, 0)
        self.outer = self.ranges["outer"][0]

    def instructions(self, name):
        listing = binutil("objdump", f"--disassemble={name}", "--no-show-raw-insn", "payload.elf")
        return [int(address, 16) for address in re.findall(r"^ +(\w+):\t", listing, re.MULTILINE)]

    def rows(self, name):
        """(start, end, line) of each instruction."""
        starts = self.instructions(name)
        places = binutil("addr2line", "-e", "payload.elf", *map(hex, starts))
        lines = map(int, re.findall(r":(\d+)", places))
        return list(zip(starts, [*starts[1:], self.ranges[name][1]], lines))

    def records(self):
        """The address and size of each record in .eh_frame."""
        at = self.frames
        while length := int.from_bytes(self.image[at - BASE:][:4], "little"):
            yield at, length + 4
            at += length + 4

    def load(self, shift=0):
        return ["load", BASE + shift, "payload.bin"]

    def names(self, prefix=""):
        return [word for name, (start, end) in self.ranges.items()
                for word in ("name", start, end, prefix + name)]

    def lines(self, file=SOURCE, add=0):
        return [word for name in self.ranges for start, end, line in self.rows(name)
                for word in ("line", start, end, file, line + add)]

    def unwind(self):
        return ["unwind", self.frames, self.frames_size]

    def described(self):
        return [*self.load(), *self.names(), *self.lines(), *self.unwind()]

    def move(self):
        return [*self.load(ELSEWHERE), *(word for start, _ in self.ranges.values()
                                         for word in ("move", start, start + ELSEWHERE))]


def play(*script, options=("-q",), **keywords):
    """Tracked calls would lead through the code even where its unwind data does not."""
    return valgrind("--jit-unwind=info", *options, guest("channels/tables.c"), *script, **keywords)


def stacks(result):
    """Each stack in the output, as a list of its frames' descriptions."""
    blocks = re.findall(r"   at 0x.*\n(?:.*   by 0x.*\n)*", result.stderr)
    return [re.findall(r"0x\w+: (.*)", block) for block in blocks]


def traces(result):
    """The stacks of the script's `trace` and `leak`, from the callee's caller on."""
    return [stack[2:] for stack in stacks(result)]


def function_names(stack):
    return [frame.split(" (")[0] for frame in stack]


def is_whole(stack):
    return function_names(stack)[2:] == HOST


def cost_by_line(profile):
    """{(file, function, line): instructions}, from either profiler's uncompressed output."""
    costs, file, function, is_call = {}, None, None, False
    for text in Path(profile).read_text().splitlines():
        if text[:3] in ("fl=", "fi=", "fe="):
            file = Path(text[3:]).name
        elif text.startswith("fn="):
            function = text[3:]
        elif text[:1].isdigit() and not is_call:
            line, cost = map(int, text.split()[:2])
            costs[file, function, line] = costs.get((file, function, line), 0) + cost
        is_call = text.startswith("calls=")
    return costs
