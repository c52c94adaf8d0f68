/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A bounded walker of in-memory ELF objects. */
#include "jitreg/registry/elf.h"

#include "jitreg/base/bytes.h"

enum {
    OBJECT_RELOCATABLE = 1,
    OBJECT_SECTION_SIZE = 64,
    OBJECT_SYMTAB = 2,
    OBJECT_NOBITS = 8,
    OBJECT_DYNSYM = 11,
    OBJECT_SYMBOL_SIZE = 24,
    OBJECT_SYMBOL_UNTYPED = 0,
    OBJECT_SYMBOL_FUNCTION = 2,
    OBJECT_INDEX_RESERVED = 0xFF00,
    OBJECT_INDEX_ABSOLUTE = 0xFFF1,
    OBJECT_INDEX_ELSEWHERE = 0xFFFF
};

bool jr_is_elf(const void *bytes, size_t size)
{
    return size >= 4 && jr_equal(bytes, "\177ELF", 4);
}

static JrCursor object_slice(JrCursor whole, uint64_t offset, uint64_t size)
{
    jr_seek(&whole, offset);
    return jr_read_slice(&whole, size);
}

static JrElfSection object_read_section(const JrElf *elf, JrCursor header)
{
    JrElfSection section = {0};
    section.name = jr_read_u32(&header);
    section.type = jr_read_u32(&header);
    section.flags = jr_read_u64(&header);
    section.address = jr_read_u64(&header);
    uint64_t offset = jr_read_u64(&header);
    section.size = jr_read_u64(&header);
    section.link = jr_read_u32(&header);
    section.info = jr_read_u32(&header);
    if (section.type != OBJECT_NOBITS)
        section.data = object_slice(elf->file, offset, section.size);
    return section;
}

const char *jr_elf_open(JrElf *elf, const void *bytes, size_t size)
{
    *elf = (JrElf){.file = jr_cursor(bytes, size)};
    if (!jr_is_elf(bytes, size))
        return "it is not an ELF object";
    JrCursor header = object_slice(elf->file, 4, 60);
    bool is_ours = jr_read_u16(&header) == 0x0102;
    jr_read_bytes(&header, 10);
    elf->relocatable = jr_read_u16(&header) == OBJECT_RELOCATABLE;
    elf->machine = jr_read_u16(&header);
    jr_read_bytes(&header, 20);
    uint64_t offset = jr_read_u64(&header);
    jr_read_bytes(&header, 10);
    uint16_t header_size = jr_read_u16(&header);
    uint64_t count = jr_read_u16(&header);
    uint32_t names_index = jr_read_u16(&header);
    if (header.failed)
        return "the ELF header is cut off";
    if (!is_ours)
        return "the object is not 64-bit little-endian";
    if (offset == 0 || header_size != OBJECT_SECTION_SIZE)
        return "the object has no usable section headers";

    /* Numbers too large for the header are in section 0. */
    JrElfSection first = object_read_section(elf, object_slice(elf->file, offset, header_size));
    count = count ? count : (uint32_t)first.size;
    names_index = names_index == OBJECT_INDEX_ELSEWHERE ? first.link : names_index;
    elf->headers = object_slice(elf->file, offset, count * header_size);
    if (elf->headers.failed)
        return "the section headers lie outside the object";
    elf->section_count = (uint32_t)count;
    JrElfSection names;
    if (jr_elf_section(elf, names_index, &names))
        elf->section_names = names.data;
    return NULL;
}

bool jr_elf_section(const JrElf *elf, uint32_t index, JrElfSection *section)
{
    if (index == 0 || index >= elf->section_count)
        return false;
    *section =
        object_read_section(elf, object_slice(elf->headers, (uint64_t)index * OBJECT_SECTION_SIZE,
                                              OBJECT_SECTION_SIZE));
    section->index = index;
    return true;
}

bool jr_elf_find_section(const JrElf *elf, const char *name, JrElfSection *section)
{
    size_t size = jr_length(name) + 1;
    for (uint32_t i = 1; jr_elf_section(elf, i, section); i++) {
        JrCursor text = object_slice(elf->section_names, section->name, size);
        if (!text.failed && jr_equal(text.bytes, name, size))
            return true;
    }
    return false;
}

static bool object_find_type(const JrElf *elf, uint32_t type, JrElfSection *section)
{
    for (uint32_t i = 1; jr_elf_section(elf, i, section); i++) {
        if (section->type == type)
            return true;
    }
    return false;
}

/* Looks no further than a name is kept, or symbols that share one vast name would take ages. */
static bool object_read_name(JrCursor names, uint32_t offset, JrSymbol *symbol)
{
    jr_seek(&names, offset);
    size_t room = jr_cursor_left(&names);
    room = room < JR_RAW_NAME_MAX ? room : JR_RAW_NAME_MAX;
    symbol->name = (const char *)jr_read_bytes(&names, room);
    while (symbol->name_size < room && symbol->name[symbol->name_size])
        symbol->name_size++;
    return symbol->name_size < room || room == JR_RAW_NAME_MAX;
}

/* wasmtime calls its object ET_DYN and gives the text its address, but leaves the symbols as they
 * were in the relocatable one. Such a value makes sense only as an offset. */
static bool object_is_offset(const JrElfSection *home, uint64_t value)
{
    return value < home->size && value < home->address;
}

static void object_read_symbol(const JrElf *elf, const JrSymbolSink *sink, JrCursor record,
                               JrCursor names)
{
    uint64_t position = (uint64_t)(record.bytes - elf->file.bytes);
    uint32_t name = jr_read_u32(&record);
    unsigned type = jr_read_u16(&record) & 0xF;
    uint16_t index = jr_read_u16(&record);
    JrSymbol symbol = {.start = jr_read_u64(&record)};
    uint64_t size = jr_read_u64(&record);

    JrElfSection home = {0};
    bool placed = index == OBJECT_INDEX_ABSOLUTE ||
                  (index < OBJECT_INDEX_RESERVED && jr_elf_section(elf, index, &home));
    bool is_code = type == OBJECT_SYMBOL_FUNCTION ||
                   (type == OBJECT_SYMBOL_UNTYPED && (home.flags & JR_ELF_SECTION_EXECUTABLE));
    if (!is_code || index == 0 || size == 0)
        return;
    if (elf->relocatable || object_is_offset(&home, symbol.start))
        symbol.start += home.address;
    if (!placed)
        sink->reject(sink->context, position, "a function's section does not exist");
    else if (!object_read_name(names, name, &symbol))
        sink->reject(sink->context, position, "a function's name lies outside the string table");
    else
        jr_publish(sink, position, symbol, size);
}

void jr_elf_symbols(const JrElf *elf, const JrSymbolSink *sink)
{
    JrElfSection table;
    JrElfSection names;
    if (!object_find_type(elf, OBJECT_SYMTAB, &table) &&
        !object_find_type(elf, OBJECT_DYNSYM, &table)) {
        sink->reject(sink->context, 0, "the object has no symbol table");
        return;
    }
    if (table.data.failed || !jr_elf_section(elf, table.link, &names) || names.data.failed) {
        sink->reject(sink->context, 0, "the symbol table lies outside the object");
        return;
    }
    while (jr_cursor_left(&table.data) >= OBJECT_SYMBOL_SIZE)
        object_read_symbol(elf, sink, jr_read_slice(&table.data, OBJECT_SYMBOL_SIZE), names.data);
}
