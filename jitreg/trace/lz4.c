/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A block is a row of sequences: a token, literal bytes, and a match that repeats earlier output.
 * The last sequence has no match. */
#include "jitreg/trace/lz4.h"

#include "jitreg/base/bytes.h"

enum {
    MATCH_LEAST = 4,
    NIBBLE_MAX = 15,    /* in a token, it means that more bytes of the length follow */
    LAST_LITERALS = 5,  /* the format ends with at least this many... */
    LAST_MATCH = 12,    /* ...and no match starts nearer to the end than this */
    SEQUENCE_EXTRA = 5, /* a token, a distance, and the last byte of each length */
    WORD = 8,
    STRIDE = 32,
    HASH_BITS = 12,
    MISSES_PER_SKIP = 32,
};

/* Copies in whole strides, so both sides need STRIDE bytes to spare. */
static inline void copy_past(uint8_t *to, const uint8_t *from, size_t size)
{
    size_t done = 0;
    do {
        jr_copy(to + done, from + done, STRIDE / 2);
        jr_copy(to + done + STRIDE / 2, from + done + STRIDE / 2, STRIDE / 2);
        done += STRIDE;
    } while (done < size);
}

static inline void copy_literals(uint8_t *to, size_t room, const uint8_t *from, size_t left,
                                 size_t count)
{
    if (JR_LIKELY(count + STRIDE <= room && count + STRIDE <= left))
        copy_past(to, from, count);
    else
        jr_copy(to, from, count);
}

static inline size_t nibble(size_t length)
{
    return length < NIBBLE_MAX ? length : NIBBLE_MAX;
}

static inline uint8_t *put_length(uint8_t *to, size_t length)
{
    if (length < NIBBLE_MAX)
        return to;
    for (length -= NIBBLE_MAX; length >= UINT8_MAX; length -= UINT8_MAX)
        *to++ = UINT8_MAX;
    *to++ = (uint8_t)length;
    return to;
}

/* `left` bytes can be read at `literals`. The last sequence has 0 for `length`. Gives NULL if there
 * is no room. */
static inline uint8_t *put_sequence(uint8_t *to, const uint8_t *end, const uint8_t *literals,
                                    size_t left, size_t count, size_t distance, size_t length)
{
    if (count + (count + length) / (UINT8_MAX / 2) + SEQUENCE_EXTRA > (size_t)(end - to))
        return NULL;
    *to++ = (uint8_t)(nibble(count) << 4 | (length ? nibble(length - MATCH_LEAST) : 0));
    to = put_length(to, count);
    copy_literals(to, (size_t)(end - to), literals, left, count);
    to += count;
    if (!length)
        return to;
    *to++ = (uint8_t)distance;
    *to++ = (uint8_t)(distance >> 8);
    return put_length(to, length - MATCH_LEAST);
}

/* Where the bytes from `at` on first differ from those `distance` before, or `end`. */
static inline size_t match_end(const uint8_t *bytes, size_t at, size_t distance, size_t end)
{
    for (; at + WORD <= end; at += WORD) {
        uint64_t difference = jr_load64(bytes + at) ^ jr_load64(bytes + at - distance);
        if (difference)
            return at + (size_t)__builtin_ctzll(difference) / 8;
    }
    while (at < end && bytes[at] == bytes[at - distance])
        at++;
    return at;
}

/* It looks only for matches of a word or more. Calls repeat in long runs, and both writing and
 * reading take time by the sequence. */
size_t jr_lz4_compress(uint8_t *to, size_t room, const uint8_t *from, size_t size)
{
    uint16_t seen[1 << HASH_BITS] = {0};
    uint8_t *next = to;
    size_t done = 0;
    size_t misses = 0;
    for (size_t at = 1; at + LAST_MATCH + WORD <= size;) {
        uint64_t word = jr_load64(from + at);
        uint16_t *slot = &seen[word * 0x9E3779B97F4A7C15U >> (64 - HASH_BITS)];
        size_t distance = at - *slot;
        *slot = (uint16_t)at;
        if (jr_load64(from + at - distance) != word) {
            at += 1 + misses++ / MISSES_PER_SKIP;
            continue;
        }
        size_t end = match_end(from, at + WORD, distance, size - LAST_LITERALS);
        next =
            put_sequence(next, to + room, from + done, size - done, at - done, distance, end - at);
        if (!next)
            return 0;
        done = at = end;
        misses = 0;
    }
    next = put_sequence(next, to + room, from + done, size - done, size - done, 0, 0);
    return next ? (size_t)(next - to) : 0;
}

/* False if the block ends first. */
static inline bool read_length(const uint8_t *from, size_t size, size_t *at, size_t *length)
{
    if (*length < NIBBLE_MAX)
        return true;
    while (*at < size) {
        uint8_t byte = from[(*at)++];
        *length += byte;
        if (byte < UINT8_MAX)
            return true;
    }
    return false;
}

static inline void copy_match(uint8_t *to, size_t room, size_t distance, size_t length)
{
    /* A short period is written out until a multiple of it is far enough back for strides. */
    size_t far = distance;
    while (far < STRIDE)
        far *= 2;
    size_t slowly = length + STRIDE > room || far - distance > length ? length : far - distance;
    for (size_t i = 0; i < slowly; i++)
        to[i] = (to - distance)[i];
    if (slowly < length)
        copy_past(to + slowly, to + slowly - far, length - slowly);
}

bool jr_lz4_expand(uint8_t *to, size_t room, const uint8_t *from, size_t size, size_t *expanded)
{
    size_t done = 0;
    bool is_whole = false;
    for (size_t at = 0; at < size;) {
        size_t count = from[at] >> 4;
        size_t length = from[at++] & NIBBLE_MAX;
        if (!read_length(from, size, &at, &count) || count > room - done)
            break;
        is_whole = count == size - at;
        count = count < size - at ? count : size - at;
        copy_literals(to + done, room - done, from + at, size - at, count);
        done += count;
        at += count;
        if (size - at < sizeof(uint16_t))
            break;
        size_t distance = from[at] | (size_t)from[at + 1] << 8;
        at += sizeof(uint16_t);
        if (!read_length(from, size, &at, &length) || !distance || distance > done ||
            length + MATCH_LEAST > room - done)
            break;
        copy_match(to + done, room - done, distance, length + MATCH_LEAST);
        done += length + MATCH_LEAST;
    }
    *expanded = done;
    return is_whole;
}
