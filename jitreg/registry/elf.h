/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A bounded walker of the little-endian ELF objects that runtimes build in memory for GDB.
 * It needs no program headers, and allocates nothing. */
#ifndef JITREG_REGISTRY_ELF_H
#define JITREG_REGISTRY_ELF_H

#include "jitreg/registry/published.h"

enum {
    JR_ELF_OBJECT_MAX = 1 << 30,
    JR_ELF_SECTION_EXECUTABLE = 4 /* in `flags` */
};

/* It points into the object's bytes, which must outlive it. */
typedef struct {
    JrCursor file;
    JrCursor headers;
    JrCursor section_names;
    uint32_t section_count;
    uint16_t machine;
    bool is_32_bit;
    bool relocatable; /* so a symbol's value counts from its section's address */
} JrElf;

typedef struct {
    uint32_t index;
    uint32_t name; /* an offset in `section_names` */
    uint32_t type;
    uint32_t link;
    uint32_t info;
    uint64_t flags;
    uint64_t address;
    uint64_t size;
    JrCursor data; /* empty if it has no bytes in the object; failed if they lie outside it */
} JrElfSection;

typedef struct {
    uint32_t name; /* an offset in the table's strings */
    uint8_t type;
    uint16_t section;
    uint64_t value;
    uint64_t size;
} JrElfSymbol;

bool jr_is_elf(const void *bytes, size_t size);

/* NULL on success, or else the cause as a string constant. */
const char *jr_elf_open(JrElf *elf, const void *bytes, size_t size);

/* False if there is no such section. */
bool jr_elf_section(const JrElf *elf, uint32_t index, JrElfSection *section);

/* The first section with this name, such as ".eh_frame". Takes a step for each section. */
bool jr_elf_find_section(const JrElf *elf, const char *name, JrElfSection *section);

/* Reads an address, offset or size, which is as wide as the object's class says. */
uint64_t jr_elf_read_word(const JrElf *elf, JrCursor *cursor);

/* False if `table`, the data of a symbol table, has no such symbol. */
bool jr_elf_symbol(const JrElf *elf, JrCursor table, uint32_t index, JrElfSymbol *symbol);

/* Sends the functions in the symbol table, at their addresses in memory. */
void jr_elf_symbols(const JrElf *elf, const JrSymbolSink *sink);

#endif
