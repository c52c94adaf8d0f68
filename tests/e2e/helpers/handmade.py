# SPDX-License-Identifier: GPL-2.0-or-later
"""Puts recordings together as docs/format.md says, with no use of our own code."""

from __future__ import annotations

import struct

WORD = 2 ** 64 - 1
PROFILE, EXIT = 2, 0


def fold(state: int, word: int) -> int:
    state = (state ^ word) * 0x9E3779B97F4A7C15 & WORD
    return (state << 31 | state >> 33) & WORD


def checksum(data: bytes) -> bytes:
    whole = len(data) // 32 * 32
    lanes = [1, 2, 3, 4]
    for words in struct.iter_unpack("<4Q", data[:whole]):
        lanes = list(map(fold, lanes, words))
    state = len(data)
    for word in [*lanes, *data[whole:]]:
        state = fold(state, word)
    return struct.pack("<I", state >> 32 ^ state & 0xFFFFFFFF)


def field(value: int | bytes) -> bytes:
    """A number, or a text."""
    if isinstance(value, bytes):
        return field(len(value)) + value
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + field(value >> 7)


def record(kind: int, *values: int | bytes) -> bytes:
    return bytes([0x10, kind]) + field(b"".join(map(field, values)))


def chunk(number: int, body: bytes, has_facts: bool = True, kind: int = 0, needs: int = 0) -> bytes:
    checked = struct.pack("<IHBBQ", number, len(body), 1 | has_facts << 1 | kind << 4, needs, 0)
    return b"CHNK" + checksum(checked + body) + checked + body


def header(mode: int = 0, machine: int = 62) -> bytes:
    fields = struct.pack("<8sHHBBHQI", b"\x89JITREG\n", 2, 32, mode, 1, machine, 0, 42)
    return fields + checksum(fields)


def profile(costs: dict[tuple[tuple[str, str | None], ...], int]) -> bytes:
    """From stacks to their self counts. A frame is a name and an object, or None if generated."""
    paths: dict[str, int] = {}
    functions: dict[tuple[str, str | None], int] = {}
    contexts: dict[tuple, int] = {(): 0}
    for stack in costs:
        for depth, frame in enumerate(stack):
            paths.setdefault(frame[1] or "[jit]", len(paths) + 1)
            functions.setdefault(frame, len(functions) + 1)
            contexts.setdefault(stack[:depth + 1], len(contexts))
    records = [record(3, number, path.encode()) for path, number in paths.items()]
    records += [record(2, number, int(not path), 0, paths[path or "[jit]"], 0, 0, name.encode())
                for (name, path), number in functions.items()]
    for stack, number in list(contexts.items())[1:]:
        total = sum(cost for other, cost in costs.items() if other[:len(stack)] == stack)
        records += [record(6, number, contexts[stack[:-1]], functions[stack[-1]]),
                    record(38, 1, number, 1, costs.get(stack, 0), 0, total, total, 1, total)]
    return header(mode=PROFILE) + chunk(0, b"".join(records) + record(5, EXIT, 0))
