/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the checks find, as errors of whichever tool is running.
 *
 * They join the tool's own kinds of error, so Valgrind counts, suppresses and prints them like any
 * other. A tool that has no errors gets only these. */
#ifndef JITREG_CORE_CHECKS_FINDINGS_H
#define JITREG_CORE_CHECKS_FINDINGS_H

#include <stdbool.h>

#include "pub_core_basics.h"

#include "pub_core_execontext.h"

#include "jitreg/callers/notes.h"

typedef enum {
    JR_FINDING_STALE,
    JR_FINDING_REGISTER,
    JR_FINDING_ALIGNMENT,
    JR_FINDING_KINDS
} JrFindingKind;

enum {
    JR_FINDING_LINES_MAX = 24
};

/* It begins with no lines. The first line is the headline. */
typedef struct {
    JrFindingKind kind;
    Addr caller; /* if the place is a call, and not only the instruction that it reached */
    const HChar *old_name; /* for the innermost frame, which has none any more; or NULL */
    /* The rest is private. */
    uint64_t place;
    UInt count;
    bool is_kept; /* Valgrind has a copy, which owns the lines */
    struct {
        HChar *text;
        ExeContext *stack;
    } lines[JR_FINDING_LINES_MAX];
} JrFinding;

/* While options are read, because Valgrind refuses some options for a tool without errors. */
void jr_findings_expect(bool yes);

/* Before suppressions are read. A tool with errors accepts ours in them even if none is expected.
 */
void jr_findings_start(void);

/* Adds a line, and below it `stack` unless that is NULL. */
void jr_finding_add(JrFinding *finding, ExeContext *stack, const HChar *format, ...)
    PRINTF_CHECK(3, 4);

/* Records the error in the running thread, with the stack that unwinds from `place`, and frees its
 * lines. A headline is printed once for each instruction and `caller`, whatever the outer frames.
 */
void jr_finding_report(JrFinding *finding, JrRegisters place);

/* Prints the lines as part of another message, as text or XML, and frees them. */
void jr_finding_print_aside(JrFinding *finding);

/* The thread's registers, and the stack that it would have with others. */
JrRegisters jr_findings_registers(ThreadId tid);
ExeContext *jr_findings_stack(ThreadId tid, JrRegisters place);

/* Given the registers just after the call at `pc`, those before it, as far as unwinding cares. */
JrRegisters jr_findings_before_call(JrRegisters after, Addr pc);

/* The name of the function at `a`, or words that stand in for it. Valid until the next lookup. */
const HChar *jr_findings_function(Addr a);

#endif
