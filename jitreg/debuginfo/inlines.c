/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The calls that were inlined into a registry's entries. */
#include "jitreg/debuginfo/inlines.h"

#include "jitreg/base/bytes.h"

/* Stands for the empty chain in a renewed entry, where stacks of the old code may be waiting. */
#define INLINES_RENEWED ((uint64_t)JR_INLINE_CHAINS_MAX + 1)

typedef struct JrChainLink {
    JrChain outer;
    uint32_t name, file, line;
    uint32_t depth;
} JrChainLink;

static const JrAllocator *inlines_allocator(const JrInlines *inlines)
{
    return inlines->lines->registry->pool.allocator;
}

void jr_inlines_free(JrInlines *inlines)
{
    const JrAllocator *allocator = inlines_allocator(inlines);
    jr_free(allocator, inlines->links);
    jr_map_free(&inlines->by_hash, allocator);
    jr_strings_free(&inlines->names, allocator);
}

static const char *inlines_add_name(JrInlines *inlines, const JrCallSite *site, uint32_t *name)
{
    char *text = inlines->escaped;
    size_t size =
        jr_text_escape(text, site->name, jr_text_cut(site->name, site->name_size, JR_NAME_MAX));
    *name = jr_strings_find(&inlines->names, text, size);
    if (*name)
        return NULL;
    if (size > JR_INLINE_NAME_BYTES_MAX - inlines->name_bytes)
        return "the limit of 256 MiB of inlined functions' names is reached";
    inlines->name_bytes += size;
    *name = jr_strings_add(&inlines->names, inlines_allocator(inlines), text, size);
    return *name ? NULL : JR_CAUSE_NO_MEMORY;
}

static const char *inlines_add_link(JrInlines *inlines, const JrChainLink *link, JrChain *chain)
{
    uint64_t hash = jr_hash(link, sizeof *link);
    for (uint64_t found; (found = jr_map_get(&inlines->by_hash, hash)); hash++) {
        if (jr_equal(&inlines->links[found - 1], link, sizeof *link)) {
            *chain = (JrChain)found;
            return NULL;
        }
    }
    if (inlines->count == JR_INLINE_CHAINS_MAX)
        return "the limit of 16,777,216 different inlined calls is reached";
    const JrAllocator *allocator = inlines_allocator(inlines);
    if (!JR_RESERVE(allocator, inlines->links, inlines->capacity, inlines->count + 1) ||
        !jr_map_put(&inlines->by_hash, allocator, hash, inlines->count + 1))
        return JR_CAUSE_NO_MEMORY;
    inlines->links[inlines->count++] = *link;
    *chain = (JrChain)inlines->count;
    return NULL;
}

const char *jr_inlines_extend(JrInlines *inlines, JrChain *chain, const JrCallSite *site)
{
    JrChainLink link = {.outer = *chain,
                        .depth = *chain ? inlines->links[*chain - 1].depth + 1 : 1};
    if (site->line > JR_LINE_MAX)
        return JR_CAUSE_BAD_LINE;
    if (link.depth > JR_INLINE_DEPTH_MAX)
        return JR_CAUSE_TOO_DEEP;
    if (site->file && site->line) {
        link.file = site->file;
        link.line = (uint32_t)site->line;
    }
    const char *cause = inlines_add_name(inlines, site, &link.name);
    return cause ? cause : inlines_add_link(inlines, &link, chain);
}

static JrChain inlines_chain(JrPlateau plateau)
{
    return plateau.value == INLINES_RENEWED ? 0 : (JrChain)plateau.value;
}

static const char *inlines_preserve(JrLines *lines, const JitEntry *entry, uint64_t start,
                                    uint64_t end)
{
    const JrTable *live = &lines->registry->live;
    const char *cause = NULL;
    JrPlace place = jr_table_seek_address(live, start);
    for (const JrSlot *piece; !cause && (piece = jr_table_at(live, place)) && piece->start < end;
         place = jr_table_next(live, place)) {
        if (piece->item == entry)
            cause = jr_lines_preserve(lines, piece, start < piece->start ? piece->start : start,
                                      end < piece->end ? end : piece->end);
    }
    return cause;
}

