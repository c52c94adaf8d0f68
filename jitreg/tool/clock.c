/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The trace's clock. A system call for the time costs 40 times as much as reading the ticks. */
#include "jitreg/tool/clock.h"

#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "pub_tool_libcproc.h"

#include "jitreg/tool/options.h"

enum {
    CALIBRATION_LEAST_NS = 2000000,
    PREEMPTION_LEAST_NS = 20000,
    COUNTER_TRAPS = 2, /* PR_TSC_SIGSEGV */
};

typedef struct {
    uint64_t ticks;
    uint64_t nanoseconds;
} Reading;

Clock trace_clock;

static Reading first_reading;
static bool running;
static uint64_t held_ticks; /* what had passed when the clock was last held */
static uint64_t start_time;
static uint64_t cpu_at_release;

static uint64_t system_time(vki_clockid_t id)
{
    struct vki_timespec now;
    VG_(clock_gettime)(&now, id);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static uint64_t read_ticks(void)
{
    return trace_clock.asks_kernel ? system_time(VKI_CLOCK_MONOTONIC) : arch_ticks();
}

/* The tightest of several tries, as any one may be interrupted. */
static Reading read_both(void)
{
    Reading best = {0, 0};
    uint64_t least = UINT64_MAX;
    for (int i = 0; i < 5; i++) {
        uint64_t before = read_ticks();
        uint64_t nanoseconds = system_time(VKI_CLOCK_MONOTONIC);
        uint64_t spread = read_ticks() - before;
        if (spread < least) {
            least = spread;
            best = (Reading){before + spread / 2, nanoseconds};
        }
    }
    return best;
}

void clock_begin_calibration(void)
{
    Int mode = 0;
    VG_(prctl)(VKI_PR_GET_TSC, (UWord)&mode, 0, 0, 0);
    trace_clock.asks_kernel = mode == COUNTER_TRAPS;
    first_reading = read_both();
}

void clock_finish_calibration(void)
{
    Reading now;
    do {
        now = read_both();
        if (now.ticks < first_reading.ticks)
            first_reading = now;
    } while (now.nanoseconds - first_reading.nanoseconds < CALIBRATION_LEAST_NS);
    double rate = (double)(now.nanoseconds - first_reading.nanoseconds) /
                  (double)(now.ticks - first_reading.ticks);
    trace_clock.scale = (uint64_t)(rate * 0x1p32);
    clock_set(trace_clock.instructions);
}

static uint64_t to_ticks(uint64_t nanoseconds)
{
    return trace_clock.scale ? (uint64_t)((double)nanoseconds * 0x1p32 / (double)trace_clock.scale)
                             : 0;
}

void clock_set(uint64_t time)
{
    trace_clock.instructions = time;
    held_ticks = to_ticks(time);
    running = false;
    start_time = system_time(VKI_CLOCK_REALTIME);
}

uint64_t clock_thread_cpu(void)
{
    return system_time(VKI_CLOCK_THREAD_CPUTIME_ID);
}

void clock_advance(uint64_t nanoseconds)
{
    held_ticks += to_ticks(nanoseconds);
}

bool clock_hold(void)
{
    if (!running)
        return false;
    uint64_t passed = clock_ticks_passed(read_ticks()) - held_ticks;
    /* Only a long stretch can hide a time when the kernel ran something else. */
    if (options.clock == JR_CLOCK_CPU && passed > to_ticks(PREEMPTION_LEAST_NS)) {
        uint64_t used = to_ticks(clock_thread_cpu() - cpu_at_release);
        passed = VG_MIN(passed, used);
    }
    held_ticks += passed;
    running = false;
    return true;
}

void clock_release(void)
{
    if (running)
        return;
    if (options.clock == JR_CLOCK_CPU)
        cpu_at_release = clock_thread_cpu();
    trace_clock.origin = read_ticks() - held_ticks;
    trace_clock.passed = held_ticks;
    running = true;
}

/* The guest's own reads must go on trapping, so the tool gives the counter up for good. */
bool clock_before_syscall(UInt number, const UWord *args)
{
    if (number != __NR_prctl || (Int)args[0] != VKI_PR_SET_TSC || (UInt)args[1] != COUNTER_TRAPS ||
        trace_clock.asks_kernel)
        return false;
    bool was_running = clock_hold();
    held_ticks = clock_nanoseconds(held_ticks);
    trace_clock.scale = 1ULL << 32;
    trace_clock.asks_kernel = true;
    if (was_running)
        clock_release();
    return options.clock != JR_CLOCK_INSTR;
}

uint64_t clock_now(void)
{
    if (options.clock == JR_CLOCK_INSTR || !trace_clock.scale)
        return trace_clock.instructions;
    return clock_nanoseconds(running ? clock_ticks_passed(read_ticks()) : held_ticks);
}

uint64_t clock_start_time(void)
{
    return start_time;
}
