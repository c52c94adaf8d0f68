/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The functions that instrumented code calls at each transfer of control. */
#ifndef JITREG_TOOL_INSTRUMENT_HELPERS_H
#define JITREG_TOOL_INSTRUMENT_HELPERS_H

#include "pub_tool_basics.h"

/* Stand-ins for the first three helpers, by which a return bypasses the dispatcher; see
 * shortcuts.h. */
typedef struct {
    const void *call_known;
    const void *call;
    const void *ret;
} Shortcuts;

/* `sp` is as the instruction left it. `count` is the number of instructions, this one included,
 * that the clock has not yet been given. */
typedef struct Helpers {
    /* The first is for a callee that was looked up while translating. */
    void (*call_known)(Addr sp, Addr return_address, UWord function, UWord count);
    void (*call)(Addr sp, Addr return_address, Addr target, UWord count);
    void (*ret)(Addr sp, Addr target, UWord count);
    void (*jump)(Addr sp, Addr target);
    const Shortcuts *shortcuts; /* or NULL */
} Helpers;

/* They suit every mode and filter. The quick ones of a mode fall back on them. */
extern const Helpers general_helpers;

void helper_call_known(Addr sp, Addr return_address, UWord function, UWord count);
void helper_call(Addr sp, Addr return_address, Addr target, UWord count);
void helper_ret(Addr sp, Addr target, UWord count);
void helper_jump(Addr sp, Addr target);

/* As helper_jump, for code that runs on into a function of --values in the middle of a block. */
void helper_run_on(Addr sp, Addr target);

/* As jr_shadow_pivot and jr_shadow_shift. */
void helper_pivot(Addr old_sp, Addr new_sp);
void helper_shift(Addr old_sp);

#endif
