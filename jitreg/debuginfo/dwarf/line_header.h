/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The header of a DWARF line table, versions 2 to 5. */
#ifndef JITREG_DEBUGINFO_DWARF_LINE_HEADER_H
#define JITREG_DEBUGINFO_DWARF_LINE_HEADER_H

#include "jitreg/debuginfo/dwarf/forms.h"
#include "jitreg/registry/published.h"

typedef struct {
    JrPathPart name;
    uint64_t directory;
    uint32_t id; /* the caller's; 0 at first */
} JrLinePath;

typedef struct {
    JrLinePath *items;
    size_t count, capacity;
} JrLinePaths;

/* Zeros, with `allocator` set, are ready for use, and so is a header that was read. */
typedef struct {
    const JrAllocator *allocator;
    uint8_t instruction_size;
    int8_t line_base;
    uint8_t line_range;
    uint8_t opcode_base;
    const uint8_t *operand_counts; /* from opcode 1 */
    /* Both are indexed as the program does, whatever the version. */
    JrLinePaths directories, files;
    JrCursor program;
} JrLineHeader;

/* Steps over the table at `section`. `directory` is its compilation unit's, and may be empty. Gives
 * NULL, or the cause of its failure. */
const char *jr_line_header_read(JrLineHeader *header, const JrDwarf *dwarf, JrCursor *section,
                                JrPathPart directory);

/* Reads a file in the format from before version 5. False when memory runs out. */
bool jr_line_header_add_file(JrLineHeader *header, JrCursor *cursor);

/* Joins a file's name to its directories, as far as there is room. Gives the size. */
size_t jr_line_header_path(const JrLineHeader *header, const JrLinePath *file,
                           char path[JR_RAW_NAME_MAX]);

void jr_line_header_free(JrLineHeader *header);

#endif
