/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Telling code that has unwind data in its ELF object from code whose calls must be tracked. */
#include "jitreg/core/unwind/code_kinds.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_clreq.h"
#include "pub_core_debuginfo.h"
#include "pub_core_libcassert.h"
#include "pub_core_libcbase.h"
#include "pub_core_redir.h"
#include "pub_core_trampoline.h"
#include "pub_core_xarray.h"

#include "m_debuginfo/priv_misc.h"

#include "m_debuginfo/priv_d3basics.h"
#include "m_debuginfo/priv_tytypes.h"

#include "m_debuginfo/priv_storage.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/map.h"
#include "jitreg/core/host/heap.h"

enum {
    CODE_TARGETS_MAX = 1 << 18
};

Addr jr_code_plain_targets[JR_CODE_PLAIN_TARGETS];

static JrMap code_targets; /* to their JrCodeKind */

/* The row of unwind data found last: instructions are asked for in order. */
static Addr code_row_start, code_row_end;

#if __VALGRIND_MINOR__ >= 27
static bool code_rows_merge(const DiCfSI *row)
{
    return row[0].base + row[0].len == row[1].base && row[0].cfsi_m_ix == row[1].cfsi_m_ix;
}

/* Before its debug information is read, an object has the rows of .eh_frame, not yet merged. */
static bool code_find_early_row(const DebugInfo *di, Addr a)
{
    const DiCfSI *rows = di->cfsi_rd;
    UWord first = 0;
    for (UWord end = di->cfsi_used; end - first > 1;) {
        UWord middle = first + (end - first) / 2;
        *(rows[middle].base <= a ? &first : &end) = middle;
    }
    if (di->cfsi_used == 0 || a - rows[first].base >= rows[first].len)
        return false;
    UWord last = first;
    while (first > 0 && code_rows_merge(&rows[first - 1]))
        first--;
    while (last + 1 < di->cfsi_used && code_rows_merge(&rows[last]))
        last++;
    code_row_start = rows[first].base;
    code_row_end = rows[last].base + rows[last].len;
    return true;
}
#endif

static bool code_find_row(const DebugInfo *listed, Addr a)
{
    /* Valgrind lists its objects as constant, but reads into them as it goes. */
    DebugInfo *di = CONST_CAST(DebugInfo *, listed);
#if __VALGRIND_MINOR__ >= 27
    if (di->deferred) {
        if (code_find_early_row(di, a))
            return true;
        /* Valgrind seeks no debug file for an object that has its own DWARF. */
        if (di->has_debug_info && !di->has_debug_frame)
            return false;
        if (a >= di->cfsi_minavma && a <= di->cfsi_maxavma)
            VG_(di_load_di)(di);
        VG_(load_di)(di, a);
        if (di->deferred)
            return false;
    }
#endif
    if (di->cfsi_used == 0 || a < di->cfsi_minavma || a > di->cfsi_maxavma)
        return false;
    Word i = ML_(search_one_cfitab)(di, a);
    if (i < 0 || !ML_(get_cfsi_m)(di, (UInt)i))
        return false;
    code_row_start = di->cfsi_base[i];
    code_row_end = (UWord)i + 1 < di->cfsi_used ? di->cfsi_base[i + 1] : di->cfsi_maxavma + 1;
    return true;
}

JrCodeKind jr_code_kind_at(Addr a)
{
    if (a >= code_row_start && a < code_row_end)
        return JR_CODE_PLAIN;
    /* Asking would read all of the tool's own debug information. */
    if (a >= (Addr)(&VG_(trampoline_stuff_start))&&a < (Addr)(&VG_(trampoline_stuff_end)))
        return JR_CODE_BARE;
    const NSegment *segment = VG_(am_find_nsegment)(a);
    if (!segment || segment->kind == SkAnonC || segment->kind == SkShmC)
        return JR_CODE_GENERATED;
    DiEpoch today = VG_(current_DiEpoch)();
#if __VALGRIND_MINOR__ >= 22 && __VALGRIND_MINOR__ < 27
    VG_(addr_load_di)(a);
#endif
    const DebugInfo *owner = VG_(find_DebugInfo)(today, a);
    if (owner)
        return code_find_row(owner, a) ? JR_CODE_PLAIN : JR_CODE_BARE;
    /* That knows only .text. */
    for (const DebugInfo *di = VG_(next_DebugInfo)(NULL); di; di = VG_(next_DebugInfo)(di)) {
        if (is_DiEpoch_INVALID(di->last_epoch) && code_find_row(di, a))
            return JR_CODE_PLAIN;
    }
    return JR_CODE_GENERATED;
}

Addr jr_code_row(Addr a)
{
    return jr_code_kind_at(a) == JR_CODE_PLAIN ? code_row_start : 0;
}

UWord jr_code_digest(UWord start, UWord size)
{
    uint64_t digest = 0;
    for (Addr a = start; a <= start + size;) {
        Addr row = jr_code_row(a);
        digest = jr_mix(digest ^ row) + a;
        a = row ? code_row_end : a + 1;
    }
    return (UWord)digest;
}

JrCodeKind jr_code_kind_of_target(Addr target)
{
    JrCodeKind kind = (JrCodeKind)jr_map_get(&code_targets, target);
    if (!kind) {
        kind = jr_code_kind_at(VG_(redir_do_lookup)(target, NULL));
        if (code_targets.count >= CODE_TARGETS_MAX)
            jr_map_free(&code_targets, &jr_core_allocator);
        jr_map_put(&code_targets, &jr_core_allocator, target, kind);
    }
    if (kind == JR_CODE_PLAIN)
        jr_code_plain_targets[target / JR_CODE_TARGET_STEP % JR_CODE_PLAIN_TARGETS] = target;
    return kind;
}

void jr_code_forget_kinds(void)
{
    code_row_start = code_row_end = 0;
    jr_map_free(&code_targets, &jr_core_allocator);
    jr_zero(jr_code_plain_targets, sizeof jr_code_plain_targets);
}
