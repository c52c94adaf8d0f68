/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the user types after "/": a glob for any part of a text, which ignores case unless it has
 * capitals. */
#ifndef JITREG_CLI_BROWSE_SEARCH_H
#define JITREG_CLI_BROWSE_SEARCH_H

#include "jitreg/cli/console/buffer.h"
#include "jitreg/trace/functions.h"

typedef struct {
    char *glob;
    bool ignores_case;
    JrBuffer text;
    const JrFunctions *functions;
    uint8_t *verdicts; /* by function: 0 before it is tried, then 1 plus whether it matches */
} JrSearch;

JrSearch jr_search_new(const char *typed, const JrFunctions *functions);
void jr_search_free(JrSearch *search);

bool jr_search_text(JrSearch *search, const char *text, size_t size);

/* Tries its name, and the last parts of the paths of its object and its source. */
bool jr_search_function(JrSearch *search, uint32_t function);

#endif
