/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The counters that translations add to. Each thread has its own value of each.
 *
 * A counter stands for one stretch of a block, between its exits. Its *terms* say what follows from
 * one pass: that these instructions ran, that this branch was taken. An exit is not counted where
 * it is taken. Its term is added by the stretch before it, and taken back by the one after. */
#ifndef JITREG_TOOL_CODE_COUNTERS_H
#define JITREG_TOOL_CODE_COUNTERS_H

#include "pub_tool_basics.h"

#include "pub_tool_guest.h"

#include "jitreg/tool/code/room.h"

typedef enum {
    TERM_RAN,   /* of an instruction */
    TERM_TAKEN, /* likewise */
    TERM_EDGE,
    TERM_KINDS
} TermKind;

typedef struct {
    UInt id : ROOM_ID_BITS;
    UInt kind : 2;
    UInt takes_back : 1;
} Term;

/* The running thread's values, by counter. It moves whenever a counter is added, or another thread
 * is chosen. Item 0 is no counter: a stretch that can fault puts its own number there. */
extern ULong *counters_now;

/* Translations find a copy of that pointer here, in the guest state's second shadow. */
enum {
    COUNTERS_OFFSET = 2 * sizeof(VexGuestArchState)
};

/* Renews that copy for the running thread. Call it whenever guest code is about to run. */
void counters_publish(void);

/* The counter with these terms, in order of execution. The first `settled` of them hold as soon as
 * the stretch begins, which it does in or just after the instruction at `start`. */
UInt counters_find(const Term *terms, UInt count, UInt settled, Addr start);

const Term *counters_terms(UInt counter, UInt *count);

/* The instruction at `address` has faulted, so the rest of its stretch did not run. */
void counters_fault(Addr address);

/* From now on this thread counts. With 0, nothing does. */
void counters_choose(UInt thread);

/* The thread, which is not chosen, will count no more. */
void counters_end_thread(UInt thread);

/* Forgets all threads and their values, and chooses none. Call it first. */
void counters_clear(void);

typedef struct {
    ULong value;
    UInt counter;
} Tally;

/* Visits each thread that has counted, with its values that are not 0. Once many have ended, the
 * further ones that end are added up as thread 0. */
void counters_visit(void (*visit)(UInt thread, const Tally *tallies, SizeT count));

#endif
