/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Looking up the calls that were inlined into generated code. */
#include "jitreg/core/unwind/code_inlines.h"

#include "pub_core_libcbase.h"
#include "pub_core_libcprint.h"
#include "pub_core_options.h"

#include "jitreg/core/names/names.h"
#include "jitreg/core/pub_core_jit.h"
#include "jitreg/core/unwind/code_tables.h"

_Static_assert(JIT_MAX_INLINE_DEPTH == JR_INLINE_DEPTH_MAX, "tools make room for this many");

static bool inlined_is_chosen;

void jr_code_inlines_observe_option(const HChar *arg)
{
    static const HChar option[] = "--read-inline-info=";
    inlined_is_chosen |= VG_(strncmp)(arg, option, sizeof option - 1) == 0;
}

static const JrInlines *inlined_table(void)
{
    return jr_code_tables("a lookup").inlines;
}

Bool VG_(jit_shows_inlined_calls)(void)
{
    return inlined_table()->count > 0 && (VG_(clo_read_inline_info) || !inlined_is_chosen);
}

static JrChain inlined_find(DiEpoch ep, Addr kept, Addr a)
{
    uint64_t offset = 0;
    const JitEntry *entry = jr_registry_resolve(jr_names_registry(), ep.n, kept, &offset);
    JrChain chain = entry ? jr_inlines_find(inlined_table(), entry, offset + (a - kept)) : 0;
    /* An ELF symbol may win over the entry. */
    const HChar *winner = NULL;
    return chain && VG_(get_fnname_raw)(ep, kept, &winner) && winner == entry->name ? chain : 0;
}

UInt VG_(jit_inlined_chain)(DiEpoch ep, Addr a)
{
    return VG_(jit_shows_inlined_calls)() ? inlined_find(ep, a, a) : 0;
}

UInt VG_(jit_outer_chain)(UInt chain)
{
    return jr_inlines_call(inlined_table(), chain).outer;
}

const HChar *VG_(jit_inlined_name)(UInt chain, Bool do_cxx_demangling)
{
    return VG_(jit_present_name)(jr_inlines_call(inlined_table(), chain).name, do_cxx_demangling,
                                 True);
}

Bool VG_(jit_inlined_position)(UInt chain, const HChar **filename, const HChar **dirname,
                               UInt *lineno)
{
    JrPosition position = jr_inlines_call(inlined_table(), chain).position;
    *filename = position.file;
    *dirname = position.directory;
    *lineno = position.line;
    return position.line != 0;
}

static const HChar *inlined_keep(const HChar *text)
{
    static JrStrings kept;
    return jr_strings_text(&kept,
                           jr_strings_add(&kept, &jr_core_allocator, text, VG_(strlen)(text)));
}

static JitInlinedCall inlined_for_tool(const JrInlinedCall *call)
{
    static HChar path[JR_ESCAPED_MAX];
    const JrPosition *position = &call->position;
    VG_(sprintf)(path, "%s%s%s", position->directory, *position->directory ? "/" : "",
                 position->file);
    return (JitInlinedCall){inlined_keep(VG_(jit_present_name)(call->name, True, False)),
                            inlined_keep(path), position->line};
}

static UInt inlined_list(JrChain chain, JitInlinedCall *calls)
{
    UInt count = 0;
    while (chain) {
        JrInlinedCall call = jr_inlines_call(inlined_table(), chain);
        calls[count++] = inlined_for_tool(&call);
        chain = call.outer;
    }
    return count;
}

UInt VG_(jit_kept_inlined_calls)(DiEpoch ep, Addr kept, Addr a, JitInlinedCall *calls)
{
    return inlined_table()->count ? inlined_list(inlined_find(ep, kept, a), calls) : 0;
}

UInt VG_(jit_entry_inlined_calls)(const JitEntryRef *entry, Addr a, JitInlinedCall *calls)
{
    const JrInlines *table = inlined_table();
    return table->count
               ? inlined_list(jr_inlines_find(table, entry->handle, a - entry->start), calls)
               : 0;
}

UInt VG_(jit_inlined_calls)(Addr a, JitInlinedCall *calls)
{
    return VG_(jit_kept_inlined_calls)(VG_(current_DiEpoch)(), a, a, calls);
}
