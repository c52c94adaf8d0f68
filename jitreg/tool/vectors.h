/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One thread's basic-block vectors, and their file in SimPoint's format. */
#ifndef JITREG_TOOL_VECTORS_H
#define JITREG_TOOL_VECTORS_H

#include "jitreg/tool/text_file.h"

typedef struct {
    UInt thread;
    UInt *counts; /* instructions in this interval, by block */
    SizeT capacity;
    Long left; /* of the interval */
    ULong intervals;
    TextFile file;
} Vectors;

/* Thread 1 writes to `path`, and thread N to `path`.N. */
Vectors *vectors_new(UInt thread, const HChar *path);
void vectors_free(Vectors *vectors);

/* Makes room for all blocks so far. */
void vectors_grow(Vectors *vectors);

/* The interval ended within this block, by `-left` instructions. They go to the next. */
void vectors_end_interval(Vectors *vectors, UInt block);

ULong vectors_total(const Vectors *vectors);

/* Writes the unfinished interval and the totals. If the thread goes on, they are overwritten. */
void vectors_write_ending(const Vectors *vectors);

#endif