static const char *inlines_store(JrInlines *inlines, JitEntry *entry, uint64_t start, uint64_t end,
                                 JrChain chain)
{
    JrLines *lines = inlines->lines;
    uint64_t first = 0;
    const char *cause = jr_lines_place(lines, entry, start, end, &first);
    if (cause)
        return cause;
    uint64_t last = first + (end - start);
    JrPlateau before = jr_steps_get(&lines->inlined, first);
    if (before.value != inlines->links[chain - 1].outer || before.end < last)
        cause = inlines_preserve(lines, entry, start, end);
    if (!cause && !jr_steps_set(&lines->inlined, first, last, chain))
        cause = JR_CAUSE_NO_MEMORY;
    return cause;
}

const char *jr_inlines_set(JrInlines *inlines, const JrSlot *piece, uint64_t start, uint64_t end,
                           JrChain chain)
{
    start = start < piece->start ? piece->start : start;
    end = end < piece->end ? end : piece->end;
    return start < end ? inlines_store(inlines, piece->item, start, end, chain) : NULL;
}

const char *jr_inlines_register(JrInlines *inlines, uint64_t start, uint64_t end,
                                const JrCallSite *site)
{
    JrLines *lines = inlines->lines;
    const char *cause = NULL;
    JitEntry *entry = jr_lines_entry_around(lines, start, end, &cause);
    if (!entry)
        return cause;
    uint64_t first = 0;
    cause = jr_lines_place(lines, entry, start, end, &first);
    if (cause)
        return cause;
    JrPlateau around = jr_steps_get(&lines->inlined, first);
    if (around.end < first + (end - start))
        return "the range crosses an end of an earlier one; ranges nest, outer first";
    JrChain chain = inlines_chain(around);
    cause = jr_inlines_extend(inlines, &chain, site);
    return cause ? cause : inlines_store(inlines, entry, start, end, chain);
}

const char *jr_inlines_renew(JrInlines *inlines, const JrSlot *piece)
{
    JrLines *lines = inlines->lines;
    const JrTable *open = &lines->registry->history.open;
    const JrSlot *watch = jr_table_at(open, jr_table_seek(open, piece->start, 0));
    bool is_watched = watch && watch->start < piece->end;
    if (!is_watched && !jr_lines_key(lines, piece->item))
        return NULL;

    uint64_t size = piece->end - piece->start;
    size = size < JR_LINES_KEY_SPAN ? size : JR_LINES_KEY_SPAN;
    uint64_t first = 0;
    const char *cause =
        jr_lines_place(lines, piece->item, piece->start, piece->start + size, &first);
    if (cause)
        return cause;
    /* Preserving ends an epoch, so it waits until there is a difference to preserve. */
    JrPlateau before = jr_steps_get(&lines->inlined, first);
    if (inlines_chain(before) || before.end < first + size) {
        cause = jr_lines_preserve(lines, piece, piece->start, piece->end);
        is_watched = false;
    }
    if (!jr_steps_set(&lines->inlined, first, first + size, is_watched ? INLINES_RENEWED : 0))
        return JR_CAUSE_NO_MEMORY;
    return cause;
}

JrChain jr_inlines_find(const JrInlines *inlines, const JitEntry *entry, uint64_t offset)
{
    uint64_t key = inlines->count ? jr_lines_key(inlines->lines, entry) : 0;
    if (!key || offset >= JR_LINES_KEY_SPAN)
        return 0;
    return inlines_chain(jr_steps_get(&inlines->lines->inlined, key + offset));
}

JrInlinedCall jr_inlines_call(const JrInlines *inlines, JrChain chain)
{
    const JrChainLink *link = &inlines->links[chain - 1];
    return (JrInlinedCall){
        .name = jr_strings_text(&inlines->names, link->name),
        .position = link->line ? jr_lines_position(inlines->lines, link->file, link->line)
                               : (JrPosition){"", "", 0},
        .outer = link->outer,
    };
}
