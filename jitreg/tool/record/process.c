/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The life of the process and of its output: start, fork, exec and exit.
 *
 * Valgrind does not tell a tool that an exec succeeded. So the recording is ended before each one
 * that may, and resumed if the call returns. Under --trace-children=yes the next program goes on
 * with the same open files, from the state that an extra option hands it. */
#include "jitreg/tool/record/process.h"

#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"

#include "pub_tool_clientstate.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "pub_tool_xarray.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/clock.h"
#include "jitreg/tool/core_access.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/patterns.h"
#include "jitreg/tool/record/recorder.h"
#include "jitreg/tool/record/threads.h"
#include "jitreg/tool/signatures.h"
#include "jitreg/tool/symbols/functions.h"
#include "jitreg/tool/symbols/places.h"

/* The ids that a later program must not use again. */
enum {
    FUNCTIONS,
    PATHS,
    THREADS,
    STACKS,
    ID_KINDS
};

static Output output;
static Bool has_file;
static Bool is_forked;
static Bool is_child; /* like is_forked, but it outlasts an exec */
static Bool has_children;
static Bool in_exec;

/* False if what is restored is malformed, or from another process. */
static Bool hand_over(Handover *handover, UInt *last_ids)
{
    ULong pid = (ULong)VG_(getpid)();
    if (handover_number(handover, pid) != pid)
        return False;
    Bool is_valid = True;
    for (int i = 0; i < ID_KINDS; i++) {
        last_ids[i] = (UInt)handover_number(handover, last_ids[i]);
        is_valid &= last_ids[i] < JR_FUNCTIONS_MAX;
    }
    has_children = handover_number(handover, has_children) != 0;
    is_child = handover_number(handover, is_child) != 0;
    output_hand_over(&output, handover);
    return is_valid && handover->unread;
}

static void write_handover(void)
{
    static XArray *text;
    XArray *arguments = VG_(args_for_valgrind);
    Word last = VG_(sizeXA)(arguments) - 1;
    if (last >= 0 && VG_STREQN(sizeof OPTION_HANDOVER, OPTION_HANDOVER "=",
                               *(const HChar **)VG_(indexXA)(arguments, last)))
        VG_(dropTailXA)(arguments, 1);
    if (text)
        VG_(deleteXA)(text);
    text = VG_(newXA)(VG_(malloc), "jitreg.handover", VG_(free), sizeof(HChar));
    VG_(xaprintf)(text, OPTION_HANDOVER "=");
    hand_over(&(Handover){.saved = text},
              (UInt[]){functions_last(), functions_last_path(), threads_last(), stacks_last()});
    VG_(addBytesToXA)(text, "", 1);
    const HChar *argument = VG_(indexXA)(text, 0);
    VG_(addToXA)(arguments, &argument);
}

/* The guest may change its directory before an exec, but the files belong together. */
static void hand_over_directory(void)
{
    const HChar *directory = VG_(get_startup_wd)();
    if (options.directory || !directory)
        return;
    HChar *argument =
        VG_(malloc)("jitreg.handover", sizeof OPTION_DIRECTORY + VG_(strlen)(directory) + 1);
    VG_(sprintf)(argument, OPTION_DIRECTORY "=%s", directory);
    VG_(addToXA)(VG_(args_for_valgrind), &argument);
}

static void on_fork_parent(ThreadId tid)
{
    (void)tid;
    has_children = True;
}

static void on_fork_child(ThreadId tid)
{
    Bool collecting = recorder.collecting;
    is_forked = is_child = True;
    output_claim_for_child(&output);
    threads_after_fork(tid);
    clock_set(0);
    has_file = recorder.mode->begin(&output);
    recorder_begin(collecting && has_file);
}

static void claim_output(UInt *last_ids)
{
    if (!options.handover) {
        output_claim(&output);
    } else if (hand_over(&(Handover){.unread = options.handover}, last_ids)) {
        output_reclaim(&output);
    } else {
        jr_zero(last_ids, ID_KINDS * sizeof *last_ids);
        output_claim_for_child(&output);
    }
}

