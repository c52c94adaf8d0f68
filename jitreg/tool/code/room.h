/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The growing tables of code mode. They are mapped, so room that is not yet used costs nothing. */
#ifndef JITREG_TOOL_CODE_ROOM_H
#define JITREG_TOOL_CODE_ROOM_H

#include <stddef.h>

#include "pub_tool_basics.h"

enum {
    ROOM_ID_BITS = 29 /* the run ends with a message if an index needs more */
};

/* `items` is the address of the array's pointer. */
void room_grow(void *items, size_t *capacity, size_t index, size_t item_size);

/* Makes `array[index]` valid. New items are zeros. The array is never freed. */
#define ROOM_FOR(array, capacity, index)                                                           \
    ((size_t)(index) < (capacity) ? (void)0                                                        \
                                  : room_grow(&(array), &(capacity), (index), sizeof *(array)))

#endif
