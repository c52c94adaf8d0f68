/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A fast checksum, against accidents and not against forgery. */
#ifndef JITREG_CACHE_DIGEST_H
#define JITREG_CACHE_DIGEST_H

#include <stddef.h>
#include <stdint.h>

/* To digest several pieces, pass the result for one as the seed of the next. Any change within one
 * aligned word of the input changes the result. */
uint64_t jr_digest(uint64_t seed, const void *bytes, size_t size);

/* The same for one number. */
static inline uint64_t jr_digest_word(uint64_t seed, uint64_t word)
{
    uint64_t mixed = (seed ^ word) * 0x9E3779B97F4A7C15U;
    return (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93U + 1;
}

#endif
