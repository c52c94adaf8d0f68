/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gathers the COST and SAMPLE records of a file, and plays them as calls. Part of the player. */
#ifndef JITREG_TRACE_PLAYING_SUMS_H
#define JITREG_TRACE_PLAYING_SUMS_H

#include "jitreg/trace/playing/tree.h"
#include "jitreg/trace/trace.h"

/* Start with zeros, the trace and the tree's allocator. */
typedef struct {
    JrTrace *trace;
    JrTree tree;      /* the root's children are threads */
    bool split_lines; /* see JrPlayOptions */
    JrMap by_context; /* thread << 32 | context, to its node */
    uint32_t *path;
    size_t path_capacity;
    /* With `split_lines`, a label may stand for a function and a JrCall's `line` together. */
    JrMap labels; /* function << 32 | line, to its label */
    uint64_t *pairs;
    size_t pair_capacity;
} JrSums;

JrReadStatus jr_sums_add_cost(JrSums *sums, JrCursor *fields);

/* Also gives the sample's thread and resident KiB. */
JrReadStatus jr_sums_add_sample(JrSums *sums, JrCursor *fields, uint32_t *thread,
                                uint64_t *resident);

/* May be called once. Tracks are numbered from `first_track`. */
void jr_sums_play(JrSums *sums, const JrSink *sink, uint32_t first_track);

void jr_sums_free(JrSums *sums);

#endif
