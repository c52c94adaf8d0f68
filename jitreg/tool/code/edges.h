/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The calls from each instruction, and its jumps that may leave its function, by target. */
#ifndef JITREG_TOOL_CODE_EDGES_H
#define JITREG_TOOL_CODE_EDGES_H

#include "pub_tool_basics.h"

typedef struct {
    Addr address;
    UInt function;
    UInt body; /* 0 if it is not known */
    Bool is_entry;
    Bool is_stub;
} Target;

typedef struct {
    UInt site; /* an instruction; 0 if the call came from none that is counted */
    Bool is_jump;
    /* The rest is for the functions below. */
    Bool is_entry;
    Addr address;
    UInt landing; /* in generated code; else there is a `body` or a `function` */
    UInt body;
    UInt function;
    UInt counter;
    UInt next;    /* with the same landing */
    UInt unloads; /* when it was last found */
} Edge;

/* Ids run from 1 to edges_last(). The array moves when one is added. */
extern Edge *edges;
UInt edges_last(void);

/* For a target that is known while translating. The site's translations are discarded when that
 * target's code is. */
UInt edges_find(UInt site, Addr target, Bool is_jump);

/* The helpers for other targets: they count one pass. */
void edges_count_call(UWord site, Addr target);
void edges_count_jump(UWord site, Addr target);

/* Each counts a call that comes from no counted instruction. */
void edges_count_arrival(Addr target);
void edges_count_function(UInt function);

/* The landing is no longer open. Call it only where translations may be discarded. */
void edges_close(UInt landing);

/* Objects have been unmapped. */
void edges_forget_objects(void);

/* Landings must have their bodies by now. */
Target edges_target(UInt id);

/* The same, but for a linker's stub that has always led to one function, that function. */
Target edges_final_target(UInt id);

/* Whether the edge leaves such a stub, and so only repeats what its callers' edges say. */
Bool edges_is_implied(UInt id);

#endif
