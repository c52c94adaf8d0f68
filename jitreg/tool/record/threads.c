/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The guest's threads: when each runs and waits, and what signals do to it. */
#include "jitreg/tool/record/threads.h"

#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_threadstate.h"

#include "pub_tool_tooliface.h"

#include "jitreg/tool/clock.h"
#include "jitreg/tool/core_access.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/record/recorder.h"
#include "jitreg/tool/record/thread_names.h"
#include "jitreg/tool/symbols/places.h"

enum {
    WAIT_LEAST_NS = 50000, /* a shorter system call counts as running, unless it lets others run */
};

typedef struct {
    UInt number; /* 0 in an unused slot */
    Bool has_run;
    JrFlow flow;
    Addr sp; /* as guest code last left it */
    Bool in_syscall;
    UInt syscall;
    ULong syscall_time;
    ULong syscall_cpu;  /* the thread's processor time then, if the call is to be charged */
    Bool needs_placing; /* its next instruction follows from no transfer that we saw */
    Bool signalled;     /* its next instruction is a handler's first */
    JrSignal signal;
} Thread;

static Thread *threads;
static Thread *current;
static Bool in_block; /* guest code runs, and has not faulted */
static UInt last_number;
static JrEnd ending;
static ULong ending_detail;

static void on_create(ThreadId parent, ThreadId child)
{
    (void)parent;
    last_number += last_number < JR_THREADS_MAX - 1;
    threads[child] = (Thread){.number = last_number, .needs_placing = True};
}

static void pause_thread(const Thread *thread)
{
    if (thread->in_syscall)
        recorder_pause(thread->syscall_time, JR_PAUSE_SYSCALL, thread->syscall);
    else
        recorder_pause(clock_now(), JR_PAUSE_TURN, 0);
}

void threads_settle(void)
{
    if (current && current->in_syscall)
        pause_thread(current);
}

void threads_collect(Bool on)
{
    Bool starts = on && !recorder.collecting;
    /* All that a start shows happens at one instant. */
    bool was_running = clock_hold();
    recorder_collect(on);
    Thread *shown = current;
    for (Thread *thread = threads; starts && thread < threads + VG_N_THREADS; thread++) {
        thread->syscall_time = clock_now();
        if (!thread->flow.own || thread == current)
            continue;
        if (shown) {
            shown->syscall_time = thread->syscall_time;
            pause_thread(shown);
        }
        recorder_run(thread->number, &thread->flow);
        shown = thread;
    }
    if (shown != current)
        pause_thread(shown);
    if (shown != current && current)
        recorder_run(current->number, &current->flow);
    threads_settle();
    if (was_running)
        clock_release();
}

void threads_select(ThreadId tid)
{
    Thread *thread = &threads[tid];
    if (!thread->flow.own) {
        Addr high = VG_(thread_get_stack_max)(tid);
        Addr sp = VG_(get_SP)(tid);
        Addr low = high - VG_(thread_get_stack_size)(tid);
        Bool started =
            jr_shadow_start(&recorder.shadow, &thread->flow, VG_MIN(low, sp), VG_MAX(high + 1, sp));
        tl_assert(started);
        thread->sp = sp;
    }
    if (current && current != thread) {
        pause_thread(current);
    } else if (current && thread->in_syscall && options.clock == JR_CLOCK_TIME &&
               clock_now() > thread->syscall_time + VG_MAX(WAIT_LEAST_NS, options.min_duration)) {
        recorder_pause(thread->syscall_time, JR_PAUSE_SYSCALL, thread->syscall);
    }
    thread->in_syscall = False;
    current = thread;
    recorder.tid = tid;
    recorder_run(thread->number, &thread->flow);
}

/* Accounts for what has happened to the thread's registers since its code last ran. */
static void catch_up(Thread *thread, ThreadId tid)
{
    Addr sp = VG_(get_SP)(tid);
    Addr ip = VG_(get_IP)(tid);
    if (thread->signalled) {
        thread->signal.sp = sp;
        thread->signal.return_address = arch_handler_return(tid);
        thread->signal.handler = places_find(ip).function;
        jr_shadow_signal(&recorder.shadow, &thread->flow, &thread->signal);
        if (recorder.mode->handler_begins)
            recorder.mode->handler_begins(ip);
    } else if (thread->needs_placing) {
        /* A handler's return moves the pointer up, unless it chose another stack to go on with. */
        if (sp < thread->sp && !thread->flow.stack->alternate)
            jr_shadow_pivot(&thread->flow, thread->sp, sp);
        JrCodePlace place = places_find(ip);
        place.restarts = false;
        if (thread->flow.stack->top == thread->flow.stack->frames || place.at != JR_AT_UNKNOWN ||
            thread->flow.stack->alternate || sp >= thread->flow.stack->top->base)
            jr_shadow_jump(&recorder.shadow, &thread->flow, sp, ip, place);
    } else if (sp != thread->sp) {
        jr_shadow_pivot(&thread->flow, thread->sp, sp);
    }
    thread->sp = sp;
    thread->signalled = thread->needs_placing = False;
}

