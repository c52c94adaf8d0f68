/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The JITREG_* client requests, and the monitor commands that vgdb sends. */
#ifndef JITREG_TOOL_RECORD_REQUESTS_H
#define JITREG_TOOL_RECORD_REQUESTS_H

#include "pub_tool_basics.h"

Bool requests_handle(ThreadId tid, UWord *args, UWord *result);

#endif
