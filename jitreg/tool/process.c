/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The life of the process and of its file: start, fork, exec and exit.
 *
 * Valgrind does not tell a tool that an exec succeeded. So the file is finished before each one
 * that may, and opened again if the call returns. Under --trace-children=yes the next program goes
 * on with the same file, from the state that an extra option hands it. */
#include "jitreg/tool/process.h"

#include "pub_core_vki.h"
#include "pub_core_vkiscnums.h"

#include "pub_core_libcassert.h"
#include "pub_core_libcbase.h"
#include "pub_core_libcfile.h"
#include "pub_core_libcprint.h"
#include "pub_core_libcproc.h"
#include "pub_core_mallocfree.h"
#include "pub_core_syscall.h"
#include "pub_tool_clientstate.h"
#include "pub_tool_options.h"
#include "pub_tool_xarray.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/backend.h"
#include "jitreg/tool/clock.h"
#include "jitreg/tool/functions.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/paths.h"
#include "jitreg/tool/places.h"
#include "jitreg/tool/recorder.h"
#include "jitreg/tool/threads.h"

/* The numbers of the handover, which the file's path follows. */
enum {
    PID,
    SIZE,
    SEQUENCE,
    TIME,
    FUNCTIONS,
    PATHS,
    THREADS,
    STACKS,
    IS_CHILD,
    IDS,
    SNAPSHOTS,
    MAP_SIZE,
    HANDOVER_NUMBERS
};

const Backend *backend;

static FilePosition position;
static Bool has_file;
static Bool is_forked;
static Bool in_exec;

/* Gives the path, or NULL with all numbers 0 unless the handover is from this very process. */
static const HChar *read_handover(ULong *numbers)
{
    const HChar *text = options.handover;
    for (int i = 0; text && i < HANDOVER_NUMBERS; i++) {
        HChar *end = NULL;
        numbers[i] = VG_(strtoull10)(text, &end);
        text = *end == ',' && (i < FUNCTIONS || i > STACKS || numbers[i] < JR_FUNCTIONS_MAX)
                   ? end + 1
                   : NULL;
    }
    if (text && numbers[PID] == (ULong)VG_(getpid)())
        return text;
    jr_zero(numbers, HANDOVER_NUMBERS * sizeof *numbers);
    return NULL;
}

static void write_handover(void)
{
    static XArray *text;
    const ULong numbers[HANDOVER_NUMBERS] = {
        (ULong)VG_(getpid)(), position.size,         position.sequence,  position.time,
        functions_last(),     functions_last_path(), threads_last(),     lanes_last(),
        position.is_child,    position.ids,          position.snapshots, position.map_size};
    XArray *arguments = VG_(args_for_valgrind);
    Word last = VG_(sizeXA)(arguments) - 1;
    if (last >= 0 && VG_STREQN(sizeof OPTION_HANDOVER, OPTION_HANDOVER "=",
                               *(const HChar **)VG_(indexXA)(arguments, last)))
        VG_(dropTailXA)(arguments, 1);
    if (text)
        VG_(deleteXA)(text);
    text = VG_(newXA)(VG_(malloc), "jitreg.handover", VG_(free), sizeof(HChar));
    VG_(xaprintf)(text, OPTION_HANDOVER "=");
    for (int i = 0; i < HANDOVER_NUMBERS; i++)
        VG_(xaprintf)(text, "%llu,", numbers[i]);
    VG_(addBytesToXA)(text, position.path, (Word)VG_(strlen)(position.path) + 1);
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

static FilePosition new_position(Bool is_child)
{
    return (FilePosition){paths_choose("--jitreg-out-file", options.out_file, is_child),
                          .is_child = is_child};
}

static void on_fork_child(ThreadId tid)
{
    Bool collecting = recorder.collecting;
    is_forked = True;
    file_disown();
    threads_after_fork(tid);
    clock_set(0);
    position = new_position(True);
    has_file = backend->begin(&position);
    recorder_begin(collecting && has_file);
}

void process_start(void)
{
    ULong numbers[HANDOVER_NUMBERS];
    const HChar *path = read_handover(numbers);
    position = (FilePosition){path,
                              numbers[SIZE],
                              (UInt)numbers[SEQUENCE],
                              numbers[TIME],
                              numbers[IS_CHILD] != 0,
                              numbers[IDS],
                              numbers[SNAPSHOTS],
                              numbers[MAP_SIZE]};
    position = path ? position : new_position(options.handover != NULL);
    const Backend *const backends[] = {&trace_backend, &ring_backend, &profile_backend,
                                       &sample_backend, &bbv_backend};
    backend = backends[options.mode];
    clock_set(numbers[TIME]);
    functions_start((UInt)numbers[FUNCTIONS], (UInt)numbers[PATHS]);
    threads_start((UInt)numbers[THREADS]);
    lanes_start((UInt)numbers[STACKS]);
    recorder_start();
    places_start();
    has_file = backend->begin(&position);
    /* Only the first program may be refused: a later one is the guest's own doing. */
    if (!has_file && !options.handover) {
        VG_(umsg)("The program was not started. See --help for the options that name files.\n");
        VG_(exit)(1);
    }
    recorder_begin(options.collect_at_start && has_file);
    hand_over_directory();
    VG_(atfork)(NULL, NULL, on_fork_child);
}

static void end_file(JrEnd reason, ULong detail)
{
    VG_(jit_poll)();
    recorder_flush();
    if (has_file)
        backend->end(&position, reason, detail);
}

void process_finish(Int exit_code)
{
    (void)exit_code;
    ULong detail = 0;
    JrEnd reason = threads_ending(&detail);
    clock_hold();
    end_file(reason, detail);
    if (recorder.shadow.was_too_deep)
        VG_(umsg)("Warning: calls deeper than %'d frames were left out.\n", JR_SHADOW_DEPTH_MAX);
    if (recorder.shadow.had_too_many_fibres)
        VG_(umsg)("Warning: more than %'d fibres were suspended; the oldest lost their frames.\n",
                  JR_SHADOW_FIBRES_MAX);
    if (!is_forked)
        patterns_warn_of_unmatched();
    if (has_file)
        file_announce(&position, backend->product);
}

/* A search along the PATH tries many names that do not exist. */
static Bool may_exec(UInt number, const UWord *args)
{
    enum {
        MAY_EXECUTE = 1
    };
    return number == __NR_execveat ||
           (number == __NR_execve &&
            !sr_isError(
                VG_(do_syscall3)(__NR_faccessat, (UWord)VKI_AT_FDCWD, args[0], MAY_EXECUTE)));
}

void process_before_syscall(ThreadId tid, UInt number, UWord *args, UInt count)
{
    (void)count;
    /* Valgrind reads an object's debug information within these calls. */
    Bool loads = number == __NR_mprotect || (number == __NR_mmap && !(args[3] & VKI_MAP_ANONYMOUS));
    in_exec = may_exec(number, args);
    threads_before_syscall(tid, number, loads || in_exec);
    if (!in_exec)
        return;
    recorder_pause(clock_now(), JR_PAUSE_SYSCALL, number);
    end_file(JR_END_EXEC, 0);
    write_handover();
    if (has_file)
        file_announce(&position, backend->product);
}

void process_after_syscall(ThreadId tid, UInt number, UWord *args, UInt count, SysRes result)
{
    (void)args, (void)count, (void)result;
    if (in_exec && has_file)
        backend->resume(&position);
    in_exec = False;
    threads_after_syscall(tid, number);
}
