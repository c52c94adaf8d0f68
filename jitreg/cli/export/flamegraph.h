/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The flame graph of a comparison. formats.h has the ordinary one. */
#ifndef JITREG_CLI_EXPORT_FLAMEGRAPH_H
#define JITREG_CLI_EXPORT_FLAMEGRAPH_H

#include "jitreg/cli/reading/reading.h"
#include "jitreg/trace/playing/tree.h"

/* Widths come from `tree`, which is freed. Colours show how each node's self differs from that in
 * `before`, which has the old run's figures by node. */
void jr_draw_flamegraph_of_changes(JrReading *reading, const JrOptions *options, JrTree tree,
                                   const JrFigures *before);

#endif
