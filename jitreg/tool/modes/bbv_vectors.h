/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One thread's basic-block vectors, and their file in SimPoint's format. */
#ifndef JITREG_TOOL_MODES_BBV_VECTORS_H
#define JITREG_TOOL_MODES_BBV_VECTORS_H

#include "jitreg/tool/output/output.h"
#include "jitreg/tool/output/text.h"

typedef struct {
    UInt thread;
    UInt interval_size;
    UInt *counts; /* instructions in this interval, by block */
    SizeT capacity;
    Long left; /* of the interval */
    ULong intervals;
    const Output *output;
    const File *first; /* thread 1's */
    Text text;
} Vectors;

/* Thread 1 writes to `first`, which is one of the output's files, and thread N to one that adds .N.
 */
Vectors *vectors_new(UInt thread, UInt interval_size, const Output *output, File *first);
void vectors_free(Vectors *vectors);

/* Makes room for all blocks so far. */
void vectors_grow(Vectors *vectors);

/* The interval ended within this block, by `-left` instructions. They go to the next. */
void vectors_end_interval(Vectors *vectors, UInt block);

ULong vectors_total(const Vectors *vectors);

/* Writes the count so far, as a comment. */
void vectors_write_snapshot(Vectors *vectors, const HChar *label);

/* Writes the unfinished interval and the totals. If the thread goes on, they are overwritten. */
void vectors_write_ending(Vectors *vectors);

#endif
