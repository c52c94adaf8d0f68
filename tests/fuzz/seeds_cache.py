# SPDX-License-Identifier: GPL-2.0-or-later
"""First inputs for fuzz_cache.c."""

import struct

WORD = 2**64


def digest_word(seed, word):
    mixed = (seed ^ word) * 0x9E3779B97F4A7C15 % WORD
    return ((mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93 + 1) % WORD


def digest(seed, data):
    """As jr_digest, for fewer than 32 bytes."""
    whole = len(data) // 8 * 8
    for word, in struct.iter_unpack("<Q", data[:whole]):
        seed = digest_word(seed, word)
    for word in int.from_bytes(data[whole:], "little"), len(data), 1, 2:
        seed = digest_word(seed, word)
    return seed


def seeds():
    translation = bytes([1, 16, 1, 0xC3, 1, 1, 2, 9, *range(9), 1, 5, 6, 7, 1, 1, 1, 0])
    yield translation
    entries, index, checksum = b"", b"", 0
    for key in 1, 2, 6:
        slot = struct.pack("<QII", key, len(entries), 8 + len(translation))
        entries += struct.pack("<Q", digest(digest_word(0, key), translation)) + translation
        index += slot
        checksum = digest(checksum, slot)
    yield entries + index + struct.pack("<QQ", checksum, 3)
