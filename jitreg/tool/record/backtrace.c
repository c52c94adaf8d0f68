/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Printing a thread's shadow stack. */
#include "jitreg/tool/record/backtrace.h"

#include "pub_tool_vki.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_options.h"
#include "pub_tool_stacktrace.h"

#include "jitreg/tool/clock.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/symbols/functions.h"
#include "jitreg/tool/symbols/places.h"

enum {
    LINES_MAX = 500
};

/* False if nothing was inlined at `ip`. */
static Bool print_inlined(const HChar *lead, Addr ip)
{
    DiEpoch today = VG_(current_DiEpoch)();
    InlIPCursor *cursor = VG_(clo_xml) ? NULL : VG_(new_IIPC)(today, ip);
    if (!cursor)
        return False;
    do {
        VG_(umsg)("   %s %s\n", lead, VG_(describe_IP)(today, ip, cursor));
        lead = "by";
    } while (VG_(next_IIPC)(cursor));
    VG_(delete_IIPC)(cursor);
    return True;
}

/* `ip` counts only if the frame's own function is still there: its code may have been replaced. */
static void print_frame(const HChar *lead, const JrFrame *frame, Addr ip)
{
    UInt id = jr_frame_function(frame);
    if (frame->kind == JR_FRAME_LOGICAL) {
        VG_(umsg)("   %s %s (logical)\n", lead, functions_name(id));
        return;
    }
    UInt there = ip ? places_find(ip).function : 0;
    Bool is_there = there && functions_compare(NULL, there, id) != JR_KIN_DISTINCT;
    if (is_there && print_inlined(lead, ip))
        return;
    UInt line = 0;
    UInt file = is_there ? functions_source(ip, &line) : 0;
    Addr address = is_there ? ip : functions[id].address;
    const HChar *name = functions_name(id);
    if (file)
        VG_(umsg)("   %s 0x%lX: %s (%s:%u)\n", lead, address, name,
                  VG_(basename)(functions_path(file)), line);
    else if (!functions[id].object)
        VG_(umsg)("   %s 0x%lX: ???\n", lead, address);
    else
        VG_(umsg)("   %s 0x%lX: %s (in %s)\n", lead, address, name,
                  functions_path(functions[id].object));
}

static Bool repeats(const JrFrame *frame)
{
    return frame[-1].code == frame->code && frame[-1].kind == frame->kind &&
           frame[-1].return_address == frame->return_address &&
           frame[1].return_address == frame->return_address;
}

void backtrace_print(const HChar *heading, const JrStack *stack, UInt thread, ThreadId tid, Addr ip)
{
    bool was_running = clock_hold();
    VG_(umsg)("%s, thread %u:\n", heading, thread);
    if (!options.tracks_calls) {
        VG_(get_and_pp_StackTrace)(tid, (UInt)VG_(clo_backtrace_size));
        return;
    }
    UInt lines = 0;
    const JrFrame *frame = stack->top;
    for (; frame > stack->frames && lines < LINES_MAX; frame--) {
        if (frame->kind == JR_FRAME_JUMPED && functions[frame->code].was_provisional &&
            functions_are_one(frame->code, jr_frame_function(frame - 1)))
            continue;
        if (jr_frame_function(frame))
            print_frame(lines++ ? "by" : "at", frame, ip);
        size_t more = 0;
        while (frame < stack->top && frame - more - 1 > stack->frames && repeats(frame - more))
            more++;
        if (more > 20) {
            VG_(umsg)("   ... and %'lu more such frames\n", (UWord)more);
            frame -= more;
        }
        if (frame->kind != JR_FRAME_LOGICAL && frame->kind != JR_FRAME_BRIDGE)
            ip = frame->return_address ? frame->return_address - 1 : 0;
    }
    if (frame > stack->frames)
        VG_(umsg)("   ... and %'ld outer frames\n", (long)(frame - stack->frames));
    VG_(umsg)("\n");
    if (was_running)
        clock_release();
}
