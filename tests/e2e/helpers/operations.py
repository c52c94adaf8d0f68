# SPDX-License-Identifier: GPL-2.0-or-later
"""Finds the operations of a trace as docs/format.md says, with no use of our own code."""

from __future__ import annotations

import struct
from collections.abc import Iterator

CHUNK_HEADER = struct.Struct("<4sIIHBBQ")
RECORD, ENTER = 0x10, 0x30
SHORT_FORMS = {1: (1, False), 2: (3, True), 4: (5, True), 8: (2, False)}  # by the lowest bit set
VARINTS = {0x20: 1, ENTER: 2, 0x40: 1, 0x50: 2, 0x60: 1, 0x70: 3, 0x80: 3}


def varint(data: bytes, at: int) -> tuple[int, int]:
    """Its value, and the offset past it."""
    if data[at] < 0x80:
        return data[at], at + 1
    rest, end = varint(data, at + 1)
    return rest << 7 | data[at] & 0x7F, end


def operation(data: bytes, at: int) -> tuple[int, bool]:
    """The offset past it, and whether it is an enter."""
    first = data[at]
    if first & 0xF:
        size, is_entry = SHORT_FORMS[first & -first]
        return at + size, is_entry
    if first == RECORD:
        size, at = varint(data, at + 2)
        return at + size, False
    at += 1
    for _ in range(VARINTS[first]):
        _, at = varint(data, at)
    return at, first == ENTER


def entry_ends(data: bytes, start: int) -> Iterator[int]:
    """The offset past each enter of the sealed, uncompressed chunk at `start`."""
    _, _, _, size, *_ = CHUNK_HEADER.unpack_from(data, start)
    at = start + CHUNK_HEADER.size
    end = at + size
    while at < end:
        at, is_entry = operation(data, at)
        if is_entry:
            yield at
    assert at == end
