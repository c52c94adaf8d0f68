/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writing to files in ways that the guest cannot notice. Errors are errno values, or 0. */
#ifndef JITREG_TOOL_IO_H
#define JITREG_TOOL_IO_H

#include "pub_tool_basics.h"

enum {
    IO_TOO_BIG = 27,
    IO_NO_SPACE = 28,
    IO_IN_USE = 1000, /* these two are our own */
    IO_CUT,
};

typedef struct {
    Int fd; /* -1 while closed */
    Bool is_regular;
} IoFile;

/* With `anew`, makes or empties the file, unless another recording has it open. */
Int io_open(IoFile *file, const HChar *path, Bool anew);
void io_close(IoFile *file);

/* A pipe or a device ignores the offsets. */
Int io_write(const IoFile *file, const void *bytes, SizeT size, ULong offset);
void io_truncate(const IoFile *file, ULong size);

/* The size past which a write would send the guest SIGXFSZ. */
ULong io_size_limit(const IoFile *file);

/* Tries whether a file can be written later. Makes none, but empties an old one. */
Int io_probe(const HChar *path);

const HChar *io_error_text(Int error);

static inline Int io_error_of(SysRes result)
{
    return sr_isError(result) ? (Int)sr_Err(result) : 0;
}

#endif
