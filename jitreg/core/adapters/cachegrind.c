/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeping counts apart for each instruction that awaits a name. */
#include "jitreg/core/adapters/cachegrind.h"

#include "pub_tool_debuginfo.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_mallocfree.h"

#include "jitreg/base/map.h"
#include "jitreg/core/pub_tool_jit.h"

typedef struct Apart {
    struct Apart *next;
    Addr address;
    DiEpoch epoch;
    ULong counts[];
} Apart;

static Apart *apart_unjoined;

void *VG_(jit_counts_apart)(Addr a, SizeT size)
{
    static JrMap by_ticket;
    UWord ticket = VG_(jit_await_name)(a);
    if (!ticket)
        return NULL;
    Apart *apart = (Apart *)(Addr)jr_map_get(&by_ticket, ticket);
    if (!apart) {
        apart = VG_(perm_malloc)(sizeof *apart + size, vg_alignof(Apart));
        VG_(memset)(apart->counts, 0, size);
        *apart = (Apart){.next = apart_unjoined, .address = a, .epoch = VG_(current_DiEpoch)()};
        apart_unjoined = apart;
        jr_map_put(&by_ticket, &jr_core_allocator, ticket, (Addr)apart);
    }
    return apart->counts;
}

void VG_(jit_join_counts)(void (*join)(DiEpoch ep, Addr a, const void *counts))
{
    for (; apart_unjoined; apart_unjoined = apart_unjoined->next)
        join(apart_unjoined->epoch, apart_unjoined->address, apart_unjoined->counts);
}
