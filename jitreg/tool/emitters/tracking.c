/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Hands the guest's stores to jitreg/emitters/, each with its calling context. */
#include "jitreg/tool/emitters/tracking.h"

#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_threadstate.h"

#include "jitreg/base/strings.h"
#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/emitters/writes.h"
#include "jitreg/tool/emitters/contexts.h"
#include "jitreg/tool/emitters/mappings.h"

typedef struct {
    Addr from;
    JrCell cells[TRACKING_LANE];
} Lane;

static JrWrites writes;
static Lane **registers; /* by Valgrind's number of the thread */
static Lane temporaries[TRACKING_LANES - TRACKING_REGISTERS];
static JrStrings lists;

void tracking_start(void)
{
    mappings_start(&writes.cells);
    registers = VG_(calloc)("jitreg.lanes", VG_N_THREADS, sizeof(Lane *));
}

Bool tracking_is_on(void)
{
    return registers != NULL;
}

void tracking_warn(void)
{
    if (writes.cells.is_full)
        VG_(umsg)("Warning: more than 2 GiB of memory was written; some emitters are unknown.\n");
    if (emitter_contexts_ran_out())
        VG_(umsg)(
            "Warning: more than %'u call stacks wrote to memory; some emitters are unknown.\n",
            emitter_contexts_last());
}

UInt tracking_writers(Addr address, UInt size)
{
    if (!tracking_is_on())
        return 0;
    uint8_t bytes[JR_WRITTEN_MAX] = {0};
    uint32_t writers[JR_WRITTEN_MAX];
    VG_(jit_read_guest)(bytes, address, size);
    jr_writes_find(&writes, address, size, bytes, writers);
    return jr_strings_add(&lists, &jr_core_allocator, (const char *)writers,
                          size * sizeof *writers);
}

void tracking_list_writers(UInt writers, UInt *contexts, UInt size)
{
    jr_copy(contexts, jr_strings_text(&lists, writers), size * sizeof *contexts);
}

/* A run of moves lies within one call. Two calls of "emit a byte" are no copy. */
__attribute__((noinline)) static UInt begin_writing(void)
{
    jr_writes_end_runs(&writes);
    return emitter_contexts_find();
}

static inline JrWrite written(Addr address, size_t size)
{
    UInt context = emitter_contexts_known(recorder.stack->top);
    return (JrWrite){address, size, (const uint8_t *)address,
                     LIKELY(context) ? context : begin_writing()};
}

#define DEFINE_HELPERS(size)                                                                       \
    static void store_##size(Addr address)                                                         \
    {                                                                                              \
        jr_writes_store(&writes, written(address, size));                                          \
    }                                                                                              \
    static void store_local_##size(Addr address)                                                   \
    {                                                                                              \
        static const JrCell none[size];                                                            \
        jr_cells_write(&writes.cells, address, size, none);                                        \
    }                                                                                              \
    static void amend_##size(Addr address)                                                         \
    {                                                                                              \
        jr_writes_amend(&writes, written(address, size));                                          \
    }                                                                                              \
    static void move_##size(Addr address, Addr from)                                               \
    {                                                                                              \
        JrWrite write = written(address, size);                                                    \
        if (from)                                                                                  \
            jr_writes_move(&writes, &write, from, NULL);                                           \
        else                                                                                       \
            jr_writes_store(&writes, write);                                                       \
    }                                                                                              \
    static const StoreHelpers helpers_##size = {store_##size, store_local_##size, amend_##size,    \
                                                move_##size}

DEFINE_HELPERS(1);
DEFINE_HELPERS(2);
DEFINE_HELPERS(4);
DEFINE_HELPERS(8);
DEFINE_HELPERS(16);

const StoreHelpers *tracking_helpers(UInt size)
{
    static const StoreHelpers *const by_bits[] = {&helpers_1, &helpers_2, &helpers_4, &helpers_8,
                                                  &helpers_16};
    return by_bits[__builtin_ctz(size)];
}

void tracking_disown(Addr address, UWord size)
{
    jr_cells_disown(&writes.cells, address, size);
}

static Lane *lane_at(UWord lane)
{
    if (lane >= TRACKING_REGISTERS)
        return &temporaries[lane - TRACKING_REGISTERS];
    if (UNLIKELY(!registers[recorder.tid]))
        registers[recorder.tid] = VG_(calloc)("jitreg.lanes", TRACKING_REGISTERS, sizeof(Lane));
    return &registers[recorder.tid][lane];
}

void tracking_load_lane(UWord lane, Addr address)
{
    Lane *to = lane_at(lane);
    to->from = address;
    jr_cells_read(&writes.cells, address, TRACKING_LANE, to->cells);
}

void tracking_copy_lane(UWord lane, UWord from)
{
    *lane_at(lane) = *lane_at(from);
}

void tracking_store_lane(Addr address, UWord lane, UWord is_loaded)
{
    if (!is_loaded) {
        store_16(address);
        return;
    }
    JrWrite write = written(address, TRACKING_LANE);
    const Lane *from = lane_at(lane);
    jr_writes_move(&writes, &write, from->from, from->cells);
}
