/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A text file that grows now and then. It is open only while text goes out, so a process may have
 * one for each of thousands of threads. Only one at a time may have text that is not flushed. */
#ifndef JITREG_TOOL_TEXT_FILE_H
#define JITREG_TOOL_TEXT_FILE_H

#include "pub_tool_basics.h"

/* A copy lets later text take the place of what was written to the copy. */
typedef struct {
    const HChar *path;
    ULong size;
    Bool has_failed; /* the user was told, and the file ends with its last whole line */
} TextFile;

/* Gives the number of bytes. */
UInt text_file_print(TextFile *file, const HChar *format, ...) PRINTF_CHECK(2, 3);
void text_file_flush(TextFile *file);

#endif
