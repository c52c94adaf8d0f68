/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Late names in Cachegrind. This is compiled as part of its cg_main.c.
 *
 * Cachegrind adds up all unnamed code on one line. An instruction that may yet get a name is
 * counted apart, and joins its line just before the output is written. */
#include "jitreg/base/map.h"
#include "jitreg/core/pub_tool_jit.h"

typedef struct JitApart {
    struct JitApart *next;
    Addr address;
    DiEpoch epoch;
    LineCC counts;
} JitApart;

static JitApart *jit_apart;

static LineCC *jit_get_lineCC(Addr address)
{
    static JrMap by_ticket;
    DiEpoch epoch = VG_(current_DiEpoch)();
    UWord ticket = VG_(jit_await_name)(address);
    if (!ticket)
        return get_lineCC(epoch, address);
    JitApart *apart = (JitApart *)(Addr)jr_map_get(&by_ticket, ticket);
    if (!apart) {
        apart = VG_(perm_malloc)(sizeof *apart, vg_alignof(JitApart));
        *apart = (JitApart){.next = jit_apart, .address = address, .epoch = epoch};
        jit_apart = apart;
        jr_map_put(&by_ticket, &jr_core_allocator, ticket, (Addr)apart);
    }
    return &apart->counts;
}

static void jit_add_accesses(CacheCC *to, CacheCC from)
{
    *to = (CacheCC){to->a + from.a, to->m1 + from.m1, to->mL + from.mL};
}

static void jit_add_branches(BranchCC *to, BranchCC from)
{
    *to = (BranchCC){to->b + from.b, to->mp + from.mp};
}

static void jit_join_lines(void)
{
    for (; jit_apart; jit_apart = jit_apart->next) {
        LineCC *line = get_lineCC(jit_apart->epoch, jit_apart->address);
        jit_add_accesses(&line->Ir, jit_apart->counts.Ir);
        jit_add_accesses(&line->Dr, jit_apart->counts.Dr);
        jit_add_accesses(&line->Dw, jit_apart->counts.Dw);
        jit_add_branches(&line->Bc, jit_apart->counts.Bc);
        jit_add_branches(&line->Bi, jit_apart->counts.Bi);
    }
}
