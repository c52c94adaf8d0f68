/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source positions of a registry's entries. */
#include "jitreg/debuginfo/lines.h"

#include "jitreg/base/bytes.h"

void jr_lines_init(JrLines *lines, JrRegistry *registry)
{
    *lines = (JrLines){
        .registry = registry, .steps.pool = &registry->pool, .inlined.pool = &registry->pool};
}

void jr_lines_release(JrLines *lines, void *attachment)
{
    uint64_t key = (uintptr_t)attachment * JR_LINES_KEY_SPAN;
    jr_steps_set(&lines->steps, key, key + JR_LINES_KEY_SPAN, 0);
    jr_steps_set(&lines->inlined, key, key + JR_LINES_KEY_SPAN, 0);
}

void jr_lines_free(JrLines *lines)
{
    jr_steps_free(&lines->steps);
    jr_steps_free(&lines->inlined);
    jr_strings_free(&lines->files, lines->registry->pool.allocator);
}

const char *jr_lines_add_file(JrLines *lines, const char *path, size_t size, uint32_t *file)
{
    char *text = lines->escaped + 1;
    size = jr_text_escape(text, path, jr_text_cut(path, size, JR_NAME_MAX));
    size_t slash = size - 1;
    while (slash > 0 && text[slash] != '/')
        slash--;
    if (slash > 0 && slash < size - 1) {
        text[slash] = '\0';
    } else {
        *--text = '\0';
        size++;
    }
    *file = jr_strings_find(&lines->files, text, size);
    if (*file)
        return NULL;
    if (size > JR_FILE_BYTES_MAX - lines->file_bytes)
        return "the limit of 256 MiB of file names is reached";
    lines->file_bytes += size;
    *file = jr_strings_add(&lines->files, lines->registry->pool.allocator, text, size);
    return *file ? NULL : JR_CAUSE_NO_MEMORY;
}

uint64_t jr_lines_key(const JrLines *lines, const JitEntry *entry)
{
    return (uintptr_t)jr_registry_attachment(lines->registry, entry, JR_ATTACHMENT_LINES) *
           JR_LINES_KEY_SPAN;
}

static const char *lines_give_key(JrLines *lines, JitEntry *entry)
{
    if (lines->last_key == -(2 * JR_LINES_KEY_SPAN))
        return "the limit of 4,294,967,294 entries with lines is reached";
    lines->last_key += JR_LINES_KEY_SPAN;
    return jr_registry_attach(lines->registry, entry, JR_ATTACHMENT_LINES,
                              (void *)(uintptr_t)(lines->last_key / JR_LINES_KEY_SPAN))
               ? NULL
               : JR_CAUSE_NO_MEMORY;
}

const char *jr_lines_place(JrLines *lines, JitEntry *entry, uint64_t start, uint64_t end,
                           uint64_t *first)
{
    if (end - entry->start > JR_LINES_KEY_SPAN)
        return "the code lies more than 4 GiB into its entry";
    uint64_t key = jr_lines_key(lines, entry);
    const char *cause = key ? NULL : lines_give_key(lines, entry);
    *first = (key ? key : lines->last_key) + (start - entry->start);
    return cause;
}

static bool lines_would_change(const JrSteps *steps, uint64_t start, uint64_t end, uint64_t value)
{
    for (JrPlateau plateau = {0, start}; plateau.end < end;) {
        plateau = jr_steps_get(steps, plateau.end);
        if (plateau.value != 0 && plateau.value != value)
            return true;
    }
    return false;
}

static uint64_t lines_smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

