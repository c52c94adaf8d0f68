/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The bytes of the trace file. Whatever the encoder has stored survives even SIGKILL, and neither a
 * full disk nor a size limit harms the guest. One file is open at a time. */
#ifndef JITREG_TOOL_OUTPUT_H
#define JITREG_TOOL_OUTPUT_H

#include "pub_tool_basics.h"

#include "jitreg/trace/encoder.h"

/* Starts the file anew with this header, or if it is NULL goes on from `offset`. Gives 0 or errno.
 */
Int output_open(const HChar *path, const JrFileHeader *header, ULong offset);

/* The encoder's hook. */
JrRoom output_exchange(void *context, const uint8_t *chunk, size_t size, size_t needed);

/* Trims and closes the file, and gives its size. */
ULong output_close(void);

/* In a forked child: lets go of the parent's file without touching it. */
void output_disown(void);

#endif
