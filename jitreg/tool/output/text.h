/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Text that grows now and then. Only one file at a time may have text that is not flushed. */
#ifndef JITREG_TOOL_OUTPUT_TEXT_H
#define JITREG_TOOL_OUTPUT_TEXT_H

#include "jitreg/tool/output/file.h"

/* A copy lets later text take the place of what was written to the copy. */
typedef struct {
    File *file; /* if closed, it is open only while text goes out; if none, text is dropped */
    ULong size;
    Bool has_failed; /* the user was told, and the file ends with its last whole line */
} Text;

/* Gives the number of bytes. */
UInt text_print(Text *text, const HChar *format, ...) PRINTF_CHECK(2, 3);
void text_flush(Text *text);

/* Tells the user of the error, and drops all further text for this file. */
void text_fail(Text *text, Int error);

/* The first error of any file since the last call, or 0. */
Int text_take_error(void);

#endif
