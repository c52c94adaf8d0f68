/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What to note when control or the stack pointer moves, and how notes lead to a frame's caller. */
#ifndef JITREG_CALLERS_CALLERS_H
#define JITREG_CALLERS_CALLERS_H

#include "jitreg/callers/notes.h"

enum {
    JR_CALLS_NEAR = 4096,        /* a stack pointer that moves no further stays on its stack */
    JR_CALLS_FRAME_MAX = 8 << 20 /* the largest frame that can be crossed */
};

typedef struct {
    /* False if the word cannot be read. */
    bool (*read)(void *context, uint64_t address, uint64_t *word);
    bool (*is_code)(void *context, uint64_t address);
    void *context;
} JrMemory;

/* The frame `from` jumped to code without unwind data. `caller` is its caller, or NULL if unknown.
 * With `is_shown`, a frame that it left on the stack appears in backtraces. */
void jr_calls_jumped(JrNotes *notes, const JrMemory *memory, const JrRegisters *from,
                     const JrRegisters *caller, bool is_shown);

/* Whether a jump to `target` stands for a return from a noted call, as after longjmp. */
bool jr_calls_resumes(JrNotes *notes, uint64_t sp, uint64_t target);

/* With a link register: control is back at `pc`, so a call that was to return there has ended. */
void jr_calls_returned(JrNotes *notes, uint64_t sp, uint64_t pc);

/* With a link register: code that holds `lr` in it and `sp` is no callee of a call noted there with
 * another return address. An exception has ended that call. */
void jr_calls_settle(JrNotes *notes, uint64_t sp, uint64_t lr);

/* A frame record that holds these two values was built at `address`. */
void jr_calls_recorded(JrNotes *notes, uint64_t address, uint64_t fp, uint64_t return_address);

/* The stack pointer was loaded with an unrelated value: it may be on another stack now. */
void jr_calls_pivoted(JrNotes *notes, uint64_t old_sp, uint64_t sp);

/* If `frame` is what a signal handler returns to, turns it into the interrupted frame. */
bool jr_calls_leave_signal(JrNotes *notes, JrRegisters *frame);

/* Turns a frame of code without unwind data into its caller. False if that is unknown or would lie
 * above `limit`. */
bool jr_calls_step(JrNotes *notes, const JrMemory *memory, JrRegisters *frame, uint64_t limit);

#endif
