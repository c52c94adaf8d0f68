/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The JITREG_* client requests, and the monitor commands that vgdb sends. */
#include "jitreg/tool/record/requests.h"

#include "pub_tool_gdbserver.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_machine.h"
#include "pub_tool_mallocfree.h"

#include "valgrind/jitreg.h"

#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/record/recorder.h"
#include "jitreg/tool/record/threads.h"
#include "jitreg/tool/symbols/functions.h"

enum {
    WARNINGS_MAX = 10
};

static Bool refuse(const HChar *macro, const HChar *what, const HChar *cause)
{
    static UInt warnings;
    if (warnings < WARNINGS_MAX)
        VG_(umsg)("Warning: %s refused: %s%s.\n", macro, what, cause);
    else if (warnings == WARNINGS_MAX)
        VG_(umsg)("Further refusals of JITREG requests are not shown.\n");
    warnings += warnings <= WARNINGS_MAX;
    return False;
}

static const HChar *read_text(const HChar *macro, Addr address)
{
    const HChar *cause = NULL;
    const HChar *text = VG_(jit_read_string)(address, &cause);
    if (!text)
        refuse(macro, "its text is ", cause);
    return text;
}

static Bool mark(Addr address)
{
    const HChar *text = read_text("JITREG_MARK", address);
    return text && recorder_mark(text);
}

static Bool enter(ThreadId tid, Addr address)
{
    const HChar *name = read_text("JITREG_ENTER", address);
    if (!name)
        return False;
    UInt function = functions_find(name, functions_find_path("[logical]"), JR_FUNCTION_LOGICAL, 0);
    return jr_shadow_enter_logical(&recorder.shadow, recorder.flow, VG_(get_SP)(tid), function) ||
           refuse("JITREG_ENTER", "the stack is at its limit of 8,388,608 frames", "");
}

static Bool leave(ThreadId tid)
{
    return jr_shadow_leave_logical(&recorder.shadow, recorder.flow, VG_(get_SP)(tid)) ||
           refuse("JITREG_LEAVE", "this function has no open JITREG_ENTER", "");
}

/* libjitreg-client sets the second argument, because its functions speak for their callers. */
static Bool enter_or_leave(ThreadId tid, const UWord *args)
{
    JrFrame aside;
    bool is_for_caller =
        args[2] && jr_shadow_step_out(&recorder.shadow, recorder.flow, VG_(get_SP)(tid), &aside);
    Bool accepted = args[0] == VG_USERREQ__JITREG_ENTER ? enter(tid, args[1]) : leave(tid);
    if (is_for_caller)
        jr_shadow_step_in(&recorder.shadow, recorder.flow, &aside);
    return accepted;
}

/* The label is optional. */
static Bool snapshot(Addr address)
{
    const HChar *cause = NULL;
    const HChar *label = VG_(jit_read_string)(address, &cause);
    if (!label && VG_STREQ(cause, "unreadable"))
        return refuse("JITREG_SNAPSHOT", "its text is ", cause);
    return recorder.mode->snapshot(label ? label : "");
}

static void print_monitor_help(void)
{
    static const HChar help[] = "\njitreg monitor commands:\n"
                                "  start             start collecting\n"
                                "  stop              stop collecting\n"
                                "  status            say whether it is collecting\n"
                                "  snapshot [label]  write out what the mode holds\n"
                                "  backtrace         print the call stack in Valgrind's log\n\n";
    VG_(gdb_printf)("%s", help);
}

static Bool monitor(ThreadId tid, const HChar *line)
{
    enum {
        HELP,
        START,
        STOP,
        STATUS,
        SNAPSHOT,
        BACKTRACE,
        UNKNOWN = -1
    };
    HChar *words = VG_(strdup)("jitreg.command", line);
    HChar *rest = NULL;
    Int command = VG_(keyword_id)("help start stop status snapshot backtrace",
                                  VG_(strtok_r)(words, " ", &rest), kwd_report_duplicated_matches);
    threads_settle();
    if (command == HELP)
        print_monitor_help();
    if (command == START || command == STOP)
        threads_collect(command == START);
    if (command == START || command == STOP || command == STATUS)
        VG_(gdb_printf)("collection is %s\n", recorder.collecting ? "on" : "off");
    if (command == SNAPSHOT) {
        const HChar *label = VG_(strtok_r)(NULL, "", &rest);
        Bool taken = recorder.mode->snapshot(functions_escape(label ? label : ""));
        VG_(gdb_printf)("%s\n", taken ? "snapshot taken" : "no snapshot was taken");
    }
    if (command == BACKTRACE) {
        threads_select(tid);
        recorder_backtrace("Backtrace", VG_(get_IP)(tid));
    }
    VG_(free)(words);
    return command != UNKNOWN;
}

static Bool act(ThreadId tid, const UWord *args)
{
    switch (args[0]) {
    case VG_USERREQ__JITREG_START:
    case VG_USERREQ__JITREG_STOP:
        threads_collect(args[0] == VG_USERREQ__JITREG_START);
        return True;
    case VG_USERREQ__JITREG_MARK:
        return mark(args[1]);
    case VG_USERREQ__JITREG_BACKTRACE:
        VG_(jit_poll)();
        recorder_backtrace("Backtrace", VG_(get_IP)(tid) - 1);
        return True;
    case VG_USERREQ__JITREG_ENTER:
    case VG_USERREQ__JITREG_LEAVE:
        return options.tracks_calls && enter_or_leave(tid, args);
    case VG_USERREQ__JITREG_SNAPSHOT:
        return snapshot(args[1]);
    default:
        return False;
    }
}

Bool requests_handle(ThreadId tid, UWord *args, UWord *result)
{
    if (args[0] == VG_USERREQ__GDB_MONITOR_COMMAND) {
        *result = monitor(tid, (const HChar *)args[1]);
        return *result != 0;
    }
    if (!VG_IS_TOOL_USERREQ('J', 'R', args[0]))
        return False;
    threads_select(tid);
    *result = act(tid, args);
    return True;
}
