/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which function lies at an address, and keeping that true as code comes and goes. */
#include "jitreg/tool/symbols/places.h"

#include "pub_tool_vki.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_tooliface.h"

#include "jitreg/base/bytes.h"
#include "jitreg/base/map.h"
#include "jitreg/core/pub_tool_jit.h"
#include "jitreg/tool/clock.h"
#include "jitreg/tool/options.h"
#include "jitreg/tool/symbols/elf_symbols.h"
#include "jitreg/tool/symbols/functions.h"
#include "jitreg/tool/symbols/objects.h"

CachedPlace places_cache[PLACES_CACHE_SIZE];

static void (*report_code)(const JrFields *fields);
static void (*unmapping_listener)(void);

enum {
    PLACES_PART = 64,
    PLACES_PAGE = 64 * PLACES_PART
};

typedef struct {
    JrMap places; /* by address, packed */
    JrMap pages;  /* by number: a bit for each part of the page that may hold places */
} PlaceMap;

/* Behind the cache. The second holds all that the registry can change. */
static PlaceMap symbol_places;
static PlaceMap other_places;

/* Code of an ELF object that registered names can cover, now or later. */
static Region yielding_region(RegionKind kind, Object *object, Addr address, Extent extent)
{
    Region region = {kind, extent.start, extent.end, kind == REGION_OPAQUE ? address : extent.start,
                     extent.name};
    VG_(jit_narrow_to_unregistered)(address, &region.start, &region.end);
    object->assumed_unnamed = True;
    return region;
}

/* Filters act at once, so they must see a buffer as the one function that it is so far. */
static bool awaits_finer_name(Addr address)
{
    return !options.is_filtered && VG_(jit_is_in_buffer)(address);
}

Region places_region(Addr address)
{
    Object *object = objects_find(address);
    Extent extent = {0, UINT64_MAX, NULL};
    bool is_elf = object && object->is_elf;
    bool has_symbol = is_elf && objects_symbol(object, address, &extent);
    if (has_symbol && !VG_(jit_is_over_elf)())
        return (Region){REGION_SYMBOL, extent.start, extent.end, extent.start, extent.name};
    JitSymbol jit;
    bool is_named = VG_(jit_lookup)(address, &jit);
    if (is_named && !is_elf && awaits_finer_name(address))
        return (Region){REGION_UNNAMED, address, address, jit.start, jit.name};
    if (is_named)
        return (Region){REGION_JIT, VG_MAX(jit.piece_start, extent.start),
                        VG_MIN(jit.piece_end, extent.end), jit.start, jit.name};
    if (has_symbol)
        return yielding_region(REGION_SYMBOL, object, address, extent);
    if (!is_elf)
        return (Region){REGION_UNNAMED, address, address, address, NULL};
    if (objects_is_stub(object, address))
        return (Region){REGION_STUB, address, address, address, NULL};
    bool is_function = objects_unsized_function(object, address, &extent);
    return yielding_region(is_function ? REGION_STRIPPED : REGION_OPAQUE, object, address, extent);
}

Bool places_is_fixed(Addr source, Addr target)
{
    RegionKind kind = places_region(target).kind;
    const Object *object = objects_find(source);
    return object && target >= object->start && target < object->end && kind != REGION_JIT &&
           kind != REGION_UNNAMED;
}

static UInt stripped_function(const Object *object, Addr entry)
{
    HChar name[VKI_PATH_MAX];
    VG_(snprintf)(name, sizeof name, "%s+0x%lx", VG_(basename)(functions_path(object->path)),
                  entry - object->bias);
    return functions_find(name, object->path, JR_FUNCTION_UNNAMED, entry);
}

/* Where a wild jump went. */
static UInt unmapped_function(Addr address)
{
    HChar name[24];
    VG_(sprintf)(name, "0x%lx", address);
    return functions_find(name, 0, JR_FUNCTION_UNNAMED, address);
}

static JrCodePlace place_in(const Region *region, Addr address)
{
    const Object *object = objects_find(address);
    JrAt at = address == region->entry ? JR_AT_ENTRY : JR_AT_INSIDE;
    if (region->kind == REGION_UNNAMED && !VG_(am_is_valid_for_client)(address, 1, VKI_PROT_NONE))
        return (JrCodePlace){unmapped_function(address), JR_AT_UNKNOWN, false};
    if (region->kind == REGION_JIT || region->kind == REGION_UNNAMED) {
        const HChar *file = VG_(jit_mapped_file)(address);
        UInt path = functions_find_path(file ? file : "[jit]");
        UInt function = 0;
        if (region->name) {
            function = functions_find(region->name, path, JR_FUNCTION_JIT, region->entry);
            functions_add_entry(function, region->entry);
        }
        if (region->kind == REGION_UNNAMED)
            return (JrCodePlace){functions_find_unnamed(address, path, function, region->entry),
                                 JR_AT_UNKNOWN, false};
        return (JrCodePlace){function, at, false};
    }
    if (region->kind == REGION_STUB || !object)
        return (JrCodePlace){0, JR_AT_ENTRY, false};
    if (region->name)
        return elf_symbols_place(object, region->name, region->entry, address);
    at = region->kind == REGION_OPAQUE ? JR_AT_OPAQUE : at;
    return (JrCodePlace){stripped_function(object, region->entry), at, at == JR_AT_ENTRY};
}

static void remember_place(PlaceMap *map, Addr address, uint64_t packed)
{
    Addr page = address / PLACES_PAGE;
    uint64_t part = 1ULL << address % PLACES_PAGE / PLACES_PART;
    jr_map_put(&map->places, &jr_core_allocator, address, packed);
    jr_map_put(&map->pages, &jr_core_allocator, page, jr_map_get(&map->pages, page) | part);
}

