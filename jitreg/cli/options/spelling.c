/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finding the word that the user meant to type. */
#include "jitreg/cli/options/spelling.h"

#include <string.h>
#include <sys/param.h>

enum {
    WORD_MAX = 32,
    NEAR = 2
};

/* Levenshtein's distance. */
static size_t distance(const char *a, const char *b)
{
    size_t row[WORD_MAX + 1] = {0};
    size_t size = strnlen(b, WORD_MAX);
    for (size_t j = 0; j <= size; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= size; j++) {
            size_t replaced = diagonal + (*a != b[j - 1]);
            size_t skipped = MIN(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = MIN(replaced, skipped);
        }
    }
    return row[size];
}

void jr_spelling_offer(JrSpelling *spelling, const char *word)
{
    size_t size = strlen(spelling->typed);
    size_t edits =
        size && strncmp(word, spelling->typed, size) == 0 ? 1 : distance(spelling->typed, word);
    if (edits <= NEAR && edits < strlen(word) && (!spelling->best || edits < spelling->distance)) {
        spelling->best = word;
        spelling->distance = edits;
    }
}
