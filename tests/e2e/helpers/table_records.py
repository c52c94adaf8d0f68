# SPDX-License-Identifier: GPL-2.0-or-later
"""Writes jitdump line and unwind records in each producer's way, with no use of our own code."""

import struct

from formats import dump_record


def line_record(code, rows, bias=0):
    """`rows` are (address, line, file)."""
    packed = [struct.pack("<Q2I", at + bias, line, 0) + file + b"\0" for at, line, file in rows]
    return dump_record(2, struct.pack("<2Q", code, len(rows)) + b"".join(packed))


def unwind_record(frames, header, header_is_first):
    data = header + frames if header_is_first else frames + header
    return dump_record(4, struct.pack("<3Q", len(data), len(header), 0) + data)


# An .eh_frame_hdr whose pointers are relative. Nothing reads its table.
RELATIVE_HEADER = b"\x01\x1b\x03\x3b" + bytes(16)


def absolute_header(address, size):
    return (b"\x01\x0c\xff\xff" + struct.pack("<Q", address))[:size]


def relative_frames(cie, fde, distance):
    """A CIE and an FDE with 32-bit relative pointers, for code `distance` bytes before them."""
    pointers = struct.pack("<Ii", len(cie) + 4, -(distance + len(cie) + 8))
    return cie + fde[:4] + pointers + fde[12:]
