/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Unwind data that lies in the guest's memory, as __register_frame takes it. */
#include "jitreg/core/channels/tables/guest_frames.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"

#include "jitreg/base/bytes.h"
#include "jitreg/core/host/guest.h"
#include "jitreg/core/host/heap.h"
#include "jitreg/core/host/mappings.h"
#include "jitreg/core/unwind/code_tables.h"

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

/* Stops once past the limit. */
static bool guest_frames_measure(JrFrameList list, SizeT *size)
{
    uint32_t head[2];
    for (*size = 0; *size <= GUEST_FRAMES_MAX;) {
        if (!guest_frames_peek(list.start + *size, head))
            return false;
        bool is_lone_fde = list.may_be_lone && *size == 0 && head[1] != 0;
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

static const HChar *guest_frames_copy_list(GuestFrames *guest, JrMachine machine, JrFrameList list)
{
    SizeT size = 0;
    guest->copy = NULL;
    if (!guest_frames_measure(list, &size))
        return guest_frames_unreadable;
    const HChar *cause = guest_frames_copy(guest, machine, list.start, size);
    guest->frames.bases.text = list.text;
    return cause;
}

const HChar *jr_guest_frames_describe(Addr start, SizeT size)
{
    JrTables tables = jr_code_tables("VALGRIND_JIT_REGISTER_UNWIND");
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

/* A runtime may build its list in a static array, so the first function decides. */
bool jr_guest_frames_are_an_objects(Addr start)
{
    const NSegment *segment = VG_(am_find_nsegment)(start);
    if (!segment || segment->kind != SkFileC)
        return false;
    SizeT size = 0;
    for (uint32_t head[2] = {1, 0}; head[0] && !head[1]; size += sizeof *head + head[0]) {
        if (!guest_frames_peek(start + size, head))
            return true;
    }
    GuestFrames guest;
    Addr code = 0;
    if (!guest_frames_copy(&guest, jr_code_tables(NULL).machine, start, size))
        code = jr_unwind_check(&guest.frames).start;
    jr_free(&jr_core_allocator, guest.copy);
    return !jr_core_is_generated(code);
}

void jr_guest_frames_announce(const HChar *source, JrFrameList list)
{
    JrTables tables = jr_code_tables(source);
    GuestFrames guest;
    const HChar *cause = guest_frames_copy_list(&guest, tables.machine, list);
    jr_tables_report(&tables, guest_frames_part, (JrProblem){cause, 0});
    if (!cause)
        jr_tables_add_frames(&tables, guest_frames_part, &tables.unwind->announced, &guest.frames);
    jr_free(&jr_core_allocator, guest.copy);
}

void jr_guest_frames_withdraw(const HChar *source, JrFrameList list)
{
    JrTables tables = jr_code_tables(source);
    GuestFrames guest;
    if (!guest_frames_copy_list(&guest, tables.machine, list))
        jr_unwind_withdraw(&tables.unwind->announced, &guest.frames);
    jr_free(&jr_core_allocator, guest.copy);
}

void jr_guest_frames_refuse(const HChar *origin)
{
    JrTables tables = jr_code_tables(origin);
    jr_tables_report(&tables, guest_frames_part, (JrProblem){jr_frames_other_machine, 0});
}
