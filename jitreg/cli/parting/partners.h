/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which thread of an old run is which of a new one. Threads of one name pair in the order of their
 * creation, and then so do those that are left. */
#ifndef JITREG_CLI_PARTING_PARTNERS_H
#define JITREG_CLI_PARTING_PARTNERS_H

#include "jitreg/trace/trace.h"

#define JR_NO_PARTNER UINT32_MAX

/* Start with zeros. The arrays have the old run first. */
typedef struct {
    JrMap names[2];    /* a thread, to its name's text id plus one */
    JrMap partners[2]; /* a thread, to the other run's plus one */
} JrPartners;

/* Give it the old trace and then the new, which must share their functions. */
void jr_partners_add(JrPartners *partners, const JrTrace *trace, bool is_new);

/* The other run's thread. One that is left over pairs with its own number, if that is free. */
uint32_t jr_partners_find(const JrPartners *partners, uint32_t thread, bool is_new);

/* A text id. */
uint32_t jr_partners_name(const JrPartners *partners, uint32_t thread, bool is_new);

void jr_partners_free(JrPartners *partners);

#endif
