/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The reader's memory. When it runs out, the program ends with a message. */
#ifndef JITREG_CLI_CONSOLE_HEAP_H
#define JITREG_CLI_CONSOLE_HEAP_H

#include "jitreg/base/alloc.h"
#include "jitreg/cli/console/messages.h"

/* Never gives NULL. Its blocks may be handed to free(). */
extern const JrAllocator jr_heap;

/* Makes `array[index]` valid. New items are zeros. */
#define JR_COVER(array, capacity, index)                                                           \
    ((void)JR_RESERVE(&jr_heap, array, capacity, (size_t)(index) + 1))

/* A new string, to be freed. */
JR_PRINTF(1) char *jr_format(const char *format, ...);

#endif
