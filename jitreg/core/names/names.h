/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The process's one registry of names. Channels change it through these functions, which tell the
 * listeners of events.h and discard the translations of what changed.
 *
 * So call them only where translations may be discarded: in a client request, after a system call,
 * in a channel's own callbacks, and never from a helper. Beyond that, costs and refusals are those
 * of registry/registry.h: a change that is refused changes nothing. */
#ifndef JITREG_CORE_NAMES_NAMES_H
#define JITREG_CORE_NAMES_NAMES_H

#include <stdbool.h>

#include "pub_core_basics.h"

#include "jitreg/core/names/channel.h"
#include "jitreg/registry/published.h"
#include "jitreg/registry/registry.h"

/* For looking things up, anywhere, and for attaching things to entries. */
JrRegistry *jr_names_registry(void);

typedef struct {
    JrRegistryStatus status;
    bool is_new; /* false if it was refused, or if the same entry was there already */
} JrAddition;

JrAddition jr_names_add(const JrRegistration *registration);

/* Adds a parser's symbol with the source, owner and lateness in `how`, and counts the result. */
JrAddition jr_names_add_symbol(JrTally *tally, const JrSymbol *symbol, JrRegistration how);

/* Between these, one entry may be added and given its lines. JR_ON_ADDED waits for the end. */
void jr_names_begin_addition(void);
void jr_names_end_addition(void);

/* After an addition that was not new: the entry stays, but its code may have been replaced. */
void jr_names_renew(Addr start, Addr end);

JrRegistryStatus jr_names_move(Addr from, Addr to);
JrRegistryStatus jr_names_remove(Addr start);

/* Retires every entry of `owner` that has a piece in the range. */
void jr_names_withdraw(uint32_t owner, Addr start, Addr end);

/* ---- For the wiring. Without these, names have no past and no lines. ---- */

void jr_names_use_epochs(JrEpochs epochs);

/* `release` gets an entry's JR_ATTACHMENT_LINES when the entry is freed. */
void jr_names_release_lines_with(void (*release)(void *lines));

#endif
