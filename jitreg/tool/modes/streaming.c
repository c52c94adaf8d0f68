/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The recording of a mode that writes as it goes. */
#include "jitreg/tool/modes/streaming.h"

#include "jitreg/tool/record/stacks.h"
#include "jitreg/tool/record/thread_names.h"
#include "jitreg/tool/symbols/functions.h"

Bool streaming_begin(Output *output)
{
    if (!recording_begin(&output->recording, stacks_list_frames, True))
        return False;
    functions_write_all();
    thread_names_write_all();
    return True;
}

void streaming_end(Output *output, JrEnd reason, ULong detail)
{
    (void)output;
    recording_end(reason, detail);
}

void streaming_resume(Output *output)
{
    recording_resume(&output->recording, stacks_list_frames, True);
}
