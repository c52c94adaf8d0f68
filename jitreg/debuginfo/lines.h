/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source positions of a registry's entries. They are kept by offset, so they move with their
 * entry, and last as long as a captured stack refers to it. */
#ifndef JITREG_DEBUGINFO_LINES_H
#define JITREG_DEBUGINFO_LINES_H

#include "jitreg/base/strings.h"
#include "jitreg/debuginfo/dwarf/problem.h"
#include "jitreg/debuginfo/steps.h"
#include "jitreg/registry/registry.h"

enum {
    JR_LINE_MAX = INT32_MAX,
    JR_FILE_BYTES_MAX = 256 << 20, /* in all distinct file names, which are never freed */
    /* A watch keeps the positions of this many bytes from its address on: a translation's worth. */
    JR_LINES_REACH = 2048
};

#define JR_LINES_KEY_SPAN ((uint64_t)1 << 32)
#define JR_CAUSE_BAD_LINE "the line is negative or past 2,147,483,647"

typedef struct {
    JrRegistry *registry;
    /* An entry's offset N lies at its key + N in here. Its attachment is the key's upper half, so
     * that a pointer of 32 bits can hold it. */
    JrSteps steps;
    JrSteps inlined; /* the chains of inlines.h, under the same keys */
    uint64_t last_key;
    JrStrings files; /* the directory, a NUL, the name */
    size_t file_bytes;
    char escaped[1 + JR_ESCAPED_MAX];
} JrLines;

/* The texts are escaped, and valid until jr_lines_free. */
typedef struct {
    const char *directory; /* may be empty */
    const char *file;
    uint32_t line;
} JrPosition;

/* The registry's host must pass each released JR_ATTACHMENT_LINES to jr_lines_release. */
void jr_lines_init(JrLines *lines, JrRegistry *registry);
void jr_lines_release(JrLines *lines, void *attachment);

/* Before jr_registry_free. */
void jr_lines_free(JrLines *lines);

/* The id of a path, which is not empty. It is cut and escaped as names are. Each of these four
 * gives NULL, or else the cause of its failure. */
const char *jr_lines_add_file(JrLines *lines, const char *path, size_t size, uint32_t *file);

/* Sets the position of what the live `piece` has of [start, end). Line 0 means none. Stacks
 * captured so far keep any position that this replaces. */
const char *jr_lines_set(JrLines *lines, const JrSlot *piece, uint64_t start, uint64_t end,
                         uint32_t file, uint32_t line);

/* The same for a range inside the entry that is live at `start`, with every argument checked. */
const char *jr_lines_register(JrLines *lines, uint64_t start, uint64_t end, const char *path,
                              size_t size, uint64_t line);

/* Hands the watches that can see [start, end) of `piece` to a retired copy of its entry, which gets
 * the lines and inlined calls around there as they are now. */
const char *jr_lines_preserve(JrLines *lines, const JrSlot *piece, uint64_t start, uint64_t end);

/* `entry` and `offset` are what jr_registry_resolve gives. */
bool jr_lines_find(const JrLines *lines, const JitEntry *entry, uint64_t offset,
                   JrPosition *position);

/* ---- For inlines.c ---- */

/* 0 if the entry has none yet. */
uint64_t jr_lines_key(const JrLines *lines, const JitEntry *entry);

/* Where a range of `entry` begins among the steps. It gets a key if need be. Gives NULL, or else
 * the cause of its failure. */
const char *jr_lines_place(JrLines *lines, JitEntry *entry, uint64_t start, uint64_t end,
                           uint64_t *first);

/* The entry that is live at `start`, if it reaches to `end`. Else NULL, with `*cause` set. */
JitEntry *jr_lines_entry_around(const JrLines *lines, uint64_t start, uint64_t end,
                                const char **cause);

JrPosition jr_lines_position(const JrLines *lines, uint32_t file, uint32_t line);

#endif
