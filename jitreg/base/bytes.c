/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What <string.h> would offer, for code that also runs where there is no C library. */
#include "jitreg/base/bytes.h"

bool jr_equal(const void *a, const void *b, size_t size)
{
    const uint8_t *left = a;
    const uint8_t *right = b;
    for (; size >= 8; size -= 8, left += 8, right += 8) {
        if (jr_load64(left) != jr_load64(right))
            return false;
    }
    for (size_t i = 0; i < size; i++) {
        if (left[i] != right[i])
            return false;
    }
    return true;
}

size_t jr_length(const char *text)
{
    /* Volatile, or the compiler turns the loop into a call of strlen, which Valgrind lacks. */
    const volatile char *end = text;
    while (*end)
        end++;
    return (size_t)(end - text);
}

uint64_t jr_hash(const void *bytes, size_t size)
{
    const uint8_t *next = bytes;
    uint64_t hash = size;
    for (; size >= 8; size -= 8, next += 8)
        hash = jr_mix(jr_mix(hash ^ jr_load64(next)));
    uint64_t tail = 0;
    for (size_t i = 0; i < size; i++)
        tail = tail << 8 | next[i];
    return jr_mix(jr_mix(jr_mix(hash) ^ tail));
}