static const HChar *what_is_missing(void)
{
    return recorder.shadow.was_too_deep          ? "the calls that nested too deeply"
           : recorder.shadow.had_too_many_fibres ? "the frames of the oldest suspended fibres"
                                                 : NULL;
}

void process_start(const Mode *mode)
{
    UInt last_ids[ID_KINDS] = {0};
    output_start(mode->extra_files);
    claim_output(last_ids);
    recording_ask_what_is_missing(what_is_missing);
    clock_set(output.recording.position.time);
    functions_start(last_ids[FUNCTIONS], last_ids[PATHS]);
    threads_start(last_ids[THREADS]);
    stacks_start(last_ids[STACKS], (StackHooks){mode->waited, mode->forget});
    recorder_start(mode, threads_collect);
    places_start(recorder_event);
    has_file = recorder.mode->begin(&output);
    /* Only the first program may be refused: a later one is the guest's own doing. */
    if (!has_file && !options.handover) {
        VG_(umsg)("The program was not started. See --help for the options that name files.\n");
        VG_(exit)(1);
    }
    recorder_begin(options.collect_at_start && has_file);
    hand_over_directory();
    VG_(atfork)(NULL, on_fork_parent, on_fork_child);
}

static void end_recording(JrEnd reason, ULong detail)
{
    VG_(jit_poll)();
    recorder_flush();
    if (has_file)
        recorder.mode->end(&output, reason, detail);
}

void process_finish(Int exit_code)
{
    (void)exit_code;
    ULong detail = 0;
    JrEnd reason = threads_ending(&detail);
    clock_hold();
    end_recording(reason, detail);
    if (recorder.shadow.was_too_deep)
        VG_(umsg)("Warning: calls deeper than %'d frames were left out.\n", JR_SHADOW_DEPTH_MAX);
    if (recorder.shadow.had_too_many_fibres)
        VG_(umsg)("Warning: more than %'d fibres were suspended; the oldest lost their frames.\n",
                  JR_SHADOW_FIBRES_MAX);
    if (!is_forked) {
        patterns_warn_of_unmatched();
        signatures_warn();
    }
    if (has_file)
        recording_announce(&output.recording, recorder.mode->product);
    if (has_file && has_children && !is_child && options.mode != JR_MODE_BBV)
        output_announce_children(&output);
}

/* A search along the PATH tries many names that do not exist. */
static Bool may_exec(UInt number, const UWord *args)
{
    enum {
        MAY_EXECUTE = 1
    };
    return number == __NR_execveat ||
           (number == __NR_execve &&
            !sr_isError(CORE_SYSCALL(__NR_faccessat, (UWord)VKI_AT_FDCWD, args[0], MAY_EXECUTE)));
}

void process_before_syscall(ThreadId tid, UInt number, UWord *args, UInt count)
{
    (void)count;
    /* Valgrind reads an object's debug information within these calls. */
    Bool loads = number == __NR_mprotect || (number == __NR_mmap && !(args[3] & VKI_MAP_ANONYMOUS));
    in_exec = may_exec(number, args);
    if (clock_before_syscall(number, args))
        core_discard_all();
    threads_before_syscall(tid, number, loads || in_exec);
    if (!in_exec)
        return;
    recorder_pause(clock_now(), JR_PAUSE_SYSCALL, number);
    end_recording(JR_END_EXEC, 0);
    /* Only a program under the tool may inherit the files. Where that is in doubt it does not, and
     * opens them again by name. */
    output_keep_across_exec(&output, core_is_sure_to_follow_exec(number, args));
    write_handover();
    if (has_file)
        recording_announce(&output.recording, recorder.mode->product);
}

void process_after_syscall(ThreadId tid, UInt number, UWord *args, UInt count, SysRes result)
{
    (void)count;
    if (recorder.mode->after_syscall)
        recorder.mode->after_syscall(number, args, result);
    if (in_exec)
        output_keep_across_exec(&output, False);
    if (in_exec && has_file)
        recorder.mode->resume(&output);
    in_exec = False;
    threads_after_syscall(tid, number);
}
