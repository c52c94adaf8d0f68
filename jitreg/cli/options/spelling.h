/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding the word that the user meant to type. */
#ifndef JITREG_CLI_OPTIONS_SPELLING_H
#define JITREG_CLI_OPTIONS_SPELLING_H

#include <stddef.h>

/* Start with zeros and `typed`. `best` stays NULL until a near word is offered. */
typedef struct {
    const char *typed;
    const char *best;
    size_t distance;
} JrSpelling;

void jr_spelling_offer(JrSpelling *spelling, const char *word);

#endif
