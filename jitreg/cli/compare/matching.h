/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which function of the new run is which of the old. docs/gate.md has the rules. */
#ifndef JITREG_CLI_COMPARE_MATCHING_H
#define JITREG_CLI_COMPARE_MATCHING_H

#include "jitreg/base/strings.h"

enum {
    JR_OLD,
    JR_NEW
};

/* Code that ran on one side. Candidates that differ only in `function` are tiers of one function.
 */
typedef struct {
    uint32_t function; /* the caller's own */
    uint32_t side;
    uint32_t stem; /* these two are texts */
    uint32_t path;
    uint64_t line;
    uint64_t column;
    /* The results */
    uint32_t match;    /* the same number, from 1, for all that belong in one row */
    bool is_doubtful;  /* that row holds several functions, which cannot be told apart */
    bool has_namesake; /* another row has its stem */
} JrCandidate;

/* Fills in the results, and gives the number of matches. Reorders the candidates. `texts` holds
 * each path. Takes n log n steps for each component of the deepest path, of which 64 count. */
uint32_t jr_match(JrCandidate *candidates, size_t count, const JrStrings *texts);

#endif
