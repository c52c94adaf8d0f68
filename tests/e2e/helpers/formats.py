# SPDX-License-Identifier: GPL-2.0-or-later
"""Writes jitdumps and ELF objects, from the formats' descriptions and not with our own code."""

import struct


def dump_header(size=40, version=1):
    return struct.pack("<6I2Q", 0x4A695444, version, size, 62, 0, 0, 0, 0)


def dump_record(kind, body=b""):
    return struct.pack("<2IQ", kind, 16 + len(body), 0) + body


def dump_load(name, start, size, pid=0):
    name = name if isinstance(name, bytes) else name.encode()
    fields = struct.pack("<2I4Q", pid, pid, 0, start, size, 0)
    return dump_record(0, fields + name + b"\0" + b"\x90" * size)


def dump_move(old, new, size):
    return dump_record(1, struct.pack("<2I5Q", 0, 0, new, old, new, size, 0))


def elf_object(text_address, functions):
    """An object as PHP gives them to GDB: relocatable, with only an empty .text and symbols.

    `functions` are (name, offset, size).
    """
    strings, symbols = b"\0", bytes(24)
    for name, offset, size in functions:
        symbols += struct.pack("<IBBHQQ", len(strings), 0x12, 0, 1, offset, size)
        strings += name.encode() + b"\0"
    sections = [(0, 0, 0, 0, 0, 0), (8, 6, text_address, 0, 4096, 0),
                (2, 0, 0, 64, len(symbols), 3), (3, 0, 0, 64 + len(symbols), len(strings), 0)]
    header = b"\x7fELF\2\1\1" + bytes(9) + struct.pack(
        "<HHIQQQI6H", 1, 62, 1, 0, 0, 64 + len(symbols) + len(strings), 0, 64, 0, 0, 64, 4, 0)
    return header + symbols + strings + b"".join(
        struct.pack("<II4QII2Q", 0, *section, 0, 1, 0) for section in sections)
