/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A load is named "JS:*fib /src/fib.js:1:13". A row is an address, a line, a column and a path. */
#include "jitreg/debuginfo/v8_records.h"

#include "jitreg/base/bytes.h"

enum {
    OVERWRITTEN = 16,
    ROW_LINE = 8,
    ROW_PATH = 16,
    ROW_BIAS = 0x40,
    SCRIPTS_MAX = 1 << 16,
};

#define AMBIGUOUS UINT64_MAX

static bool starts_with(const char *text, size_t size, const char *start)
{
    return size >= jr_length(start) && jr_equal(text, start, jr_length(start));
}

static uint64_t remains_of(const char *path, size_t size)
{
    size_t lost = size < OVERWRITTEN ? size : OVERWRITTEN;
    return jr_hash(path + lost, size - lost) ^ jr_mix(size);
}

/* Where ":NUMBER" starts at the end of a text, or 0. */
static size_t before_number(const char *text, size_t size)
{
    while (size && text[size - 1] >= '0' && text[size - 1] <= '9')
        size--;
    return size && text[size - 1] == ':' ? size - 1 : 0;
}

/* Both the function's name and the path may hold spaces. */
static size_t start_of_path(const char *name, size_t end)
{
    size_t start = end;
    for (size_t i = 1; i < end; i++) {
        if (name[i - 1] != ' ')
            continue;
        start = i;
        if (name[i] == '/' || starts_with(name + i, end - i, "file:"))
            break;
    }
    return start;
}

/* The paths of Node's own modules are never copied, and so never damaged. */
static void note_script(JrV8Scripts *scripts, const JrAllocator *allocator, const JrSymbol *load)
{
    size_t end = before_number(load->name, before_number(load->name, load->name_size));
    const char *path = load->name + start_of_path(load->name, end);
    size_t size = (size_t)(load->name + end - path);
    if (!size || starts_with(path, size, "node:") || jr_strings_find(&scripts->paths, path, size))
        return;
    uint64_t key = remains_of(path, size);
    uint64_t id = scripts->paths.count < SCRIPTS_MAX
                      ? jr_strings_add(&scripts->paths, allocator, path, size)
                      : 0;
    if (!id || !jr_map_put(&scripts->by_remains, allocator, key,
                           jr_map_get(&scripts->by_remains, key) ? AMBIGUOUS : id))
        scripts->is_partial = true;
}

/* A damaged path holds NULs, so it ends at the one that is followed by the next row's address, or
 * by nothing but padding. Gives `size` if there is none. */
static size_t end_of_path(const JrSymbol *load, const uint8_t *record, size_t size, size_t at,
                          bool is_last)
{
    if (is_last) {
        while (size > at && !record[size - 1])
            size--;
        return size;
    }
    for (; at + 1 + ROW_PATH < size; at++)
        if (!record[at] &&
            jr_load64(record + at + 1) - load->start <= load->end - load->start + ROW_BIAS)
            return at;
    return size;
}

static void restore_path(const JrV8Scripts *scripts, char *path, size_t size)
{
    bool is_damaged = false;
    for (size_t i = 0; i < size && i < OVERWRITTEN; i++)
        is_damaged |= (uint8_t)path[i] < ' ';
    if (!is_damaged || scripts->is_partial)
        return;
    uint64_t id = jr_map_get(&scripts->by_remains, remains_of(path, size));
    if (id && id != AMBIGUOUS && scripts->paths.items[id - 1].size == size)
        jr_copy(path, scripts->paths.items[id - 1].text, size);
}

void jr_v8_mend(JrV8Scripts *scripts, const JrAllocator *allocator, const JrSymbol *load,
                uint8_t *record, size_t size)
{
    if (!starts_with(load->name, load->name_size, "JS:"))
        return;
    note_script(scripts, allocator, load);
    bool is_baseline = starts_with(load->name, load->name_size, "JS:^");
    size_t at = sizeof(uint64_t);
    uint64_t rows = size >= at ? jr_load64(record) : 0;
    for (uint64_t row = 0; row < rows && at + ROW_PATH < size; row++) {
        if (is_baseline && row)
            jr_store32(record + at + ROW_LINE, 0);
        at += ROW_PATH;
        size_t end = end_of_path(load, record, size, at, row + 1 == rows);
        restore_path(scripts, (char *)record + at, end - at);
        at = end + 1;
    }
}

void jr_v8_scripts_free(JrV8Scripts *scripts, const JrAllocator *allocator)
{
    jr_strings_free(&scripts->paths, allocator);
    jr_map_free(&scripts->by_remains, allocator);
}
