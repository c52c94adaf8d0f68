/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What happens to generated code and its names, and the listeners that are told of it.
 *
 * Events come only where translations may be discarded. Each goes to every listener, in the order
 * in which they were added, so a listener ignores the kinds that it does not need. A listener may
 * look things up, but may change names only where the kind says so. Ranges exclude their end. */
#ifndef JITREG_CORE_NAMES_EVENTS_H
#define JITREG_CORE_NAMES_EVENTS_H

#include <stdbool.h>

#include "pub_core_basics.h"

#include "jitreg/registry/registry.h"

typedef enum {
    /* The range is about to be given a name, by an addition or a move that may yet be refused. */
    JR_EVENT_NAMING,
    /* `entry` is about to move. */
    JR_EVENT_MOVING,
    /* The range has gained or lost `entry`, as `change` says. */
    JR_EVENT_CHANGED,
    /* The addition in `change`, which was told before, now has all its lines and unwind rules. */
    JR_EVENT_ADDED,

    /* An unmapping gives these three in turn, and then JR_EVENT_CLEARED. The first comes even under
     * --jit-sources=none, and the second only if the range `had_code`. The range still has its
     * names, and a listener to the third may change names. */
    JR_EVENT_UNMAPPING,
    JR_EVENT_CODE_GONE,
    JR_EVENT_UNMAPPED,

    /* The range has no code and no names any more. */
    JR_EVENT_CLEARED
} JrEventKind;

/* Valid during the call. */
typedef struct {
    JrEventKind kind;
    Addr start, end;
    const JitEntry *entry;  /* JR_EVENT_MOVING, JR_EVENT_CHANGED and JR_EVENT_ADDED */
    const JrChange *change; /* JR_EVENT_CHANGED and JR_EVENT_ADDED */
    bool is_gone;  /* JR_EVENT_ADDED: it names code that was unmapped, and is retired at once */
    bool had_code; /* JR_EVENT_UNMAPPING: the range may have held translated code */
} JrEvent;

typedef void JrListener(const JrEvent *event);

/* For the rest of the run. There is no limit to their number. */
void jr_events_listen(JrListener *listener);

/* For names.c. It costs one call for each listener. */
void jr_events_tell(JrEvent event);

#endif
