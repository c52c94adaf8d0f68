# SPDX-License-Identifier: GPL-2.0-or-later
"""Writes jitdumps, from the format's description and not with our own code."""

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
