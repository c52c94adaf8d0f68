/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A text file that grows now and then. */
#include "jitreg/tool/text_file.h"

#include "pub_tool_libcprint.h"

#include "jitreg/core/glue.h"
#include "jitreg/tool/functions.h"
#include "jitreg/tool/io.h"

enum {
    FLUSH_SIZE = 1 << 16
};

static HChar *text;
static size_t size;
static size_t capacity;

static void add_character(HChar character, void *count)
{
    if (JR_RESERVE(&jr_core_allocator, text, capacity, size + 1))
        text[size++] = character;
    ++*(UInt *)count;
}

UInt text_file_print(TextFile *file, const HChar *format, ...)
{
    UInt count = 0;
    va_list arguments;
    va_start(arguments, format);
    VG_(vcbprintf)(add_character, &count, format, arguments);
    va_end(arguments);
    if (size >= FLUSH_SIZE && text[size - 1] == '\n')
        text_file_flush(file);
    return count;
}

void text_file_flush(TextFile *file)
{
    IoFile open = {.fd = -1};
    Int error = file->has_failed ? 0 : io_open(&open, file->path, !file->size);
    if (open.fd >= 0) {
        error = io_write(&open, text, size, file->size);
        file->size += error ? 0 : size;
        io_truncate(&open, file->size);
        io_close(&open);
    }
    if (error)
        VG_(umsg)("Warning: cannot write more of %s: %s.\n", functions_escape(file->path),
                  io_error_text(error));
    file->has_failed |= error != 0;
    size = 0;
}
