# SPDX-License-Identifier: GPL-2.0-or-later
"""Operations that hold every record of code mode, and every form of item."""

from collections.abc import Iterator


def fields(*values: int | bytes) -> bytes:
    """Numbers below 128, and short texts or data."""
    return b"".join(bytes([value]) if isinstance(value, int) else bytes([len(value)]) + value
                    for value in values)


def record(kind: int, *values: int | bytes) -> bytes:
    return fields(0x10, kind, fields(*values))


def seeds() -> Iterator[bytes]:
    facts = record(3, 1, b"/a.c") + record(2, 1, 0, 16, 1, 1, 7, b"f")
    tables = (record(64, 1, 1, 99, 5) + record(65, 1, 0, 1, 3, b"outer")
              + record(65, 2, 1, 1, 4, b"inner") + record(66, 1, 1, 16, 8, 5, 1, 64, 0))
    code = (record(67, 1, 0, b"\x90\x75\xfd\xff") + record(67, 1, 4, b"\xd0\xc3\0\0")
            + record(68, 1, 0, 2, b"\x81\x01\x07\x02\x90" b"\x42\x01\x75\xfd")
            + record(68, 1, 2, 2, b"\x62\x03\x02\xff\xd0" b"\x22\x00\xff\xd1"))
    counts = record(69, 1, 1, 2, fields(1, 9, 2, 7, 5, 2)) + record(70, 1, 1, 2, 16, 1, 2, 2)
    emitters = (record(71) + record(71, 1, 0, 1) + record(71, 2, 1, 1)
                + record(72, 1, 0, fields(1, 2)) + record(72, 1, 1, fields(1, 1, 1, 0)))
    yield facts + tables + code + counts
    yield facts + tables + code + emitters + counts + emitters
    yield facts + tables + code + counts + counts + tables + record(70, 2, 1, 9, 16, 7, 1, 2)
