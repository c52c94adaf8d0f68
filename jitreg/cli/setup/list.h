/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A growing list of strings, in the form that exec takes. */
#ifndef JITREG_CLI_SETUP_LIST_H
#define JITREG_CLI_SETUP_LIST_H

#include <stdbool.h>
#include <stddef.h>

#include "jitreg/cli/console/messages.h"

/* Starts as zeros, and owns its strings. Unless it is empty, `at[count]` is NULL. */
typedef struct {
    char **at;
    size_t count;
    size_t capacity;
} JrList;

JR_PRINTF(2) void jr_list_add(JrList *words, const char *format, ...);
void jr_list_add_all(JrList *words, char *const *from, size_t count);

/* Adds what lies between the white space of `text`, which may be NULL. */
void jr_list_split(JrList *words, const char *text);

/* Whether a word matches one of the globs, which have one space between them. */
bool jr_list_match(const JrList *words, const char *globs);

/* A new string that a shell reads as these words. In NAME=VALUE only the value is quoted. */
char *jr_list_for_shell(const JrList *words);

void jr_list_free(JrList *words);

#endif
