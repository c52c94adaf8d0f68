/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The header of a DWARF line table. */
#include "jitreg/debuginfo/dwarf/line_header.h"

#include "jitreg/base/bytes.h"
#include "jitreg/debuginfo/dwarf/problem.h"

enum {
    HEADER_CONTENT_PATH = 1,
    HEADER_CONTENT_DIRECTORY = 2,
    HEADER_FIELDS_MAX = 16
};

static const char header_malformed[] = "a line table's header is cut off or has an unknown form";

static bool header_append(const JrLineHeader *header, JrLinePaths *paths, JrLinePath path)
{
    if (!JR_RESERVE(header->allocator, paths->items, paths->capacity, paths->count + 1))
        return false;
    paths->items[paths->count++] = path;
    return true;
}

/* Steps over the empty string that ends a list, if it comes next. */
static bool header_list_ends(JrCursor *cursor)
{
    JrCursor ahead = *cursor;
    if (jr_read_u8(&ahead) != 0)
        return false;
    *cursor = ahead;
    return true;
}

bool jr_line_header_add_file(JrLineHeader *header, JrCursor *cursor)
{
    JrLinePath file = {0};
    file.name.text = jr_read_string(cursor, &file.name.size);
    file.directory = jr_read_varint(cursor);
    jr_read_varint(cursor); /* its time */
    jr_read_varint(cursor); /* its size */
    return header_append(header, &header->files, file);
}

static const char *header_read_old_paths(JrLineHeader *header, JrCursor *cursor,
                                         JrPathPart unit_directory)
{
    bool has_room =
        header_append(header, &header->directories, (JrLinePath){.name = unit_directory}) &&
        header_append(header, &header->files, (JrLinePath){0});
    while (has_room && !header_list_ends(cursor)) {
        JrLinePath directory = {0};
        directory.name.text = jr_read_string(cursor, &directory.name.size);
        has_room = header_append(header, &header->directories, directory);
    }
    while (has_room && !header_list_ends(cursor))
        has_room = jr_line_header_add_file(header, cursor);
    return has_room ? NULL : JR_CAUSE_NO_MEMORY;
}

static const char *header_read_paths(JrLineHeader *header, JrCursor *cursor, const JrUnit *unit,
                                     JrLinePaths *paths)
{
    uint64_t contents[HEADER_FIELDS_MAX];
    uint64_t forms[HEADER_FIELDS_MAX];
    uint8_t field_count = jr_read_u8(cursor);
    if (field_count > HEADER_FIELDS_MAX)
        return "a line table's paths have more than 16 fields";
    for (size_t i = 0; i < field_count; i++) {
        contents[i] = jr_read_varint(cursor);
        forms[i] = jr_read_varint(cursor);
    }
    for (uint64_t left = jr_read_varint(cursor); left > 0; left--) {
        JrLinePath path = {0};
        for (size_t i = 0; i < field_count; i++) {
            JrFormValue value = jr_form_read(cursor, unit, forms[i]);
            if (contents[i] == HEADER_CONTENT_PATH)
                path.name = value.string;
            else if (contents[i] == HEADER_CONTENT_DIRECTORY)
                path.directory = value.number;
        }
        /* A name takes up input, so this also bounds the loop. */
        if (!path.name.text)
            return header_malformed;
        if (!header_append(header, paths, path))
            return JR_CAUSE_NO_MEMORY;
    }
    return NULL;
}

const char *jr_line_header_read(JrLineHeader *header, const JrDwarf *dwarf, JrCursor *section,
                                JrPathPart directory)
{
    JrUnit unit = {.dwarf = dwarf};
    JrCursor *body = &header->program;
    *body = jr_read_unit(section, &unit.is_64_bit);
    unit.version = jr_read_u16(body);
    if (body->failed)
        return "a line table is cut off";
    if (unit.version < 2 || unit.version > 5)
        return "a line table's version is not from 2 to 5";
    if (unit.version == 5) {
        unit.address_size = jr_read_u8(body);
        jr_read_u8(body); /* the size of a segment */
    }
    uint64_t size = jr_read_offset(body, unit.is_64_bit);
    JrCursor fields = jr_read_slice(body, size);
    header->instruction_size = jr_read_u8(&fields);
    jr_read_bytes(&fields, unit.version >= 4 ? 2 : 1); /* operations in a bundle; is_stmt */
    header->line_base = (int8_t)jr_read_u8(&fields);
    header->line_range = jr_read_u8(&fields);
    header->opcode_base = jr_read_u8(&fields);
    header->operand_counts = jr_read_bytes(&fields, (uint64_t)header->opcode_base - 1);

    header->directories.count = header->files.count = 0;
    const char *cause = unit.version < 5
                            ? header_read_old_paths(header, &fields, directory)
                            : header_read_paths(header, &fields, &unit, &header->directories);
    if (!cause && unit.version == 5)
        cause = header_read_paths(header, &fields, &unit, &header->files);
    if (!cause && fields.failed)
        cause = header_malformed;
    if (!cause && header->line_range == 0)
        cause = "a line table's line range is 0";
    return cause;
}

static size_t header_join(char *path, size_t size, JrPathPart part)
{
    if (part.size == 0)
        return size;
    if (part.text[0] == '/')
        size = 0;
    else if (size > 0 && size < JR_RAW_NAME_MAX && path[size - 1] != '/')
        path[size++] = '/';
    size_t kept = part.size < JR_RAW_NAME_MAX - size ? part.size : JR_RAW_NAME_MAX - size;
    jr_copy(path + size, part.text, kept);
    return size + kept;
}

size_t jr_line_header_path(const JrLineHeader *header, const JrLinePath *file,
                           char path[JR_RAW_NAME_MAX])
{
    const JrLinePaths *directories = &header->directories;
    size_t size = 0;
    if (file->directory < directories->count) {
        size = header_join(path, size, directories->items[0].name);
        if (file->directory > 0)
            size = header_join(path, size, directories->items[file->directory].name);
    }
    return header_join(path, size, file->name);
}

void jr_line_header_free(JrLineHeader *header)
{
    jr_free(header->allocator, header->directories.items);
    jr_free(header->allocator, header->files.items);
}
