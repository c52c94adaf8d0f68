/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Mending two faults in the line records of V8's jitdumps.
 *
 * Node 20 frees a script's path before it writes it, so that malloc's links lie over the first 16
 * bytes. The length and the rest are intact, and the names of earlier loads have the whole path.
 *
 * The rows of baseline code have offsets into the bytecode, so only the first is right. */
#ifndef JITREG_DEBUGINFO_V8_RECORDS_H
#define JITREG_DEBUGINFO_V8_RECORDS_H

#include "jitreg/base/strings.h"
#include "jitreg/registry/published.h"

/* The scripts of one dump. All zeros is its start. */
typedef struct {
    JrStrings paths;
    JrMap by_remains; /* a hash of what survives of a path, to its id */
    bool is_partial;  /* some are missing, for want of memory or past the limit of 65,536 */
} JrV8Scripts;

/* Call it for each load, with the body of its line record from the count of rows on, or NULL. That
 * is changed in place. A path is restored only if exactly one script fits; other damage stays. Does
 * nothing unless the load has the name of a JavaScript function. */
void jr_v8_mend(JrV8Scripts *scripts, const JrAllocator *allocator, const JrSymbol *load,
                uint8_t *record, size_t size);

void jr_v8_scripts_free(JrV8Scripts *scripts, const JrAllocator *allocator);

#endif