JrCodePlace places_find_slowly(Addr address)
{
    uint64_t packed = jr_map_get(&symbol_places.places, address);
    packed = packed ? packed : jr_map_get(&other_places.places, address);
    JrCodePlace place = {(uint32_t)(packed >> 32), (uint16_t)packed >> 2, packed & 2};
    if (!packed) {
        bool was_running = clock_hold();
        Region region = places_region(address);
        place = place_in(&region, address);
        packed = (uint64_t)place.function << 32 | place.at << 2 | place.restarts << 1 | 1;
        bool is_symbol = region.kind == REGION_SYMBOL && !VG_(jit_is_over_elf)();
        remember_place(is_symbol ? &symbol_places : &other_places, address, packed);
        if (was_running)
            clock_release();
    }
    if (!functions[place.function].signature)
        *places_slot(address) = (CachedPlace){address, place};
    return place;
}

static void forget_address(JrMap *map, Addr address)
{
    if (jr_map_remove(map, address) && places_slot(address)->address == address)
        *places_slot(address) = (CachedPlace){0};
}

/* True if the page has left the map. */
static bool forget_in_page(PlaceMap *map, Addr page, Addr first, Addr last)
{
    uint64_t parts = jr_map_get(&map->pages, page);
    if (!parts)
        return false;
    for (uint64_t left = parts; left; left &= left - 1) {
        Addr part = page * PLACES_PAGE + (Addr)__builtin_ctzll(left) * PLACES_PART;
        Addr low = VG_MAX(part, first);
        Addr high = VG_MIN(part + (PLACES_PART - 1), last);
        for (Addr i = 0; low <= high && i <= high - low; i++)
            forget_address(&map->places, low + i);
        if (low == part && high == part + (PLACES_PART - 1))
            parts &= ~(left & -left);
    }
    if (parts)
        jr_map_put(&map->pages, &jr_core_allocator, page, parts);
    else
        jr_map_remove(&map->pages, page);
    return !parts;
}

/* Takes the shorter way: through the range's pages, or through the map's. */
static void forget_places(PlaceMap *map, Addr start, Addr end)
{
    if (start >= end)
        return;
    Addr first = start / PLACES_PAGE;
    Addr last = (end - 1) / PLACES_PAGE;
    if (last - first <= map->pages.capacity / 4) {
        for (Addr page = first; page <= last; page++)
            forget_in_page(map, page, start, end - 1);
        return;
    }
    for (size_t i = 0; i < map->pages.capacity;) {
        JrMapSlot slot = map->pages.slots[i];
        bool is_within = slot.value && slot.key >= first && slot.key <= last;
        /* A removal may pull a later item into this slot. */
        if (!is_within || !forget_in_page(map, slot.key, start, end - 1))
            i++;
    }
}

void places_on_objects_unmapped(void (*listener)(void))
{
    unmapping_listener = listener;
}

static void on_unmapped(Addr start, SizeT size)
{
    if (objects_forget(start, start + size)) {
        forget_places(&symbol_places, start, start + size);
        if (unmapping_listener)
            unmapping_listener();
    }
    forget_places(&other_places, start, start + size);
}

static void on_mapped(Addr start, SizeT size, Bool readable, Bool writable, Bool executable,
                      ULong debug_info)
{
    (void)readable, (void)writable, (void)executable, (void)debug_info;
    on_unmapped(start, size);
}

/* Translations nearby may take a jump into the range for one that stays in their function. */
static void discard_around(Addr start, Addr end)
{
    const Addr neighbours[] = {start - 1, end};
    for (size_t i = 0; i < JR_COUNT(neighbours); i++) {
        JitSymbol older;
        if (VG_(jit_lookup)(neighbours[i], &older) && older.start < end && older.end > start &&
            (objects_find(start) || !awaits_finer_name(neighbours[i])))
            VG_(jit_discard)(older.start, older.end);
    }
    Object *object = objects_find(start);
    Extent symbol;
    if (object && object->assumed_unnamed &&
        (VG_(jit_is_over_elf)() || !objects_symbol(object, start, &symbol))) {
        object->assumed_unnamed = False;
        VG_(jit_discard)(object->start, object->end);
    }
}

static void on_jit_change(const JitChange *change)
{
    bool was_running = clock_hold();
    forget_places(&other_places, change->start, change->end);
    if (change->kind != JitUnmapped)
        functions_remove_entry(change->start);
    if (change->kind == JitAdded && change->late)
        functions_name_late(change->start, change->end, change->name, change->is_gone);
    else if (change->kind == JitUnmapped)
        functions_mark_gone(change->start, change->end);
    else if (!change->late)
        functions_forget_unnamed(change->start, change->end);
    if (change->kind != JitUnmapped) {
        JrCodeChange kind = change->kind == JitAdded   ? JR_CODE_ADDED
                            : change->kind == JitMoved ? JR_CODE_MOVED
                                                       : JR_CODE_RETIRED;
        report_code(&(JrFields){JR_RECORD_CODE,
                                4,
                                {kind, change->start, change->end - change->start,
                                 kind == JR_CODE_MOVED ? change->from : 0},
                                {change->name}});
        if (kind != JR_CODE_RETIRED)
            discard_around(change->start, change->end);
    }
    if (was_running)
        clock_release();
}

static void on_line(Addr start, Addr end)
{
    (void)end;
    functions_note_line(start);
}

void places_start(void (*report)(const JrFields *fields))
{
    report_code = report;
    VG_(jit_keep_symbol_tables)();
    VG_(track_die_mem_munmap)(on_unmapped);
    VG_(track_new_mem_mmap)(on_mapped);
    VG_(jit_listen)(on_jit_change);
    VG_(jit_listen_to_lines)(on_line);
}
