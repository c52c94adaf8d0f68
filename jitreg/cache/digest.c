/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/cache/digest.h"

#include "jitreg/base/bytes.h"

uint64_t jr_digest(uint64_t seed, const void *bytes, size_t size)
{
    const uint8_t *at = bytes;
    /* Four chains, so that the multiplications overlap. */
    uint64_t a = seed;
    uint64_t b = size;
    uint64_t c = 1;
    uint64_t d = 2;
    for (; size >= 32; size -= 32, at += 32) {
        a = jr_digest_word(a, jr_load64(at));
        b = jr_digest_word(b, jr_load64(at + 8));
        c = jr_digest_word(c, jr_load64(at + 16));
        d = jr_digest_word(d, jr_load64(at + 24));
    }
    for (; size >= 8; size -= 8, at += 8)
        a = jr_digest_word(a, jr_load64(at));
    uint64_t rest = 0;
    while (size > 0)
        rest = rest << 8 | at[--size];
    return jr_digest_word(jr_digest_word(jr_digest_word(jr_digest_word(a, rest), b), c), d);
}
