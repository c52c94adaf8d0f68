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
    JR_ON_NAMING,
    /* `entry` is about to move, so that it starts at `to`. */
    JR_ON_MOVING,
    /* `entry` is about to be unregistered, with any others that were published together. */
    JR_ON_REMOVING,
    /* The range has gained or lost `entry`, as `change` says. */
    JR_ON_CHANGED,
    /* The addition in `change`, which was told before, now has all its lines and unwind rules. */
    JR_ON_ADDED,
    /* The entry with just this range was registered again, so its code may be new. */
    JR_ON_RENEWED,
    /* The range, in an entry that was added earlier, has been given a source line. */
    JR_ON_LINE,

    /* An unmapping gives these three in turn, and then JR_ON_CLEARED. The first comes even under
     * --jit-sources=none, and the second only if the range `had_code`. The range still has its
     * names, and a listener to the third may change names. */
    JR_ON_UNMAPPING,
    JR_ON_CODE_GONE,
    JR_ON_UNMAPPED,

    /* The range has no code and no names any more. */
    JR_ON_CLEARED,

    /* The guest has made the range executable, and can have written it. It is no thread's stack. */
    JR_ON_EXECUTABLE
} JrNameEventKind;

/* Valid during the call. */
typedef struct {
    JrNameEventKind kind;
    Addr start, end;
    const JitEntry *entry;  /* JR_ON_MOVING, JR_ON_REMOVING, JR_ON_CHANGED and JR_ON_ADDED */
    const JrChange *change; /* JR_ON_CHANGED and JR_ON_ADDED */
    bool is_gone;     /* JR_ON_ADDED: it names code that was unmapped, and is retired at once */
    bool had_code;    /* JR_ON_UNMAPPING: the range may have held translated code */
    bool is_given_up; /* JR_ON_CHANGED: the entry was unregistered or has moved, not covered */
    Addr to;          /* JR_ON_MOVING */
} JrNameEvent;

typedef void JrListener(const JrNameEvent *event);

/* For the rest of the run. There is no limit to their number. */
void jr_events_listen(JrListener *listener);

/* It costs one call for each listener. */
void jr_events_tell(JrNameEvent event);

#endif
