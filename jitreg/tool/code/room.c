/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The growing tables of code mode. */
#include "jitreg/tool/code/room.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcprint.h"

#include "jitreg/base/bytes.h"
#include "jitreg/tool/core_access.h"

enum {
    FIRST_CAPACITY = 1 << 17,
    GROWTH = 8, /* each move touches fresh pages, which is what takes the time */
};

void room_grow(void *items, size_t *capacity, size_t index, size_t item_size)
{
    if (index >> ROOM_ID_BITS) {
        VG_(fmsg)("--mode=code cannot hold more than 512 MiB of code; use --mode=profile.\n");
        VG_(exit)(1);
    }
    size_t room = FIRST_CAPACITY;
    while (room <= index)
        room *= GROWTH;
    void *old = NULL;
    void *grown = core_map_zeros(room * item_size);
    jr_copy(&old, items, sizeof old);
    jr_copy(grown, old, *capacity * item_size);
    if (old)
        core_unmap(old, *capacity * item_size);
    jr_copy(items, &grown, sizeof grown);
    *capacity = room;
}
