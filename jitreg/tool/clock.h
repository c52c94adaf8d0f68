/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The trace's clock: guest instructions, or nanoseconds less Valgrind's own work. */
#ifndef JITREG_TOOL_CLOCK_H
#define JITREG_TOOL_CLOCK_H

#include "jitreg/tool/arch.h"

typedef struct {
    uint64_t instructions; /* generated code adds to this */
    uint64_t origin;       /* the tick at which a running clock would have read 0 */
    uint64_t scale;        /* nanoseconds in 2^32 ticks */
    uint64_t passed;       /* ticks, as last read; it never falls */
    bool asks_kernel;      /* for its ticks, as the processor's counter would trap */
} Clock;

extern Clock trace_clock;

/* Call the first as early as possible, and the second before the clock first runs. The time that
 * Valgrind takes to start up lies between them, and gives the rate of the ticks. */
void clock_begin_calibration(void);
void clock_finish_calibration(void);

/* Call it before each of the guest's system calls, one of which makes the counter trap. It gives
 * true at that one, as code that uses clock_running_time must then be discarded. */
bool clock_before_syscall(UInt number, const UWord *args);

/* Sets both clocks, which start out held. */
void clock_set(uint64_t time);

/* Holding and releasing do not nest. clock_hold says whether the clock was running. */
bool clock_hold(void);
void clock_release(void);

uint64_t clock_now(void);

/* For --clock=cpu, which stays held during system calls: the calling thread's processor time, and
 * a way to add what a call took. */
uint64_t clock_thread_cpu(void);
void clock_advance(uint64_t nanoseconds);

/* The calendar time, in nanoseconds since 1970, at the last clock_set. */
uint64_t clock_start_time(void);

/* The counter may step back, as when the thread moves to another processor or the machine wakes.
 * A running clock then stands still for that step, and goes on from there. */
static inline uint64_t clock_ticks_passed(uint64_t counter)
{
    uint64_t passed = counter - trace_clock.origin;
    if (LIKELY((int64_t)passed >= (int64_t)trace_clock.passed))
        return trace_clock.passed = passed;
    trace_clock.origin -= trace_clock.passed - passed;
    return trace_clock.passed;
}

static inline uint64_t clock_nanoseconds(uint64_t ticks)
{
    return (uint64_t)((unsigned __int128)ticks * trace_clock.scale >> 32);
}

/* clock_now under --clock=time, for when guest code is running. Not for use once `asks_kernel`. */
static inline uint64_t clock_running_time(void)
{
    return clock_nanoseconds(clock_ticks_passed(arch_ticks()));
}

#endif
