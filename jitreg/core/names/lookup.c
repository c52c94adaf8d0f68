/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Answering Valgrind's and the tools' questions about an address. */
#include "jitreg/core/names/lookup.h"

#include "pub_core_vki.h"

#include "pub_core_aspacemgr.h"
#include "pub_core_debuginfo.h"
#include "pub_core_libcbase.h"

#include "jitreg/base/bytes.h"
#include "jitreg/core/host/demangle.h"
#include "jitreg/core/host/mappings.h"
#include "jitreg/core/names/names.h"
#include "jitreg/core/pub_core_jit.h"

static JrLineFinder *lookup_find_line;
static JrChainFinder *lookup_find_chain;
static bool lookup_is_over_elf;
static Addr lookup_lent_address;
static const HChar *lookup_lent_name;

void jr_lookup_lend_name(Addr a, const HChar *name)
{
    lookup_lent_address = a;
    lookup_lent_name = name;
}

void jr_lookup_prefer_to_elf(bool yes)
{
    lookup_is_over_elf = yes;
}

Bool VG_(jit_is_over_elf)(void)
{
    return lookup_is_over_elf;
}

void jr_lookup_use_lines(JrLineFinder *find_line, JrChainFinder *find_chain)
{
    lookup_find_line = find_line;
    lookup_find_chain = find_chain;
}

const JitEntry *jr_lookup_entry(DiEpoch ep, Addr a)
{
    uint64_t offset = 0;
    return jr_registry_resolve(jr_names_registry(), ep.n, a, &offset);
}

bool jr_lookup_has_own_name(DiEpoch ep, Addr a)
{
    const JitEntry *entry = jr_lookup_entry(ep, a);
    return entry && !jr_history_is_buffer(entry);
}

Bool VG_(jit_is_in_buffer)(Addr a)
{
    const JrSlot *piece = jr_registry_piece(jr_names_registry(), a);
    return piece && jr_history_is_buffer(piece->item);
}

Bool VG_(jit_get_position)(DiEpoch ep, Addr kept, Addr a, const HChar **filename,
                           const HChar **dirname, UInt *lineno)
{
    uint64_t offset = 0;
    const JitEntry *entry = jr_registry_resolve(jr_names_registry(), ep.n, kept, &offset);
    return entry && lookup_find_line &&
           lookup_find_line(entry, offset + (a - kept), filename, dirname, lineno);
}

Bool VG_(jit_entry_position)(const JitEntryRef *entry, Addr a, const HChar **filename,
                             const HChar **dirname, UInt *lineno)
{
    return lookup_find_line &&
           lookup_find_line(entry->handle, a - entry->start, filename, dirname, lineno);
}

const HChar *VG_(jit_raw_name)(DiEpoch ep, Addr a, PtrdiffT *offset)
{
    uint64_t distance = 0;
    const JitEntry *entry = jr_registry_resolve(jr_names_registry(), ep.n, a, &distance);
    if (offset)
        *offset = (PtrdiffT)distance;
    if (entry)
        return entry->name;
    return a == lookup_lent_address ? lookup_lent_name : NULL;
}

UWord VG_(jit_identity)(DiEpoch ep, Addr a)
{
    uint64_t offset = 0;
    const JitEntry *entry = jr_registry_resolve(jr_names_registry(), ep.n, a, &offset);
    if (!entry)
        return 0;
    UWord hash = jr_hash(entry->name, VG_(strlen)(entry->name));
    const HChar *file = NULL;
    UInt line = 0;
    /* Equal files have equal addresses. */
    if (VG_(jit_get_position)(ep, a, a, &file, NULL, &line))
        hash = jr_mix(jr_mix(hash ^ (UWord)file) ^ line);
    UInt chain = lookup_find_chain ? lookup_find_chain(entry, offset) : 0;
    if (chain)
        hash = jr_mix(jr_mix(hash) ^ chain);
    return hash | 1;
}

/* A line of a suppression file loses its trailing spaces, so the name that it is matched against
 * must too. */
static const HChar *lookup_for_suppression(const HChar *raw)
{
    static HChar trimmed[JR_ESCAPED_MAX];
    SizeT length = VG_(strlen)(raw);
    if (raw[length - 1] != ' ')
        return raw;
    while (length > 0 && raw[length - 1] == ' ')
        length--;
    VG_(memcpy)(trimmed, raw, length);
    trimmed[length] = '\0';
    return trimmed;
}

const HChar *VG_(jit_present_name)(const HChar *raw, Bool do_cxx_demangling, Bool do_z_demangling)
{
    /* Only suppressions ask for Z-demangling alone. It is never done: it asserts on some names. */
    if (!do_cxx_demangling)
        return do_z_demangling ? lookup_for_suppression(raw) : raw;
    return jr_core_demangle(raw);
}

Bool VG_(jit_get_objname)(DiEpoch ep, Addr a, const HChar **objname)
{
    const JrWatch *watch = jr_history_find(&jr_names_registry()->history, ep.n, a);
    bool named = VG_(jit_raw_name)(ep, a, NULL) != NULL;
    if (!watch && !named)
        return False;
    const HChar *file = watch && watch->closed ? watch->object : jr_core_mapped_file(a);
    /* A map may name memory that is not there. */
    bool is_mapped = (watch && watch->closed) || VG_(am_is_valid_for_client)(a, 1, VKI_PROT_NONE);
    if (!file && !(named && is_mapped))
        return False;
    *objname = file ? file : "[jit]";
    return True;
}

Bool VG_(jit_was_anonymous_code)(DiEpoch ep, Addr a)
{
    const JrWatch *watch = jr_history_find(&jr_names_registry()->history, ep.n, a);
    if (watch && (watch->closed || watch->was_anonymous_code))
        return watch->was_anonymous_code;
    const NSegment *segment = VG_(am_find_nsegment)(a);
    return jr_channels_are_on() && segment && (segment->hasX || segment->hasT) &&
           (segment->kind == SkAnonC || segment->kind == SkShmC);
}

void VG_(jit_narrow_to_unregistered)(Addr a, Addr *start, Addr *end)
{
    const JrTable *live = &jr_names_registry()->live;
    if (live->count == 0)
        return;
    JrPlace place = jr_table_seek_address(live, a);
    const JrSlot *above = jr_table_at(live, place);
    if (above)
        *end = VG_MIN(*end, above->start);
    if (above != jr_table_at(live, jr_table_seek(live, 0, 0)))
        *start = VG_MAX(*start, jr_table_at(live, jr_table_previous(live, place))->end);
}

Bool VG_(jit_lookup)(Addr a, JitSymbol *out)
{
    const JrSlot *piece = jr_registry_piece(jr_names_registry(), a);
    if (!piece)
        return False;
    const JitEntry *entry = piece->item;
    const HChar *winner = NULL;
    if (!VG_(get_fnname_raw)(VG_(current_DiEpoch)(), a, &winner) || winner != entry->name)
        return False;
    *out = (JitSymbol){
        .name = VG_(jit_present_name)(entry->name, True, False),
        .start = entry->start,
        .end = entry->end,
        .piece_start = piece->start,
        .piece_end = piece->end,
        .source = entry->source,
        .entry = {entry, entry->start, entry->end, jr_history_is_buffer(entry)},
    };
    return True;
}

ULong VG_(jit_source_entries)(JitSource source)
{
    return jr_names_registry()->added[source];
}
