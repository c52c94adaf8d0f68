/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The process's calling-context tree, which the profile and sample modes share. */
#ifndef JITREG_TOOL_MODES_CONTEXTS_H
#define JITREG_TOOL_MODES_CONTEXTS_H

#include "jitreg/stack/call_tree.h"
#include "jitreg/tool/output/output.h"

extern JrCallTree contexts;

/* For the `own_options` and `parse_option` of a mode that uses the tree. */
#define CONTEXTS_OPTION_RULE "--max-contexts=", "only --mode=profile and sample keep contexts"
Bool contexts_parse_option(const HChar *argument);

/* Empties the tree. Ids in the file go on from the position's. */
void contexts_begin(const Output *output, UInt fold_depth);

/* As jr_call_tree_child, with a warning when the tree first overflows. */
UInt contexts_child(UInt parent, UInt function);

/* A node's id in the file. A root's is 0. */
ULong contexts_id(UInt node);
void contexts_write(UInt node);

/* Sets the position's ids, for the program that an exec starts. */
void contexts_end(Output *output);

#endif
