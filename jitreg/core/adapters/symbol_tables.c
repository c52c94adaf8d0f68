/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps the labels and static functions of each ELF object. */
#include "jitreg/core/adapters/symbol_tables.h"

#include <elf.h>

#include "pub_tool_libcbase.h"

#include "jitreg/base/map.h"
#include "jitreg/core/pub_tool_jit.h"

typedef struct {
    JitLabel *labels;
    size_t label_count;
    size_t label_capacity;
    bool is_sorted;
    JitStatic *statics; /* in the table's order, which keeps a unit's together */
    size_t static_count;
    size_t static_capacity;
    JrMap by_address;  /* an index into `statics`, plus 1 */
    const HChar *unit; /* of the local symbols that are being read, or NULL */
} Symtab;

static bool symtab_is_kept;
static JrMap symtab_by_object;

static Symtab *symtab_of(const DebugInfo *di)
{
    return (Symtab *)(Addr)jr_map_get(&symtab_by_object, (Addr)di);
}

void VG_(jit_keep_symbol_tables)(void)
{
    symtab_is_kept = true;
}

Bool VG_(jit_begin_symbol_table)(const DebugInfo *di)
{
    if (!symtab_is_kept)
        return False;
    if (!symtab_of(di))
        jr_map_put(&symtab_by_object, &jr_core_allocator, (Addr)di,
                   (Addr)jr_alloc(&jr_core_allocator, 1, sizeof(Symtab)));
    symtab_of(di)->unit = NULL;
    return True;
}

Bool VG_(jit_wants_symbol)(UInt info, UInt section, SizeT size)
{
    UInt type = ELF64_ST_TYPE(info);
    if (section == SHN_UNDEF || section == SHN_ABS)
        return type == STT_FILE;
    if (type == STT_FUNC)
        return size == 0 || ELF64_ST_BIND(info) == STB_LOCAL;
    return type == STT_NOTYPE && size == 0;
}

static void symtab_add_label(Symtab *table, JitLabel label)
{
    /* Assemblers make these: arm64's $x and $d, and NASM's function.label. */
    if (!label.name[0] ||
        (label.is_plain && (label.name[0] == '$' || VG_(strchr)(label.name, '.'))))
        return;
    if (JR_RESERVE(&jr_core_allocator, table->labels, table->label_capacity,
                   table->label_count + 1))
        table->labels[table->label_count++] = label;
    table->is_sorted = false;
}

static void symtab_add_static(Symtab *table, JitStatic function)
{
    if (!JR_RESERVE(&jr_core_allocator, table->statics, table->static_capacity,
                    table->static_count + 1))
        return;
    table->statics[table->static_count++] = function;
    jr_map_put(&table->by_address, &jr_core_allocator, function.address, table->static_count);
}

void VG_(jit_note_symbol)(const DebugInfo *di, const HChar *name, Addr address, SizeT size,
                          UInt info)
{
    Symtab *table = symtab_of(di);
    UInt type = ELF64_ST_TYPE(info);
    bool is_local = ELF64_ST_BIND(info) == STB_LOCAL;
    if (type == STT_FILE) {
        /* What the linker made local follows an empty name, and link-time code this one. */
        table->unit = name[0] && !VG_STREQ(name, "<artificial>") ? name : NULL;
        return;
    }
    if (size == 0)
        symtab_add_label(table,
                         (JitLabel){address, name, is_local && type != STT_FUNC, type == STT_FUNC});
    if (is_local && table->unit)
        symtab_add_static(table, (JitStatic){address, size, name, table->unit});
}

void VG_(jit_free_symbol_tables)(const DebugInfo *di)
{
    Symtab *table = (Symtab *)(Addr)jr_map_remove(&symtab_by_object, (Addr)di);
    if (!table)
        return;
    jr_free(&jr_core_allocator, table->labels);
    jr_free(&jr_core_allocator, table->statics);
    jr_map_free(&table->by_address, &jr_core_allocator);
    jr_free(&jr_core_allocator, table);
}

static Int symtab_compare_labels(const void *first, const void *second)
{
    const JitLabel *a = first;
    const JitLabel *b = second;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    Int order = (a->is_function - a->is_plain) - (b->is_function - b->is_plain);
    return order ? order : VG_(strcmp)(a->name, b->name);
}

const JitLabel *VG_(jit_labels)(const DebugInfo *di, SizeT *count)
{
    Symtab *table = symtab_of(di);
    *count = table ? table->label_count : 0;
    if (!*count)
        return NULL;
    if (!table->is_sorted)
        VG_(ssort)(table->labels, *count, sizeof(JitLabel), symtab_compare_labels);
    table->is_sorted = true;
    return table->labels;
}

const JitStatic *VG_(jit_static_function)(const DebugInfo *di, Addr address, const HChar *name)
{
    const Symtab *table = symtab_of(di);
    size_t number = table ? jr_map_get(&table->by_address, address) : 0;
    if (!number)
        return NULL;
    const JitStatic *all = table->statics;
    const HChar *unit = all[number - 1].unit;
    /* Outwards from the symbol, since a function is listed near its parts. */
    size_t below = number;
    size_t above = number;
    for (bool any = true; any;) {
        any = false;
        if (below > 0 && all[below - 1].unit == unit) {
            any = true;
            if (VG_(strcmp)(all[--below].name, name) == 0)
                return &all[below];
        }
        if (above < table->static_count && all[above].unit == unit) {
            any = true;
            if (VG_(strcmp)(all[above++].name, name) == 0)
                return &all[above - 1];
        }
    }
    return NULL;
}