static void on_start_code(ThreadId tid, ULong blocks)
{
    Thread *thread = &threads[tid];
    if (!trace_clock.scale)
        clock_finish_calibration();
    if (!thread->has_run)
        thread_names_update(thread->number);
    thread->has_run = True;
    threads_select(tid);
    catch_up(thread, tid);
    if (recorder.mode->poll)
        recorder.mode->poll(False, blocks);
    in_block = True;
    clock_release();
}

/* Any other signal waits until guest code has stopped. */
static void note_fault(ThreadId tid)
{
    if (in_block && recorder.mode->faulted)
        recorder.mode->faulted(VG_(get_IP)(tid));
    in_block = False;
}

static void on_stop_code(ThreadId tid, ULong blocks)
{
    clock_hold();
    Int status = 0;
    if (core_thread_ending(tid, &status))
        note_fault(tid);
    in_block = False;
    threads[tid].sp = VG_(get_SP)(tid);
    if (recorder.mode->poll)
        recorder.mode->poll(True, blocks);
}

static void on_signal(ThreadId tid, Int signal, Bool on_alternate_stack)
{
    (void)signal;
    Thread *thread = &threads[tid];
    note_fault(tid);
    threads_select(tid);
    /* A fault leaves no time for this, and one signal may follow another before any code runs. */
    catch_up(thread, tid);
    Addr low = on_alternate_stack ? VG_(thread_get_altstack_min)(tid) : 0;
    thread->signalled = True;
    thread->signal =
        (JrSignal){.interrupted_sp = VG_(get_SP)(tid),
                   .alternate_low = low,
                   .alternate_high = low ? low + VG_(thread_get_altstack_size)(tid) : 0};
}

static void on_signal_return(ThreadId tid, Int signal)
{
    (void)signal;
    threads[tid].needs_placing = True;
}

void threads_before_syscall(ThreadId tid, UInt number, Bool is_valgrinds_work)
{
    Thread *thread = &threads[tid];
    threads_select(tid);
    thread->in_syscall = True;
    thread->syscall = number;
    thread->syscall_time = clock_now();
    thread->syscall_cpu = 0;
    if (!is_valgrinds_work && options.clock == JR_CLOCK_CPU)
        thread->syscall_cpu = clock_thread_cpu();
    else if (!is_valgrinds_work)
        clock_release();
}

void threads_after_syscall(ThreadId tid, UInt number)
{
    clock_hold();
    threads_select(tid);
    if (threads[tid].syscall_cpu)
        clock_advance(clock_thread_cpu() - threads[tid].syscall_cpu);
    threads[tid].syscall_cpu = 0;
    if (number == __NR_prctl)
        thread_names_update(threads[tid].number);
}

static void note_ending(ThreadId tid)
{
    Int status = 0;
    Int signal = core_thread_ending(tid, &status);
    /* The other threads of a dying process are marked as killed. */
    if (ending != JR_END_SIGNAL || (signal && signal != VKI_SIGKILL)) {
        ending = signal ? JR_END_SIGNAL : JR_END_EXIT;
        ending_detail = (ULong)(signal ? signal : status);
    }
    if (signal && signal != VKI_SIGKILL) {
        HChar heading[64];
        VG_(sprintf)(heading, "Call stack at the fatal %s", core_signal_name(signal));
        VG_(umsg)("\n");
        recorder_backtrace(heading, VG_(get_IP)(tid));
    }
}

static void on_thread_exit(ThreadId tid)
{
    Thread *thread = &threads[tid];
    /* A thread that never ran may be one whose creation failed, reported by its parent. */
    if (thread->flow.own) {
        clock_hold();
        threads_select(tid);
        thread_names_update(thread->number);
        note_ending(tid);
        recorder_pause(clock_now(), JR_PAUSE_ENDED, 0);
        jr_shadow_end(&recorder.shadow, &thread->flow);
        if (recorder.mode->thread_ended)
            recorder.mode->thread_ended(thread->number);
        current = NULL;
        /* All the others may be waiting. */
        if (options.clock == JR_CLOCK_TIME && core_living_threads() > 1)
            clock_release();
    }
    *thread = (Thread){0};
}

void threads_after_fork(ThreadId tid)
{
    for (ThreadId other = 0; other < VG_N_THREADS; other++) {
        if (other != tid && threads[other].flow.own)
            jr_shadow_end(&recorder.shadow, &threads[other].flow);
        if (other != tid)
            threads[other] = (Thread){0};
    }
    current = &threads[tid];
    current->number = recorder.thread = last_number = 1;
    thread_names_clear();
    thread_names_update(current->number);
    current->in_syscall = False;
    current->syscall_cpu = 0;
}

JrEnd threads_ending(ULong *detail)
{
    *detail = ending_detail;
    return ending;
}

UInt threads_last(void)
{
    return last_number;
}

void threads_start(UInt last)
{
    last_number = last;
    threads = VG_(calloc)("jitreg.threads", VG_N_THREADS, sizeof *threads);
    thread_names_start();
    VG_(track_pre_thread_ll_create)(on_create);
    VG_(track_pre_thread_ll_exit)(on_thread_exit);
    VG_(track_start_client_code)(on_start_code);
    VG_(track_stop_client_code)(on_stop_code);
    VG_(track_pre_deliver_signal)(on_signal);
    VG_(track_post_deliver_signal)(on_signal_return);
}
