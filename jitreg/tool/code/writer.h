/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the code that has run, with each thread's counts, to the open recording. */
#ifndef JITREG_TOOL_CODE_WRITER_H
#define JITREG_TOOL_CODE_WRITER_H

#include "pub_tool_basics.h"

/* Its objects, inlined calls and bodies get ids past `id_base`. Gives how many instructions ran. */
ULong writer_write(ULong id_base);

/* How many ids it may have used. */
ULong writer_ids(void);

#endif
