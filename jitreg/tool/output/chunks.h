/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Takes the encoder's chunks to a file, one file at a time. Neither a full disk nor a size limit
 * harms the guest: the file keeps what fits and ends with the cause, and the user is told. */
#ifndef JITREG_TOOL_OUTPUT_CHUNKS_H
#define JITREG_TOOL_OUTPUT_CHUNKS_H

#include "jitreg/tool/output/file.h"
#include "jitreg/trace/encoder.h"

typedef enum {
    CHUNKS_WHOLE,
    CHUNKS_FACTS_ONLY, /* the file is nearly at a limit, and has said so */
    CHUNKS_FAILED,     /* nothing more may be written */
} ChunksState;

/* How far a file has come. */
typedef struct {
    ULong end;  /* of what can be read; 0 if that is nothing */
    ULong last; /* where the last chunk starts, or 0 */
    ChunksState state;
} Chunks;

/* Goes on from `chunks`, which it keeps up to date; both must last until chunks_end. With
 * `survives_kill`, all that the encoder has stored is in a regular file at once. */
void chunks_begin(File *file, Chunks *chunks, Bool survives_kill);

/* The encoder's hook. */
JrRoom chunks_exchange(void *context, const uint8_t *chunk, size_t size, size_t needed);

/* Trims the file, and leaves it open. */
void chunks_end(void);

/* In a forked child: lets go of the parent's file without touching it. */
void chunks_disown(void);

#endif
