/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A bounded walker of in-memory ELF objects. */
#include "jitreg/registry/elf.h"

#include "jitreg/base/bytes.h"

enum {
    OBJECT_32_BIT_LITTLE = 0x0101, /* the class and the byte order */
    OBJECT_64_BIT_LITTLE = 0x0102,
    OBJECT_RELOCATABLE = 1,
    OBJECT_SYMTAB = 2,
    OBJECT_NOBITS = 8,
    OBJECT_DYNSYM = 11,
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

uint64_t jr_elf_read_word(const JrElf *elf, JrCursor *cursor)
{
    return elf->is_32_bit ? jr_read_u32(cursor) : jr_read_u64(cursor);
}

static uint64_t object_section_size(const JrElf *elf)
{
    return elf->is_32_bit ? 40 : 64;
}

static uint64_t object_symbol_size(const JrElf *elf)
{
    return elf->is_32_bit ? 16 : 24;
}

static JrElfSection object_read_section(const JrElf *elf, JrCursor header)
{
    JrElfSection section = {0};
    section.name = jr_read_u32(&header);
    section.type = jr_read_u32(&header);
    section.flags = jr_elf_read_word(elf, &header);
    section.address = jr_elf_read_word(elf, &header);
    uint64_t offset = jr_elf_read_word(elf, &header);
    section.size = jr_elf_read_word(elf, &header);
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
    JrCursor header = elf->file;
    jr_seek(&header, 4);
    uint16_t layout = jr_read_u16(&header);
    elf->is_32_bit = layout == OBJECT_32_BIT_LITTLE;
    jr_read_bytes(&header, 10);
    elf->relocatable = jr_read_u16(&header) == OBJECT_RELOCATABLE;
    elf->machine = jr_read_u16(&header);
    jr_read_bytes(&header, elf->is_32_bit ? 12 : 20);
    uint64_t offset = jr_elf_read_word(elf, &header);
    jr_read_bytes(&header, 10);
    uint16_t header_size = jr_read_u16(&header);
    uint64_t count = jr_read_u16(&header);
    uint32_t names_index = jr_read_u16(&header);
    if (header.failed)
        return "the ELF header is cut off";
    if (!elf->is_32_bit && layout != OBJECT_64_BIT_LITTLE)
        return "the object is not little-endian, with 32 or 64 bits";
    if (offset == 0 || header_size != object_section_size(elf))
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
    uint64_t size = object_section_size(elf);
    *section = object_read_section(elf, object_slice(elf->headers, index * size, size));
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

bool jr_elf_symbol(const JrElf *elf, JrCursor table, uint32_t index, JrElfSymbol *symbol)
{
    jr_seek(&table, index * object_symbol_size(elf));
    symbol->name = jr_read_u32(&table);
    if (elf->is_32_bit) {
        symbol->value = jr_read_u32(&table);
        symbol->size = jr_read_u32(&table);
    }
    symbol->type = jr_read_u16(&table) & 0xF;
    symbol->section = jr_read_u16(&table);
    if (!elf->is_32_bit) {
        symbol->value = jr_read_u64(&table);
        symbol->size = jr_read_u64(&table);
    }
    return !table.failed;
}

static void object_send_symbol(const JrElf *elf, const JrSymbolSink *sink, uint64_t position,
                               const JrElfSymbol *found, JrCursor names)
{
    uint16_t index = found->section;
    JrSymbol symbol = {.start = found->value};
    JrElfSection home = {0};
    bool placed = index == OBJECT_INDEX_ABSOLUTE ||
                  (index < OBJECT_INDEX_RESERVED && jr_elf_section(elf, index, &home));
    bool is_code =
        found->type == OBJECT_SYMBOL_FUNCTION ||
        (found->type == OBJECT_SYMBOL_UNTYPED && (home.flags & JR_ELF_SECTION_EXECUTABLE));
    if (!is_code || index == 0 || found->size == 0)
        return;
    if (elf->relocatable || object_is_offset(&home, symbol.start))
        symbol.start += home.address;
    if (!placed)
        sink->reject(sink->context, position, "a function's section does not exist");
    else if (!object_read_name(names, found->name, &symbol))
        sink->reject(sink->context, position, "a function's name lies outside the string table");
    else
        jr_publish(sink, position, symbol, found->size);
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
    JrElfSymbol symbol;
    for (uint32_t i = 0; jr_elf_symbol(elf, table.data, i, &symbol); i++) {
        uint64_t start = (uint64_t)(table.data.bytes - elf->file.bytes);
        object_send_symbol(elf, sink, start + i * object_symbol_size(elf), &symbol, names.data);
    }
}
