/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The checksum of a trace's header and chunks, as docs/format.md defines it. */
#include "jitreg/base/bytes.h"
#include "jitreg/trace/format.h"

enum {
    LANES = 4,
    STRIPE = LANES * 8
};

static uint64_t checksum_fold(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9E3779B97F4A7C15U;
    return state << 31 | state >> 33;
}

/* Four independent lanes keep the multiplier busy: every byte of a trace passes through here. */
uint32_t jr_trace_checksum(const void *bytes, size_t size)
{
    const uint8_t *next = bytes;
    uint64_t lanes[LANES] = {1, 2, 3, 4};
    size_t left = size;
    for (; left >= STRIPE; left -= STRIPE, next += STRIPE) {
        lanes[0] = checksum_fold(lanes[0], jr_load64(next));
        lanes[1] = checksum_fold(lanes[1], jr_load64(next + 8));
        lanes[2] = checksum_fold(lanes[2], jr_load64(next + 16));
        lanes[3] = checksum_fold(lanes[3], jr_load64(next + 24));
    }
    uint64_t sum = size;
    for (size_t i = 0; i < LANES; i++)
        sum = checksum_fold(sum, lanes[i]);
    for (size_t i = 0; i < left; i++)
        sum = checksum_fold(sum, next[i]);
    return (uint32_t)(sum ^ sum >> 32);
}
