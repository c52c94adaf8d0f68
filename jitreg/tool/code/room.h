/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Growing the tables of code mode, whose ids must fit in 29 bits. */
#ifndef JITREG_TOOL_CODE_ROOM_H
#define JITREG_TOOL_CODE_ROOM_H

#include "pub_tool_basics.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcprint.h"

#include "jitreg/core/pub_tool_jit.h"

enum {
    ROOM_ID_BITS = 29
};

static inline void room_exceeded(void)
{
    VG_(fmsg)("--mode=code cannot hold more than 512 MiB of code; use --mode=profile.\n");
    VG_(exit)(1);
}

/* Makes `array[index]` valid. New items are zeros. */
#define ROOM_FOR(array, capacity, index)                                                           \
    ((size_t)(index) >> ROOM_ID_BITS ||                                                            \
             !JR_RESERVE(&jr_core_allocator, array, capacity, (size_t)(index) + 1)                 \
         ? room_exceeded()                                                                         \
         : (void)0)

#endif
