/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the emitters of instructions, and only the contexts that those need, to the recording. */
#ifndef JITREG_TOOL_EMITTERS_RECORDS_H
#define JITREG_TOOL_EMITTERS_RECORDS_H

#include "pub_tool_basics.h"

/* Call it before each file's instructions. It does nothing while tracking is off. */
void emitter_records_begin(void);

/* `body` is the file's id, and `writers` is from tracking_writers. */
void emitter_records_write(ULong body, UInt index, UInt writers, UInt size);

#endif