const char *jr_lines_preserve(JrLines *lines, const JrSlot *piece, uint64_t start, uint64_t end)
{
    JrRegistry *registry = lines->registry;
    const JitEntry *entry = piece->item;
    uint64_t key = jr_lines_key(lines, entry);
    start -= lines_smaller(start - piece->start, JR_LINES_REACH);
    const JrTable *open = &registry->history.open;
    const JrSlot *watch = jr_table_at(open, jr_table_seek(open, start, 0));
    if (!key || !watch || watch->start >= end)
        return NULL;

    JitEntry *past = jr_entry_new(&registry->pool, entry->start, entry->end, entry->name,
                                  jr_length(entry->name));
    if (!past)
        return JR_CAUSE_NO_MEMORY;
    past->source = entry->source;
    past->late = entry->late;
    const char *cause = lines_give_key(lines, past);
    if (cause)
        return cause;
    uint64_t first = lines_smaller(start - entry->start, JR_LINES_KEY_SPAN);
    uint64_t last =
        lines_smaller(end - entry->start, JR_LINES_KEY_SPAN - JR_LINES_REACH) + JR_LINES_REACH;
    if (!jr_steps_copy(&lines->steps, lines->last_key + first, &lines->steps, key + first,
                       key + last) ||
        !jr_steps_copy(&lines->inlined, lines->last_key + first, &lines->inlined, key + first,
                       key + last))
        return JR_CAUSE_NO_MEMORY;
    jr_history_close(&registry->history, start, end, past);
    return NULL;
}

const char *jr_lines_set(JrLines *lines, const JrSlot *piece, uint64_t start, uint64_t end,
                         uint32_t file, uint32_t line)
{
    JitEntry *entry = piece->item;
    start = start < piece->start ? piece->start : start;
    end = lines_smaller(end, piece->end);
    uint64_t key = jr_lines_key(lines, entry);
    if (end <= start || (!key && !line))
        return NULL;

    uint64_t value = line ? (uint64_t)file << 32 | line : 0;
    uint64_t first = 0;
    const char *cause = jr_lines_place(lines, entry, start, end, &first);
    uint64_t last = first + (end - start);
    if (!cause && key && lines_would_change(&lines->steps, first, last, value))
        cause = jr_lines_preserve(lines, piece, start, end);
    if (!cause && !jr_steps_set(&lines->steps, first, last, value))
        cause = JR_CAUSE_NO_MEMORY;
    return cause;
}

JitEntry *jr_lines_entry_around(const JrLines *lines, uint64_t start, uint64_t end,
                                const char **cause)
{
    const JrSlot *piece = jr_registry_piece(lines->registry, start);
    if (end <= start)
        *cause = jr_registry_cause(JR_REGISTRY_BAD_RANGE);
    else if (!piece)
        *cause = "no live entry covers the start";
    else if (end > ((const JitEntry *)piece->item)->end)
        *cause = "the range ends after its entry";
    else
        return piece->item;
    return NULL;
}

const char *jr_lines_register(JrLines *lines, uint64_t start, uint64_t end, const char *path,
                              size_t size, uint64_t line)
{
    const char *cause = NULL;
    const JitEntry *entry = jr_lines_entry_around(lines, start, end, &cause);
    if (!entry)
        return cause;
    if (line > JR_LINE_MAX)
        return JR_CAUSE_BAD_LINE;

    uint32_t file = 0;
    cause = jr_lines_add_file(lines, path, size, &file);
    const JrTable *live = &lines->registry->live;
    JrPlace place = jr_table_seek_address(live, start);
    for (const JrSlot *piece; !cause && (piece = jr_table_at(live, place)) && piece->start < end;
         place = jr_table_next(live, place)) {
        if (piece->item == entry)
            cause = jr_lines_set(lines, piece, start, end, file, (uint32_t)line);
    }
    return cause;
}

JrPosition jr_lines_position(const JrLines *lines, uint32_t file, uint32_t line)
{
    const char *directory = jr_strings_text(&lines->files, file);
    return (JrPosition){directory, directory + jr_length(directory) + 1, line};
}

bool jr_lines_find(const JrLines *lines, const JitEntry *entry, uint64_t offset,
                   JrPosition *position)
{
    uint64_t key = jr_lines_key(lines, entry);
    uint64_t value =
        key && offset < JR_LINES_KEY_SPAN ? jr_steps_get(&lines->steps, key + offset).value : 0;
    if (!value)
        return false;
    *position = jr_lines_position(lines, (uint32_t)(value >> 32), (uint32_t)value);
    return true;
}
