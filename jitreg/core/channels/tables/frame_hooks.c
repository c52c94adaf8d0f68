/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The functions by which a runtime gives unwind data to libgcc or LLVM's libunwind.
 *
 * One of them often calls another, which does no harm: the same data then comes twice. */
#include "jitreg/core/channels/tables/frame_hooks.h"

#include "pub_core_basics.h"
#include "pub_core_vki.h"

#include "pub_core_libcbase.h"
#include "pub_core_threadstate.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/map.h"
#include "jitreg/core/channels/gdb.h"
#include "jitreg/core/channels/hooks.h"
#include "jitreg/core/channels/tables/guest_frames.h"
#include "jitreg/core/host/guest.h"
#include "jitreg/core/host/heap.h"
#include "jitreg/core/host/platform.h"

enum {
    FRAME_WITHDRAWS = 1,
    FRAME_MAY_BE_LONE = 2, /* it may be given one FDE */
    FRAME_TABLE = 4,       /* it takes an array of lists, which ends with NULL */
    FRAME_BASES = 8,       /* its third argument is the text's address */
    FRAME_START_UP = 16,   /* an ELF object may call it with its own .eh_frame */

    FRAME_TABLE_MAX = 1 << 20
};

static const struct {
    const HChar *name;
    UInt manner;
} frame_hooks[] = {
    {"__register_frame", FRAME_MAY_BE_LONE},
    {"__register_frame_info", FRAME_START_UP},
    {"__register_frame_info_bases", FRAME_START_UP | FRAME_BASES},
    {"__register_frame_table", FRAME_TABLE},
    {"__register_frame_info_table", FRAME_TABLE},
    {"__register_frame_info_table_bases", FRAME_TABLE | FRAME_BASES},
    {"__deregister_frame", FRAME_WITHDRAWS | FRAME_MAY_BE_LONE},
    {"__deregister_frame_info", FRAME_WITHDRAWS | FRAME_START_UP},
    {"__deregister_frame_info_bases", FRAME_WITHDRAWS | FRAME_START_UP},
    {"__unw_add_dynamic_fde", FRAME_MAY_BE_LONE},
    {"__unw_remove_dynamic_fde", FRAME_WITHDRAWS | FRAME_MAY_BE_LONE},
    {"__unw_add_dynamic_eh_frame_section", 0},
    {"__unw_remove_dynamic_eh_frame_section", FRAME_WITHDRAWS},
};

#if JR_CAN_UNWIND
/* libgcc withdraws all kinds through one function, so these remember what each address was. */
static JrMap frame_tables;
static JrMap frame_texts;

static void frame_remember(JrMap *map, Addr start, Addr value)
{
    if (value)
        jr_map_put(map, &jr_core_allocator, start, value);
    else
        jr_map_remove(map, start);
}

static JrFrameList frame_read_arguments(UInt manner)
{
    const VexGuestArchState *state = &VG_(get_ThreadState)(VG_(get_running_tid)())->arch.vex;
#ifdef VGA_arm64
    JrFrameList list = {.start = state->guest_X0, .text = state->guest_X2};
#else
    JrFrameList list = {.start = state->guest_RDI, .text = state->guest_RDX};
#endif
    list.text = manner & FRAME_BASES ? list.text : 0;
    list.may_be_lone = manner & FRAME_MAY_BE_LONE;
    return list;
}

static void frame_called(UWord hook)
{
    const HChar *name = frame_hooks[hook].name;
    UInt manner = frame_hooks[hook].manner;
    JrFrameList list = frame_read_arguments(manner);
    Addr start = list.start;
    bool is_table = manner & FRAME_TABLE;
    if (manner & FRAME_WITHDRAWS) {
        is_table = jr_map_get(&frame_tables, start);
        list.text = jr_map_get(&frame_texts, start);
    } else {
        frame_remember(&frame_tables, start, is_table);
        frame_remember(&frame_texts, start, list.text);
    }
    if (!start || (!is_table && (manner & FRAME_START_UP) && jr_guest_frames_are_an_objects(start)))
        return;
    void (*take)(const HChar *, JrFrameList) =
        manner & FRAME_WITHDRAWS ? jr_guest_frames_withdraw : jr_guest_frames_announce;
    if (!is_table)
        take(name, list);
    for (SizeT i = 0; is_table && i < FRAME_TABLE_MAX; i++) {
        if (!jr_core_read_guest(&list.start, start + i * sizeof(Addr), sizeof(Addr)) || !list.start)
            break;
        take(name, list);
    }
}
#else
/* Those that may only be starting a program are no cause for a warning. */
static void frame_called(UWord hook)
{
    if (!(frame_hooks[hook].manner & (FRAME_START_UP | FRAME_WITHDRAWS)))
        jr_guest_frames_refuse(frame_hooks[hook].name);
}
#endif

static void frame_see_function(const HChar *name, Addr entry)
{
    for (UInt i = 0; name[0] == '_' && name[1] == '_' && i < JR_COUNT(frame_hooks); i++) {
        if (VG_STREQ(name, frame_hooks[i].name))
            jr_hooks_add(entry, frame_called, i);
    }
}

void jr_frame_hooks_start(void)
{
    jr_gdb_share_symbols(frame_see_function);
}
