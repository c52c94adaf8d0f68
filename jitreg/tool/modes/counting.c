/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which thread counts at each moment. */
#include "jitreg/tool/modes/counting.h"

#include "pub_tool_mallocfree.h"

#include "jitreg/tool/patterns.h"

static void (*tell)(UInt thread);
static StackState *running; /* its `data` counts its shown frames */

void counting_begin(void (*choose)(UInt thread))
{
    tell = choose;
    running = NULL;
}

UInt counting_thread(void)
{
    Bool is_toggled = patterns_given & 1 << PATTERN_TOGGLE;
    return running && (!is_toggled || *(ULong *)running->data) ? running->thread : 0;
}

void counting_enter(JrFrame *frame, UInt function, ULong time, Bool is_call)
{
    (void)frame, (void)function, (void)time, (void)is_call;
    if (!(*(ULong *)running->data)++)
        tell(counting_thread());
}

void counting_exit(JrFrame *frame, ULong time)
{
    (void)frame, (void)time;
    if (!--*(ULong *)running->data)
        tell(counting_thread());
}

void counting_jump(JrFrame *frame, UInt function, ULong time)
{
    (void)frame, (void)function, (void)time;
}

void counting_run(StackState *state, ULong time)
{
    (void)time;
    if (state && !state->data)
        state->data = VG_(calloc)("jitreg.depth", 1, sizeof(ULong));
    running = state;
    tell(counting_thread());
}

void counting_pause(ULong time, JrPause reason, UInt syscall)
{
    (void)reason, (void)syscall;
    counting_run(NULL, time);
}

void counting_event(ULong time, const JrFields *fields)
{
    if (fields->kind == JR_RECORD_STOP)
        counting_run(NULL, time);
}
