/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What <string.h> would offer, for code that also runs where there is no C library. */
#ifndef JITREG_BASE_BYTES_H
#define JITREG_BASE_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Between the machine's byte order and little-endian, either way. */
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define JR_LITTLE(bits, value) (value)
#else
#define JR_LITTLE(bits, value) __builtin_bswap##bits(value)
#endif

#define JR_LIKELY(condition) __builtin_expect(!!(condition), 1)

#define JR_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* These three accept NULL pointers when `size` is 0. */
static inline void jr_copy(void *to, const void *from, size_t size)
{
    if (size)
        __builtin_memcpy(to, from, size);
}

static inline void jr_move(void *to, const void *from, size_t size)
{
    if (size)
        __builtin_memmove(to, from, size);
}

static inline void jr_zero(void *block, size_t size)
{
    if (size)
        __builtin_memset(block, 0, size);
}

/* Little-endian loads and stores at any alignment. */
static inline uint32_t jr_load32(const void *from)
{
    uint32_t value;
    __builtin_memcpy(&value, from, sizeof value);
    return JR_LITTLE(32, value);
}

static inline uint64_t jr_load64(const void *from)
{
    uint64_t value;
    __builtin_memcpy(&value, from, sizeof value);
    return JR_LITTLE(64, value);
}

static inline void jr_store32(void *to, uint32_t value)
{
    __builtin_memcpy(to, &(uint32_t){JR_LITTLE(32, value)}, sizeof value);
}

static inline void jr_store64(void *to, uint64_t value)
{
    __builtin_memcpy(to, &(uint64_t){JR_LITTLE(64, value)}, sizeof value);
}

#define JR_EACH_BYTE(value) (UINT64_MAX / 0xFF * (value))

/* Tests eight bytes at once. `limit` is at most 128. */
static inline bool jr_has_byte_below(uint64_t word, unsigned limit)
{
    return ((word - JR_EACH_BYTE(limit)) & ~word & JR_EACH_BYTE(0x80)) != 0;
}

bool jr_equal(const void *a, const void *b, size_t size);
size_t jr_length(const char *text);

/* A hash for tables. It may change between releases, so it never goes into a file. */
uint64_t jr_hash(const void *bytes, size_t size);

/* Spreads the bits of a number, for tables keyed on addresses or ids. */
static inline uint64_t jr_mix(uint64_t value)
{
    value = (value ^ value >> 32) * 0x9E3779B97F4A7C15U;
    return value ^ value >> 29;
}

#endif
