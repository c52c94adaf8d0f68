/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Applying the few kinds of relocation that debug and unwind sections use. */
#include "jitreg/debuginfo/dwarf/relocate.h"

#include "jitreg/base/bytes.h"
#include "jitreg/debuginfo/dwarf/rule.h"

enum {
    RELOCATE_RELA = 4,
    RELOCATE_ALLOCATED = 2,
    RELOCATE_COMPRESSED = 0x800,
    RELOCATE_SYMBOL_SIZE = 24,
    RELOCATE_SYMBOL_SECTION = 6, /* the field's offset */
    RELOCATE_INDEX_RESERVED = 0xFF00
};

typedef struct {
    JrMachine machine;
    uint32_t type;
    uint8_t size;
    bool is_relative;
} RelocateKind;

static const RelocateKind relocate_kinds[] = {
    {JR_MACHINE_AMD64, 0, 0, false},   /* R_X86_64_NONE */
    {JR_MACHINE_AMD64, 1, 8, false},   /* R_X86_64_64 */
    {JR_MACHINE_AMD64, 2, 4, true},    /* R_X86_64_PC32 */
    {JR_MACHINE_AMD64, 10, 4, false},  /* R_X86_64_32 */
    {JR_MACHINE_AMD64, 11, 4, false},  /* R_X86_64_32S */
    {JR_MACHINE_AMD64, 24, 8, true},   /* R_X86_64_PC64 */
    {JR_MACHINE_ARM64, 0, 0, false},   /* R_AARCH64_NONE */
    {JR_MACHINE_ARM64, 257, 8, false}, /* R_AARCH64_ABS64 */
    {JR_MACHINE_ARM64, 258, 4, false}, /* R_AARCH64_ABS32 */
    {JR_MACHINE_ARM64, 260, 8, true},  /* R_AARCH64_PREL64 */
    {JR_MACHINE_ARM64, 261, 4, true},  /* R_AARCH64_PREL32 */
};

static const RelocateKind *relocate_find_kind(const JrElf *elf, uint32_t type)
{
    for (size_t i = 0; i < JR_COUNT(relocate_kinds); i++) {
        if (relocate_kinds[i].machine == elf->machine && relocate_kinds[i].type == type)
            return &relocate_kinds[i];
    }
    return NULL;
}

static bool relocate_read_symbol(const JrElf *elf, JrCursor symbols, uint32_t index,
                                 uint64_t *value)
{
    jr_seek(&symbols, (uint64_t)index * RELOCATE_SYMBOL_SIZE + RELOCATE_SYMBOL_SECTION);
    uint16_t home_index = jr_read_u16(&symbols);
    *value = jr_read_u64(&symbols);
    /* A loader may give debug sections addresses too, but references to them remain offsets. */
    JrElfSection home;
    if (home_index < RELOCATE_INDEX_RESERVED && jr_elf_section(elf, home_index, &home) &&
        (home.flags & RELOCATE_ALLOCATED))
        *value += home.address;
    return !symbols.failed;
}

static JrProblem relocate_apply(const JrElf *elf, JrElfSection table, JrRelocated *section)
{
    JrElfSection symbols = {0};
    if (table.data.failed || !jr_elf_section(elf, table.link, &symbols))
        return (JrProblem){"the relocations or their symbols are missing", 0};
    JrProblem unknown = JR_NO_PROBLEM;
    while (jr_cursor_left(&table.data)) {
        uint64_t offset = jr_read_u64(&table.data);
        const RelocateKind *kind = relocate_find_kind(elf, jr_read_u32(&table.data));
        uint32_t symbol = jr_read_u32(&table.data);
        uint64_t addend = jr_read_u64(&table.data);
        uint64_t value = 0;
        if (!kind) {
            unknown = (JrProblem){"a relocation's type is not supported", offset};
            continue;
        }
        if (table.data.failed || offset > section->data.size ||
            kind->size > section->data.size - offset ||
            !relocate_read_symbol(elf, symbols.data, symbol, &value))
            return (JrProblem){"a relocation is cut off or out of bounds", offset};
        value += addend - (kind->is_relative ? section->address + offset : 0);
        jr_copy(section->copy + offset, &value, kind->size);
    }
    return unknown;
}

JrProblem jr_relocate(const JrElf *elf, const char *name, uint64_t near,
                      const JrAllocator *allocator, JrRelocated *section)
{
    *section = (JrRelocated){0};
    JrElfSection found;
    if (!jr_elf_find_section(elf, name, &found))
        return JR_NO_PROBLEM;
    if (found.data.failed)
        return (JrProblem){"the section lies outside the object", 0};
    if (found.flags & RELOCATE_COMPRESSED)
        return (JrProblem){"the section is compressed", 0};
    section->data = found.data;
    section->address = found.address;

    JrElfSection table;
    for (uint32_t i = 1; elf->relocatable && jr_elf_section(elf, i, &table); i++) {
        if (table.type != RELOCATE_RELA || table.info != found.index)
            continue;
        section->copy = jr_alloc(allocator, found.data.size, 1);
        if (!section->copy)
            return (JrProblem){JR_CAUSE_NO_MEMORY, 0};
        jr_copy(section->copy, found.data.bytes, found.data.size);
        section->data.bytes = section->copy;
        section->address = found.address ? found.address : near;
        return relocate_apply(elf, table, section);
    }
    return JR_NO_PROBLEM;
}
