/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Walking the tree of DIEs for its inlined calls. A call comes before those within it, so setting
 * ranges in that order leaves the innermost at each address. */
#include "jitreg/debuginfo/inline_tree.h"

#include "jitreg/debuginfo/dwarf/line_header.h"
#include "jitreg/debuginfo/dwarf/ranges.h"

enum {
    TREE_REFERENCES_MAX = 16 /* from a call to its function's name */
};

typedef struct {
    JrChain chain;
    uint32_t depth;
} TreeScope;

typedef struct {
    JrInlines *inlines;
    uint32_t owner;
    bool stores; /* false while the tree is only being checked */
    JrDies dies;
    JrLineHeader header; /* of the unit's line table, once a call has needed it */
    bool has_header;
    TreeScope scope;
    TreeScope *outer; /* for each DIE whose children are being read */
    size_t outer_count, outer_capacity;
    JrProblem too_deep;
} TreeWalk;

/* The name is the plain one, as for ELF code, unless there is only a mangled one. */
static const char *tree_find_name(TreeWalk *walk, const JrDieUnit *unit, JrDie die,
                                  JrPathPart *name)
{
    JrPathPart mangled = {0};
    for (int i = 0; i < TREE_REFERENCES_MAX; i++) {
        const JrAttribute *has = die.attributes;
        *name = jr_dies_string(unit, has[JR_AT_NAME]);
        if (name->size > 0)
            return NULL;
        if (mangled.size == 0)
            mangled = jr_dies_string(unit, has[JR_AT_LINKAGE_NAME]);
        JrAttribute next =
            has[JR_AT_ABSTRACT_ORIGIN].form ? has[JR_AT_ABSTRACT_ORIGIN] : has[JR_AT_SPECIFICATION];
        if (!next.form) {
            *name = mangled.size > 0 ? mangled : (JrPathPart){"???", 3};
            return NULL;
        }
        const char *cause = jr_dies_follow(&walk->dies, &unit, next, &die);
        if (cause)
            return cause;
    }
    return "more than 16 references lead to a function's name";
}

static const char *tree_read_header(TreeWalk *walk, const JrDieUnit *unit)
{
    JrCursor cursor = unit->dies;
    JrDie top;
    const char *cause = jr_dies_read(&walk->dies, unit, &cursor, &top);
    walk->has_header = true;
    walk->header.files.count = 0;
    if (cause || !top.attributes[JR_AT_STMT_LIST].form)
        return cause;
    JrCursor table = walk->dies.dwarf->line;
    jr_seek(&table, top.attributes[JR_AT_STMT_LIST].value.number);
    cause = jr_line_header_read(&walk->header, walk->dies.dwarf, &table,
                                jr_dies_string(unit, top.attributes[JR_AT_COMP_DIR]));
    return cause ? cause : jr_dies_spend(&walk->dies, walk->header.program.offset);
}

/* Leaves `*id` 0 if the call names no file of its unit. */
static const char *tree_find_file(TreeWalk *walk, const JrDieUnit *unit, JrAttribute index,
                                  uint32_t *id)
{
    const char *cause = walk->has_header ? NULL : tree_read_header(walk, unit);
    if (cause || !walk->stores || !index.form || index.value.number >= walk->header.files.count)
        return cause;
    JrLinePath *file = &walk->header.files.items[index.value.number];
    if (!file->id && file->name.size > 0) {
        char path[JR_RAW_NAME_MAX];
        cause = jr_lines_add_file(walk->inlines->lines, path,
                                  jr_line_header_path(&walk->header, file, path), &file->id);
    }
    *id = file->id;
    return cause;
}

static const char *tree_store(void *context, uint64_t start, uint64_t end)
{
    const TreeWalk *walk = context;
    const JrSlot *piece = jr_registry_piece(walk->inlines->lines->registry, start);
    if (!walk->stores || !piece || ((const JitEntry *)piece->item)->owner != walk->owner)
        return NULL;
    return jr_inlines_set(walk->inlines, piece, start, end, walk->scope.chain);
}

/* Makes the scope that of the call. */
static const char *tree_enter_call(TreeWalk *walk, const JrDieUnit *unit, const JrDie *die)
{
    JrCallSite site = {.line = die->attributes[JR_AT_CALL_LINE].value.number};
    if (site.line > JR_LINE_MAX)
        return JR_CAUSE_BAD_LINE;
    JrPathPart name = {0};
    const char *cause = tree_find_name(walk, unit, *die, &name);
    site.name = name.text;
    site.name_size = name.size;
    if (!cause)
        cause = tree_find_file(walk, unit, die->attributes[JR_AT_CALL_FILE], &site.file);
    if (!cause && walk->stores)
        cause = jr_inlines_extend(walk->inlines, &walk->scope.chain, &site);
    return cause ? cause : jr_ranges_visit(&walk->dies, unit, die, tree_store, walk);
}

static const char *tree_step(TreeWalk *walk, const JrDieUnit *unit, JrCursor *cursor)
{
    uint64_t offset = cursor->offset;
    JrDie die;
    const char *cause = jr_dies_read(&walk->dies, unit, cursor, &die);
    if (cause)
        return cause;
    TreeScope around = walk->scope;
    if (die.tag == 0 && walk->outer_count > 0) {
        around = walk->outer[--walk->outer_count];
    } else if (die.tag == JR_TAG_SUBPROGRAM) {
        walk->scope = (TreeScope){0};
    } else if (die.tag == JR_TAG_INLINED_SUBROUTINE && around.depth == JR_INLINE_DEPTH_MAX) {
        walk->too_deep = (JrProblem){JR_CAUSE_TOO_DEEP "; the outer ones are used", offset};
    } else if (die.tag == JR_TAG_INLINED_SUBROUTINE) {
        walk->scope.depth++;
        cause = tree_enter_call(walk, unit, &die);
    }
    if (!die.has_children)
        walk->scope = around;
    else if (JR_RESERVE(walk->dies.allocator, walk->outer, walk->outer_capacity,
                        walk->outer_count + 1))
        walk->outer[walk->outer_count++] = around;
    else
        cause = JR_CAUSE_NO_MEMORY;
    return cause;
}

static JrProblem tree_walk(TreeWalk *walk)
{
    for (size_t i = 0; i < walk->dies.unit_count; i++) {
        const JrDieUnit *unit = &walk->dies.units[i];
        walk->has_header = false;
        walk->scope = (TreeScope){0};
        walk->outer_count = 0;
        for (JrCursor cursor = unit->dies; jr_cursor_left(&cursor);) {
            uint64_t offset = cursor.offset;
            const char *cause = tree_step(walk, unit, &cursor);
            if (cause)
                return (JrProblem){cause, offset};
        }
    }
    return JR_NO_PROBLEM;
}

JrProblem jr_inline_tree_read(JrInlines *inlines, const JrDwarf *dwarf, uint32_t owner)
{
    const JrAllocator *allocator = inlines->lines->registry->pool.allocator;
    TreeWalk walk = {inlines, owner, .header.allocator = allocator};
    JrProblem problem = JR_NO_PROBLEM;
    problem.cause = jr_dies_open(&walk.dies, dwarf, allocator, &problem.offset);
    uint64_t budget = walk.dies.budget;
    if (!problem.cause)
        problem = tree_walk(&walk);
    if (!problem.cause) {
        walk.stores = true;
        walk.dies.budget = budget;
        problem = tree_walk(&walk);
    }
    jr_free(allocator, walk.outer);
    jr_line_header_free(&walk.header);
    jr_dies_close(&walk.dies);
    return problem.cause ? problem : walk.too_deep;
}
