# SPDX-License-Identifier: GPL-2.0-or-later
"""Puts recordings together as docs/format.md says, with no use of our own code."""

from __future__ import annotations

import struct

WORD = 2 ** 64 - 1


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
