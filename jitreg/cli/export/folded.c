/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Folded stacks: a line `outer;inner;leaf SELF` for each calling context. */
#include <ctype.h>
#include <stdlib.h>

#include "jitreg/cli/console/buffer.h"
#include "jitreg/cli/export/formats.h"
#include "jitreg/cli/export/viewer.h"
#include "jitreg/cli/reading/contexts.h"

/* The space before a number at a name's end, which flamegraph.pl would take for a second count. */
static const char *misleading_space(const char *name)
{
    const char *space = strrchr(name, ' ');
    return space && isdigit((unsigned char)space[1]) && !space[1 + strspn(space + 1, "0123456789.")]
               ? space
               : NULL;
}

static void add_frame(JrBuffer *stack, const char *name)
{
    const char *space = misleading_space(name);
    if (stack->size)
        jr_buffer_text(stack, ";");
    for (const char *at = name; *at; at++) {
        if (*at == ';' || at == space)
            jr_buffer_text(stack, *at == ';' ? "\\x3b" : "\\x20");
        else
            jr_buffer_add(stack, at, 1);
    }
}

/* Gives the size of the stacks, and with `writes` puts them out. */
static double fold(const JrTree *tree, const JrFunctions *functions, bool writes)
{
    JrBuffer stack = {0};
    size_t *sizes = NULL; /* by depth: of the stack without that frame */
    size_t capacity = 0;
    double all = 0;
    for (JrWalk walk = {0}; jr_tree_walk(tree, &walk);) {
        const JrNode *node = &tree->nodes[walk.node];
        JR_COVER(sizes, capacity, walk.depth);
        if (walk.leaving) {
            stack.size = sizes[walk.depth];
            continue;
        }
        sizes[walk.depth] = stack.size;
        add_frame(&stack, jr_function_name(functions, node->label));
        if (!node->figures.self)
            continue;
        size_t size = stack.size;
        jr_buffer_text(&stack, " ");
        jr_buffer_number(&stack, node->figures.self);
        jr_buffer_text(&stack, "\n");
        all += (double)(writes ? jr_buffer_write(&stack) : stack.size);
        stack.size = size;
    }
    free(sizes);
    free(stack.bytes);
    return all;
}

void jr_export_folded(JrReading *reading, const JrOptions *options)
{
    JrViewer viewer = {.name = "a viewer of folded stacks", .size_max = 256 * JR_MIB};
    JrTree tree = jr_contexts_read(reading, options);
    jr_viewer_foresee(&viewer, fold(&tree, &reading->functions, false));
    jr_contexts_sort(&tree, &reading->functions, true);
    fold(&tree, &reading->functions, true);
    jr_tree_free(&tree);
}
