/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The output of one process, in any mode: all the files that its options name.
 *
 * They are claimed before the guest runs and stay open until it ends, even across an exec. So
 * nothing that the guest does to its root, its user or its limits on descriptors takes them away,
 * and no other run replaces them. */
#ifndef JITREG_TOOL_OUTPUT_OUTPUT_H
#define JITREG_TOOL_OUTPUT_OUTPUT_H

#include "jitreg/tool/output/recording.h"

enum {
    OUTPUT_EXTRAS_MAX = 2
};

/* An option that names a file. */
typedef struct {
    const HChar *name;
    const HChar *pattern;
} FileOption;

typedef struct {
    Recording recording;
    File extras[OUTPUT_EXTRAS_MAX];
    ULong run_start; /* of the first process, by the clock of its files */
    ULong ids;       /* the last context or block that has been written */
    ULong snapshots; /* taken so far */
} Output;

/* Call it once, before the rest. `extras` is NULL, or has OUTPUT_EXTRAS_MAX places for the files
 * that the mode writes beside the recording. Unused places come last, and have no name. */
void output_start(const FileOption *extras);

/* If one of the files cannot be had, these three say why and leave `output` with none. */

/* For the first process. If it fails, it has changed no file. */
void output_claim(Output *output);
/* For any other. Lets go of the parent's files without touching them. */
void output_claim_for_child(Output *output);
/* For a later program of the same process, once `output` has been restored. */
void output_reclaim(Output *output);

/* Claims PATH.NUMBER beside `base`, or a name like it that is not in use and that this run has not
 * written. Gives an error as file.h has them. */
Int output_claim_numbered(const Output *output, const File *base, ULong number, File *file);

/* At the end of a process that has forked: says how to read its children's files too. */
void output_announce_children(const Output *output);

/* Whether the files stay open in the program that is about to be executed. */
void output_keep_across_exec(const Output *output, Bool keep);
void output_hand_over(Output *output, Handover *handover);

#endif
