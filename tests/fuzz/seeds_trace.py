# SPDX-License-Identifier: GPL-2.0-or-later
"""Small traces that hold every operation and record between them. The harness adds checksums."""

import struct

TRACE, PROFILE, SAMPLE = 0, 2, 3
SEALED_WITH_FACTS = 3
VERSION = 2
COMPRESSED = 1


def fields(*values):
    """Numbers below 128, and short texts."""
    return b"".join(bytes([value]) if isinstance(value, int) else bytes([len(value)]) + value
                    for value in values)


def record(kind, *values):
    return fields(0x10, kind, fields(*values))


def chunk(number, body, kind=0, needs=0):
    flags = SEALED_WITH_FACTS | kind << 4
    return struct.pack("<4sIIHBBQ", b"CHNK", 0, number, len(body), flags, needs,
                       1000 * number) + body


def repeated(first, distance, length, last):
    """An LZ4 block with one match. `first` has 15 bytes or more, and `last` fewer."""
    def rest(count):
        return b"\xff" * (count // 255) + bytes([count % 255])
    return (b"\xff" + rest(len(first) - 15) + first + struct.pack("<H", distance)
            + rest(length - 19) + bytes([len(last) << 4]) + last)


def file(mode, *chunks, version=VERSION):
    """Each chunk is the arguments of `chunk`."""
    header = struct.pack("<8sHHBBHQII", b"\x89JITREG\n", version, 32, mode, 1, 62, 0, 42, 0)
    return header + b"".join(chunk(*arguments) for arguments in chunks)


def seeds():
    facts = (record(1, b"command", b"a b") + record(3, 1, b"/a.c") + record(4, 1, 42, b"main")
             + record(2, 1, 0, 16, 1, 1, 7, b"f") + record(2, 2, 3, 32, 0, 0, 0, b"0x20\n"))
    calls = bytes([0x06, 0x04, 0, 0x0C, 0, 0x08, 0, 0, 0x05, 0x18, 0x01])  # the four packed forms
    spelt_out = fields(0x60, 1, 0x30, 5, 2, 0x50, 5, 1, 0x20, 9, 0x30, 1, 9, 0x40, 2)
    threads = fields(0x80, 1, 1, 7, 0x70, 5, 2, 2, 0x30, 1, 1, 0x70, 5, 2, 3, 0x30, 1, 2,
                     0x70, 5, 1, 3, 0x80, 1, 2, 0, 0x70, 1, 2, 2)
    events = (record(33, b"mark") + record(34, 0, 32, 8, 0, b"g") + record(37, 3) + record(36)
              + record(35))
    start, end = fields(0x70, 0, 1, 1), record(5, 0, 0)
    yield file(TRACE, (0, facts + start + calls + spelt_out + threads + events + end), version=1)
    static = record(2, 3, 16, 48, 1, 1, 9, b"f") + record(7, 2, 3) + record(8, 1, b"misses")
    handed_on = record(40) + fields(0x60, 3) + record(42, 1, 5) + record(41) + fields(0x40, 1)
    unknown = record(31, 1, b"fact") + record(99, b"event")
    yield file(TRACE, (0, facts + static + start + spelt_out + handed_on + unknown, 0, VERSION),
               (1, b"\x90 no operations", 2), (2, start + calls + end))
    yield file(TRACE, (0, facts + start + calls), (1, start + unknown + end, 0, VERSION + 1))
    yield file(TRACE, (0, facts + start + spelt_out + record(5, 2, 0)),
               (2, start + record(32, 5, 2, 1, 2) + calls + b"\x03" * 9 + end))
    yield file(TRACE,
               (0, repeated(facts + start + calls, len(calls), 300, end), COMPRESSED, VERSION),
               (1, repeated(start + spelt_out, 3, 40, end)[:-2], COMPRESSED, VERSION))
    values = (record(43, 0, 2, 1, 5, 0) + record(43, 1, 2, 8, 16, 3, b"a\n") + calls
              + record(43, 0, 1, 5, 9, 1) + fields(0x50, 5, 2) + record(44, 0, 1, 6, 7, 0))
    yield file(TRACE, (0, facts + start + values), (1, start + fields(0x40, 1) + end))
    contexts = facts + record(6, 1, 0, 1) + record(6, 2, 1, 2)
    yield file(PROFILE, (0, contexts + record(38, 1, 2, 3, 50, 5, 10, 20) + end))
    yield file(SAMPLE, (0, contexts + fields(0x20, 9) + record(39, 1, 2, 10, 1, 1, 7, 99) + end))
    yield file(SAMPLE, (0, contexts + record(7, 2, 2) + record(16, 1, fields(1, 12))
                        + record(39, 1, 2, 10, 0, 1, 7, 0, 1) + fields(0x20, 9) + end))
