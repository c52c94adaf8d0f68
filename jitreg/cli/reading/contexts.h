/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sums calls by calling context, over all threads and traces unless --by keeps them apart. */
#ifndef JITREG_CLI_READING_CONTEXTS_H
#define JITREG_CLI_READING_CONTEXTS_H

#include "jitreg/cli/reading/reading.h"
#include "jitreg/trace/playing/tree.h"

/* Reads the traces. Labels are functions; the root, which is always there, has the whole total.
 * Under --by, its children are made-up functions for the processes or threads. */
JrTree jr_contexts_read(JrReading *reading, const JrOptions *options);

/* Orders each node's children by falling total or, if `by_name`, by name alone. */
void jr_contexts_sort(JrTree *tree, const JrFunctions *functions, bool by_name);

#endif
