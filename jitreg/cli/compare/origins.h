/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the name of generated code says about the source function that it came from. */
#ifndef JITREG_CLI_COMPARE_ORIGINS_H
#define JITREG_CLI_COMPARE_ORIGINS_H

#include <stdint.h>

/* The tiers of one function have the same origin. When its source moves, its stem stays. */
typedef struct {
    char *stem; /* the name without tier, serial number and place */
    char *path; /* "" if the name has none */
    /* 0 if the name has none. A hidden class of Java has its address for a line, since that too
     * tells the order in which namesakes were made. */
    uint64_t line;
    uint64_t column;
} JrOrigin;

/* Takes any text. One in no known form is all stem. */
JrOrigin jr_origin_of(const char *name);
void jr_origin_free(JrOrigin *origin);

#endif
