/* SPDX-License-Identifier: GPL-2.0-or-later */
/* LZ4's block format, for the operations of one chunk. It is written out here because the tool has
 * no C library, and because a block that is cut short must still give all that it holds. */
#ifndef JITREG_TRACE_LZ4_H
#define JITREG_TRACE_LZ4_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    JR_LZ4_INPUT_MAX = 1 << 16
};

/* Gives the size of the block, or 0 if it might not fit in `room`. */
size_t jr_lz4_compress(uint8_t *to, size_t room, const uint8_t *from, size_t size);

/* Sets `expanded` to how many bytes it gave. False if the block is cut short or malformed, or holds
 * more than `room`; it then gives what came before the fault. All of `room` may be written to. */
bool jr_lz4_expand(uint8_t *to, size_t room, const uint8_t *from, size_t size, size_t *expanded);

#endif
