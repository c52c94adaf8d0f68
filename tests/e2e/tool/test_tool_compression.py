# SPDX-License-Identifier: GPL-2.0-or-later
"""Compressed chunks, as liblz4 reads them."""

import ctypes
from pathlib import Path

import pytest

from handmade import checksum
from harness import jitreg
from operations import CHUNK_HEADER
from tracing import record

CHUNK = 64 * 1024
COMPRESSED = 1


def chunks(data):
    at = 32
    while at < len(data):
        _, _, number, size, flags, needs, time = CHUNK_HEADER.unpack_from(data, at)
        at += CHUNK_HEADER.size + size
        yield number, flags, needs, time, data[at - size:at]


def expanded_by_liblz4(data):
    expand = ctypes.CDLL("liblz4.so.1").LZ4_decompress_safe
    parts = [data[:32]]
    for number, flags, needs, time, body in chunks(data):
        if flags >> 4 == COMPRESSED:
            assert needs == 2
            plain = ctypes.create_string_buffer(CHUNK - CHUNK_HEADER.size)
            size = expand(body, plain, len(body), len(plain))
            # With no room to spare, liblz4 also enforces the rules for a block's end.
            assert size > 0 and expand(body, plain, len(body), size) == size
            body = plain.raw[:size]
        checked = CHUNK_HEADER.pack(b"", 0, number, len(body), flags & 15, 0, time)[8:] + body
        parts.append(b"CHNK" + checksum(checked) + checked)
    return b"".join(parts)


@pytest.mark.parametrize("mode", ["trace", "ring"])
@pytest.mark.parametrize("command", ["tool/calls.c recursion 22",
                                     "tool/endings.c many_calls 60000"])
def test_liblz4_finds_the_same_events(command, mode):
    trace = record(*command.split(), options=[f"--mode={mode}"])
    assert trace.report["complete"]
    data = Path("trace").read_bytes()
    plain = expanded_by_liblz4(data)
    assert len(data) < 0.7 * len(plain)
    Path("plain").write_bytes(plain)
    assert jitreg("dump", "plain").stdout == jitreg("dump", "trace").stdout


def test_times_are_not_compressed():
    record("tool/calls.c", "recursion", 22, clock="time")
    assert {flags >> 4 for _, flags, *_ in chunks(Path("trace").read_bytes())} == {0}
