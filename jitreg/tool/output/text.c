/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Text that grows now and then. */
#include "jitreg/tool/output/text.h"

#include "pub_tool_libcprint.h"
#include "pub_tool_mallocfree.h"

enum {
    FLUSH_SIZE = 1 << 16
};

static HChar *pending;
static SizeT size;
static SizeT capacity;
static Int first_error;

static void add_character(HChar character, void *count)
{
    if (size == capacity) {
        capacity = 2 * capacity + FLUSH_SIZE;
        pending = VG_(realloc)("jitreg.text", pending, capacity);
    }
    pending[size++] = character;
    ++*(UInt *)count;
}

UInt text_print(Text *text, const HChar *format, ...)
{
    UInt count = 0;
    va_list arguments;
    va_start(arguments, format);
    VG_(vcbprintf)(add_character, &count, format, arguments);
    va_end(arguments);
    if (size >= FLUSH_SIZE && pending[size - 1] == '\n')
        text_flush(text);
    return count;
}

static Int write_pending(Text *text)
{
    Int error = file_check(text->file);
    if (error)
        return error;
    error = file_write(text->file, pending, size, text->size);
    text->size += error ? 0 : size;
    file_truncate(text->file, text->size);
    return error;
}

void text_flush(Text *text)
{
    if (text->file->path && !text->has_failed) {
        Bool was_open = text->file->is_open;
        Int error = was_open ? 0 : file_reopen(text->file);
        error = error ? error : write_pending(text);
        if (!was_open)
            file_close(text->file);
        if (error)
            text_fail(text, error);
    }
    size = 0;
}

void text_fail(Text *text, Int error)
{
    file_warn(text->file, error);
    text->has_failed = True;
    first_error = first_error ? first_error : error;
}

Int text_take_error(void)
{
    Int error = first_error;
    first_error = 0;
    return error;
}
