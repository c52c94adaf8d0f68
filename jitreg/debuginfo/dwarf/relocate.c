/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Applying the few kinds of relocation that debug and unwind sections use. */
#include "jitreg/debuginfo/dwarf/relocate.h"

#include "jitreg/base/bytes.h"
#include "jitreg/debuginfo/dwarf/rule.h"

enum {
    RELOCATE_X86 = 3, /* machines whose lines we read, though not their unwind data */
    RELOCATE_PPC64 = 21,
    RELOCATE_RELA = 4,
    RELOCATE_REL = 9, /* the addend is in the place itself */
    RELOCATE_ALLOCATED = 2,
    RELOCATE_COMPRESSED = 0x800,
    RELOCATE_INDEX_RESERVED = 0xFF00
};

typedef struct {
    uint16_t machine;
    uint32_t type;
    uint8_t size;
    bool is_relative;
} RelocateKind;

const char jr_relocate_unknown_type[] = "a relocation's type is not supported";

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
    {RELOCATE_X86, 0, 0, false},       /* R_386_NONE */
    {RELOCATE_X86, 1, 4, false},       /* R_386_32 */
    {RELOCATE_PPC64, 0, 0, false},     /* R_PPC64_NONE */
    {RELOCATE_PPC64, 1, 4, false},     /* R_PPC64_ADDR32 */
    {RELOCATE_PPC64, 38, 8, false},    /* R_PPC64_ADDR64 */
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
    JrElfSymbol symbol;
    if (!jr_elf_symbol(elf, symbols, index, &symbol))
        return false;
    *value = symbol.value;
    /* A loader may give debug sections addresses too, but references to them remain offsets. */
    JrElfSection home;
    if (symbol.section < RELOCATE_INDEX_RESERVED && jr_elf_section(elf, symbol.section, &home) &&
        (home.flags & RELOCATE_ALLOCATED))
        *value += home.address;
    return true;
}

static JrProblem relocate_apply(const JrElf *elf, JrElfSection table, JrRelocated *section)
{
    JrElfSection symbols = {0};
    if (table.data.failed || !jr_elf_section(elf, table.link, &symbols))
        return (JrProblem){"the relocations or their symbols are missing", 0};
    JrProblem unknown = JR_NO_PROBLEM;
    while (jr_cursor_left(&table.data)) {
        uint64_t offset = jr_elf_read_word(elf, &table.data);
        uint64_t info = jr_elf_read_word(elf, &table.data);
        const RelocateKind *kind =
            relocate_find_kind(elf, elf->is_32_bit ? (uint8_t)info : (uint32_t)info);
        uint32_t symbol = (uint32_t)(info >> (elf->is_32_bit ? 8 : 32));
        uint64_t addend = table.type == RELOCATE_RELA ? jr_elf_read_word(elf, &table.data) : 0;
        uint64_t value = 0;
        if (!kind) {
            unknown = (JrProblem){jr_relocate_unknown_type, offset};
            continue;
        }
        if (table.data.failed || offset > section->data.size ||
            kind->size > section->data.size - offset ||
            !relocate_read_symbol(elf, symbols.data, symbol, &value))
            return (JrProblem){"a relocation is cut off or out of bounds", offset};
        if (table.type == RELOCATE_REL)
            jr_copy(&addend, section->copy + offset, kind->size);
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
        if ((table.type != RELOCATE_RELA && table.type != RELOCATE_REL) ||
            table.info != found.index)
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
