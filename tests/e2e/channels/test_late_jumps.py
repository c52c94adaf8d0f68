# SPDX-License-Identifier: GPL-2.0-or-later
"""Random generated functions that jump to one another give one report, however late their names."""

import json
import random
import struct
from pathlib import Path

import pytest

from harness import MACHINE, jitreg
from publishing import line, publish, saved

FUNCTIONS = 10
SIZE = 256  # of each
MODES = {"trace": [], "ring": [], "profile": [], "sample": ["--sample-interval=7"]}

# Each instruction, given the distance to its target. The argument is a counter: `odd` branches on
# its lowest bit, `count` lowers it, and `done` branches once it is negative.
if MACHINE == "x86_64":
    def relative(opcode):
        return lambda distance: opcode + struct.pack("<i", distance - len(opcode) - 4)

    PLAIN = {"work": b"\x90", "open": b"\x55", "close": b"\x5d", "ret": b"\xc3",
             "count": b"\x48\xff\xcf"}
    BRANCHES = {"jump": relative(b"\xe9"), "call": relative(b"\xe8"),
                "odd": relative(b"\x40\xf6\xc7\x01\x0f\x85"),
                "done": relative(b"\x48\x85\xff\x0f\x88")}
else:
    def relative(opcode, bits, shift=0):
        return lambda distance: struct.pack("<I", opcode | distance // 4 % (1 << bits) << shift)

    PLAIN = {name: struct.pack("<I", word) for name, word in [
        ("work", 0xd503201f), ("open", 0xa9bf7bfd), ("close", 0xa8c17bfd), ("ret", 0xd65f03c0),
        ("count", 0xd1000400)]}
    BRANCHES = {"jump": relative(0x14000000, 26), "call": relative(0x94000000, 26),
                "odd": relative(0x37000000, 14, 5), "done": relative(0xb7f80000, 14, 5)}


def function(chance, own, stubs):
    """Instructions, as names or as (branch, label), and labels, which begin with a dot."""
    def work():
        return ["work"] * chance.randint(1, 4)

    def later():
        return chance.randrange(own + 1, FUNCTIONS)

    def piece(number, is_open):
        one, two = f".{own}.{number}a", f".{own}.{number}b"
        kind = chance.choice(["if", "loop", "call", "call", "stub"][:5 if is_open else 2])
        if kind == "if":
            return [("odd", one), *work(), ("jump", two), one, *work(), two]
        if kind == "loop":
            return [one, "count", ("done", two), ("odd", two), *work(), ("jump", one), two]
        if kind == "call":
            return [("call", f".{later()}")] if own + 1 < FUNCTIONS else work()
        stubs.append([*work(), ("jump", two), "work", two, *work(), ("jump", one)])
        return [("jump", f".{FUNCTIONS + len(stubs) - 1}"), "work", one]

    code = [*work(), *piece(0, False), f".{own}.inside"]
    if chance.random() < 0.7:
        code += ["open", *[step for n in (1, 2, 3) for step in piece(n, True)], "close"]
    code += piece(4, False)
    if own + 1 == FUNCTIONS:
        return [*code, "ret"]
    return [*code, ("odd", f".{own}.end"), ("jump", f".{later()}{chance.choice(['', '.inside'])}"),
            f".{own}.end", chance.choice(["ret", ("jump", f".{later()}")])]


def program(seed):
    """The code, its map, and the offsets of the functions that may be called."""
    chance = random.Random(seed)
    stubs = []
    bodies = [function(chance, own, stubs) for own in range(FUNCTIONS)] + stubs
    starts = chance.sample(range(0, len(bodies) * SIZE, SIZE), len(bodies))
    labels = {f".{own}": start for own, start in enumerate(starts)}
    image = bytearray(len(bodies) * SIZE)
    for _ in "labels", "branches":
        for at, body in zip(starts, bodies):
            for step in body:
                if step[0] == ".":
                    labels[step] = at
                    continue
                code = PLAIN.get(step) or BRANCHES[step[0]](labels.get(step[1], at) - at)
                image[at:at + len(code)] = code
                at += len(code)
    names = [line(f"f{own}", start, SIZE) for own, start in enumerate(starts)]
    return bytes(image), names, starts[:FUNCTIONS]


def report(seed, mode, early, buffer=False):
    """`early` is the share of the names that come in time."""
    image, names, entries = program(seed)
    cut = int(len(names) * early)
    calls = [word for entry in entries for count in (0, 5, 14) for word in ("call", entry, count)]
    Path("image").write_bytes(image)
    Path("first").write_text("".join(names[:cut]) + "\n")
    Path("last").write_text("".join(names[cut:]) + "\n")
    Path("map").unlink(missing_ok=True)
    publish("register", "buffer", 0x10000 if buffer else 0, "load", "image", "create", "map",
            "copy", "first", *calls, "unmap", "copy", "last", tool="jitreg",
            options=["--clock=instr", f"--mode={mode}", *MODES[mode], "--jit-symbols=map",
                     "--jitreg-out-file=out"])
    rows = json.loads(jitreg("report", "--format=json", "out").stdout)["functions"]
    stacks = jitreg("export", "--format=folded", "-o", "-", "out").stdout.splitlines()
    return ({row["name"]: {key: value for key, value in row.items() if "percent" not in key}
             for row in rows if row["jit"]},
            sorted(stack for stack in stacks if ";perform;handle_code;f" in stack))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("seed", [1, 2, *(pytest.param(seed, marks=pytest.mark.full)
                                          for seed in range(3, 13))])
def test_late_names_give_the_report_of_early_ones(seed, mode):
    expected = report(seed, mode, early=1)
    assert len(expected[0]) >= FUNCTIONS and expected[1]
    assert report(seed, mode, early=0) == expected
    assert report(seed, mode, early=0.4) == expected


@pytest.mark.parametrize("mode", MODES)
def test_so_do_late_names_inside_a_buffer(mode):
    assert report(20, mode, early=0, buffer=True) == report(20, mode, early=1, buffer=True)


def test_a_profile_and_a_trace_have_equal_durations():
    profile, trace = (report(21, mode, early=0)[0] for mode in ("profile", "trace"))
    assert profile == trace and trace["f0"]["shortest"] < trace["f0"]["longest"]


def test_a_jump_to_the_next_function_is_a_call_of_it():
    work, leave = PLAIN["work"], PLAIN["ret"]
    image = (2 * work + BRANCHES["jump"](32 - 2 * len(work))).ljust(32, b"\0") + 4 * work + leave
    publish("load", saved(image), "call", 0, 0, "create", "map", "write", line("a") + line("b", 32),
            tool="jitreg", options=["--clock=instr", "--jit-symbols=map", "--jitreg-out-file=out"])
    rows = json.loads(jitreg("report", "--format=json", "out").stdout)["functions"]
    assert {row["name"]: (row["calls"], row["self"]) for row in rows if row["jit"]} == \
        {"a": (1, 3), "b": (1, 5)}
