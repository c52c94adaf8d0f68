/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Part of `jitreg diff`: which function of the new trace is which of the old. */
#ifndef JITREG_CLI_COMMANDS_DIFF_CHANGES_H
#define JITREG_CLI_COMMANDS_DIFF_CHANGES_H

#include "jitreg/trace/functions.h"

enum {
    JR_OLD,
    JR_NEW
};

/* The figures of a group of JR_BY_NAME in each trace. */
typedef struct {
    uint32_t function;
    bool is_in[2];
    bool has_namesake; /* so only its file tells it from another change */
    uint64_t values[2];
    uint64_t calls[2];
} JrFunctionChange;

/* Joins the changes that are one function under two paths, and gives how many are left. A name
 * that each trace has once is one function wherever it lies. Namesakes go by the ends of their
 * paths, since two builds seldom lie in one directory. */
size_t jr_changes_join(JrFunctionChange *changes, size_t count, const JrFunctions *functions);

#endif
