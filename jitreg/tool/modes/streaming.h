/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The recording of a mode that writes as it goes. These serve as the Mode's members of the same
 * names, or within them. */
#ifndef JITREG_TOOL_MODES_STREAMING_H
#define JITREG_TOOL_MODES_STREAMING_H

#include "jitreg/tool/output/output.h"

Bool streaming_begin(Output *output);
void streaming_end(Output *output, JrEnd reason, ULong detail);
void streaming_resume(Output *output);

#endif
