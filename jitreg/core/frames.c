/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Unwind data that lies in the guest's memory, as __register_frame takes it. */
#include "jitreg/core/tables.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_threadstate.h"

#include "jitreg/base/bytes.h"

enum {
    GUEST_FRAMES_MAX = 256 << 20
};

static const HChar guest_frames_part[] = "unwind data";
static const HChar guest_frames_unreadable[] = "the data is unreadable";

typedef struct {
    JrFrames frames;
    uint8_t *copy;
    uint8_t outer_cie[sizeof(uint32_t) + JR_CIE_MAX];
} GuestFrames;

/* The length and id of the record at `at`; both 0 at the end of a list. */
static bool guest_frames_peek(Addr at, uint32_t head[2])
{
    head[1] = 0;
    return jr_core_read_guest(&head[0], at, sizeof *head) &&
           (head[0] == 0 || jr_core_read_guest(&head[1], at + sizeof *head, sizeof *head));
}

/* libgcc takes a list that begins with a CIE and ends with a length of 0. LLVM's libunwind takes
 * one FDE. Stops once past the limit. */
static bool guest_frames_measure(Addr start, SizeT *size)
{
    uint32_t head[2];
    for (*size = 0; *size <= GUEST_FRAMES_MAX;) {
        if (!guest_frames_peek(start + *size, head))
            return false;
        bool is_lone_fde = *size == 0 && head[1] != 0;
        *size += sizeof *head + head[0];
        if (head[0] == 0 || is_lone_fde)
            break;
    }
    return true;
}

static void guest_frames_copy_outer_cie(GuestFrames *guest, Addr start)
{
    uint32_t head[2];
    if (!guest_frames_peek(start, head) || head[1] <= sizeof *head)
        return;
    guest->frames.outer_distance = head[1] - sizeof *head;
    Addr cie = start - guest->frames.outer_distance;
    if (guest_frames_peek(cie, head) && head[0] <= JR_CIE_MAX &&
        jr_core_read_guest(guest->outer_cie, cie, sizeof *head + head[0]))
        guest->frames.outer_cie = jr_cursor(guest->outer_cie, sizeof *head + head[0]);
}

/* The caller frees `copy`, whatever the result. */
static const HChar *guest_frames_copy(GuestFrames *guest, JrMachine machine, Addr start, SizeT size)
{
    guest->copy = NULL;
    if (size == 0)
        return "the size is 0";
    if (size > GUEST_FRAMES_MAX)
        return "the size is past the limit of 256 MiB";
    if (start + size < start || !VG_(am_is_valid_for_client)(start, size, VKI_PROT_READ))
        return guest_frames_unreadable;
    guest->copy = jr_alloc(&jr_core_allocator, size, 1);
    if (!jr_core_read_guest(guest->copy, start, size))
        return guest_frames_unreadable;
    guest->frames = (JrFrames){.machine = machine, .bases = {guest->copy, start, 0}, .size = size};
    guest_frames_copy_outer_cie(guest, start);
    return NULL;
}

/* Copies what the running thread's first argument points to. */
static const HChar *guest_frames_copy_list(GuestFrames *guest, JrMachine machine)
{
    const VexGuestArchState *state = &VG_(get_ThreadState)(VG_(get_running_tid)())->arch.vex;
#ifdef VGA_arm64
    Addr start = state->guest_X0;
#else
    Addr start = state->guest_RDI;
#endif
    SizeT size = 0;
    guest->copy = NULL;
    return guest_frames_measure(start, &size) ? guest_frames_copy(guest, machine, start, size)
                                              : guest_frames_unreadable;
}

const HChar *jr_core_register_unwind(Addr start, SizeT size)
{
    JrTables tables = jr_core_tables("VALGRIND_JIT_REGISTER_UNWIND");
    GuestFrames guest;
    const HChar *cause = guest_frames_copy(&guest, tables.machine, start, size);
    if (!cause) {
        JrUnwindResult result =
            jr_unwind_add(tables.unwind, &tables.unwind->described, &guest.frames);
        cause = result.problem.cause;
        if (!cause && result.met_unsupported)
            jr_tables_report(&tables, guest_frames_part, (JrProblem){JR_CAUSE_UNSUPPORTED_RULE, 0});
    }
    jr_free(&jr_core_allocator, guest.copy);
    return cause;
}

void jr_core_announce_frames(void)
{
    JrTables tables = jr_core_tables("__register_frame");
    GuestFrames guest;
    const HChar *cause = guest_frames_copy_list(&guest, tables.machine);
    jr_tables_report(&tables, guest_frames_part, (JrProblem){cause, 0});
    if (!cause)
        jr_tables_add_frames(&tables, guest_frames_part, &tables.unwind->announced, &guest.frames);
    jr_free(&jr_core_allocator, guest.copy);
}

void jr_core_withdraw_frames(void)
{
    JrTables tables = jr_core_tables("__deregister_frame");
    GuestFrames guest;
    if (!guest_frames_copy_list(&guest, tables.machine))
        jr_unwind_withdraw(&tables.unwind->announced, &guest.frames);
    jr_free(&jr_core_allocator, guest.copy);
}
