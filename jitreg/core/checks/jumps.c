/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/core/checks/jumps.h"

#include "pub_core_vki.h"

#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_machine.h"
#include "pub_core_mallocfree.h"
#include "pub_core_options.h"
#include "pub_core_threadstate.h"

#include "jitreg/core/checks/findings.h"
#include "jitreg/core/names/events.h"
#include "jitreg/core/pub_core_jit.h"
#include "jitreg/core/unwind/arch.h"
#include "jitreg/core/unwind/tracked.h"

/* In `from`: that end of a past jump has lost the name that it had. */
#define JUMP_FROM_IS_GONE (1ULL << 63)
#define JUMP_TO_IS_GONE (1ULL << 62)

JrJump jr_jumps_latest;
JrJumpHistory *jr_jumps_histories;

static ThreadId jumps_highest_tid = 1;

/* The last jump whose target got a handler instead. Crash handlers return, to fault once more. */
static struct {
    JrJump jump;
    ThreadId tid;
    Addr sp;
} jumps_handled;

static Addr jump_from(JrJump jump)
{
    return (Addr)(jump.from & ((1ULL << JR_JUMP_KIND_SHIFT) - 1));
}

static JrJumpKind jump_kind(JrJump jump)
{
    return (JrJumpKind)(jump.from >> JR_JUMP_KIND_SHIFT & 7);
}

/* ---- Keeping the records true ---- */

static void jumps_listen(const JrNameEvent *event)
{
    if (event->kind != JR_ON_CHANGED || event->change->kind != JR_CHANGE_RETIRED)
        return;
    Addr size = event->end - event->start;
    for (ThreadId tid = 1; tid <= jumps_highest_tid; tid++) {
        for (UInt i = 0; i < JR_JUMPS_KEPT; i++) {
            JrJump *jump = &jr_jumps_histories[tid].jumps[i];
            jump->from |= jump_from(*jump) - event->start < size ? JUMP_FROM_IS_GONE : 0;
            jump->from |= jump->to - event->start < size ? JUMP_TO_IS_GONE : 0;
        }
    }
}

void jr_jumps_keep_history(void)
{
    jr_jumps_histories = VG_(calloc)("jitreg.jumps", VG_N_THREADS, sizeof *jr_jumps_histories);
    jr_events_listen(jumps_listen);
}

void VG_(jit_notify_new_thread)(ThreadId tid)
{
    jumps_highest_tid = VG_MAX(jumps_highest_tid, tid);
    if (jr_jumps_histories)
        jr_jumps_histories[tid] = (JrJumpHistory){0};
}

void VG_(jit_notify_handler)(ThreadId tid)
{
    if (!jr_jumps_latest.from || jr_jumps_latest.to != VG_(get_IP)(tid))
        return;
    jumps_handled.jump = jr_jumps_latest;
    jumps_handled.tid = tid;
    jumps_handled.sp = VG_(get_SP)(tid);
    jr_jumps_latest = (JrJump){0};
}

/* ---- The message ---- */

/* The stack of the instruction at `from`, followed by `callers` from its frame `first` on. */
static ExeContext *jumps_join(Addr from, ExeContext *callers, UInt first)
{
    Addr ips[VG_DEEPEST_BACKTRACE] = {from};
    UInt count =
        VG_MIN((UInt)VG_(get_ExeContext_n_ips)(callers) - first, (UInt)VG_(clo_backtrace_size) - 1);
    VG_(memcpy)(ips + 1, VG_(get_ExeContext_StackTrace)(callers) + first, count * sizeof *ips);
    return VG_(make_ExeContext_from_StackTrace)(ips, count + 1);
}

/* A return address that was overwritten is still in the note that its call made. A note from
 * within the same function is more likely left over, under a word that was pushed too many. */
static const JrNote *jumps_overwritten_call(Addr from, Addr slot, JrNote *note)
{
    JitSymbol function;
    if (!jr_notes_find(&jr_tracked_notes, slot, slot + 1, note) || note->kind != JR_NOTE_CALL)
        return NULL;
    bool is_own = VG_(jit_lookup)(from, &function) && note->return_address > function.start &&
                  note->return_address <= function.end;
    return is_own ? NULL : note;
}

/* The stack as it was before the jump. */
static ExeContext *jumps_stack(ThreadId tid, JrJump jump)
{
    JrRegisters place = jr_findings_registers(tid);
    Addr from = jump_from(jump);
    JrNote note;
    if (jump_kind(jump) == JR_JUMP_RETURN &&
        jumps_overwritten_call(from, (Addr)place.sp - JR_LINK_SIZE, &note)) {
        JrRegisters caller = {note.return_address - 1, place.sp, note.fp, note.return_address,
                              true};
        return jumps_join(from, jr_findings_stack(tid, caller), 0);
    }
    place.pc = from;
    if (jump_kind(jump) == JR_JUMP_CALL)
        place = jr_findings_before_call(place, from);
    else if (jump_kind(jump) == JR_JUMP_RETURN)
        place.sp -= JR_LINK_SIZE;
    return jr_findings_stack(tid, place);
}

/* The caller frees it. */
static HChar *jumps_describe(Addr a, bool is_gone)
{
    HChar gone[sizeof "0x: code that has been retired" + 2 * sizeof a];
    VG_(sprintf)(gone, "0x%lX: code that has been retired", a);
    return VG_(strdup)("jitreg.jumps",
                       is_gone ? gone : VG_(describe_IP)(VG_(current_DiEpoch)(), a, NULL));
}

static void jumps_add_history(JrFinding *finding, const JrJumpHistory *history)
{
    static const HChar *const kinds[] = {
        [JR_JUMP_PLAIN] = "jump", [JR_JUMP_CALL] = "call", [JR_JUMP_RETURN] = "return"};
    jr_finding_add(finding, NULL, "The last jumps of generated code, latest first:");
    for (UInt age = 1; age <= JR_JUMPS_KEPT; age++) {
        JrJump jump = history->jumps[(history->next / sizeof jump - age) % JR_JUMPS_KEPT];
        if (jump_kind(jump) == JR_JUMP_NONE)
            break;
        HChar *from = jumps_describe(jump_from(jump), jump.from & JUMP_FROM_IS_GONE);
        HChar *to = jumps_describe((Addr)jump.to, jump.from & JUMP_TO_IS_GONE);
        jr_finding_add(finding, NULL, "  %s from %s to %s", kinds[jump_kind(jump)], from, to);
        VG_(free)(from);
        VG_(free)(to);
    }
}

void VG_(jit_explain_fault)(ThreadId tid, Addr fault)
{
    static const HChar *const verbs[] = {[JR_JUMP_PLAIN] = "jumped to",
                                         [JR_JUMP_CALL] = "called",
                                         [JR_JUMP_RETURN] = "returned to",
                                         [JR_JUMP_RUN_ON] = "ran on into"};
    JrJump jump = jr_jumps_latest;
    if ((!jump.from || jump.to != fault) && jumps_handled.tid == tid &&
        jumps_handled.sp == VG_(get_SP)(tid))
        jump = jumps_handled.jump;
    if (!jump.from || jump.to != fault || fault != VG_(get_IP)(tid))
        return;
    JrFinding finding = {0};
    jr_finding_add(&finding, jumps_stack(tid, jump), "Generated code %s that address",
                   verbs[jump_kind(jump)]);
    if (jr_jumps_histories)
        jumps_add_history(&finding, &jr_jumps_histories[tid]);
    jr_finding_print_aside(&finding);
}
