/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The annotated listing of a function, for people or as JSON. Each writes to stdout. */
#ifndef JITREG_CLI_CODE_LISTING_H
#define JITREG_CLI_CODE_LISTING_H

#include "jitreg/cli/code/disassembler.h"
#include "jitreg/cli/code/emitters.h"
#include "jitreg/cli/code/sources.h"
#include "jitreg/cli/code/targets.h"
#include "jitreg/cli/code/versions.h"

typedef struct {
    JrCode *code;
    const JrFunctions *functions;
    JrDisassembler *disassembler;
    JrSources *sources;
    JrTargets targets;
    JrEmitterView emitters;
    unsigned width; /* of a line of text */
    bool folds;
} JrLister;

JrLister jr_lister_new(JrCode *code, JrReading *reading, const JrOptions *options);
void jr_lister_free(JrLister *lister);

void jr_listing_print(JrLister *lister, const JrVersions *versions);

/* An object for each version, with commas between them. */
void jr_listing_print_json(JrLister *lister, const JrVersions *versions);

#endif
