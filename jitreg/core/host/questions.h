/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Overhearing what a translation asks through VG_(jit_ask) and VG_(jit_ask_each_run). */
#ifndef JITREG_CORE_HOST_QUESTIONS_H
#define JITREG_CORE_HOST_QUESTIONS_H

#include "jitreg/core/pub_tool_jit.h"

/* The asker gets what the listener gives in place of `answer`. NULL ends the listening. */
void jr_questions_listen(UWord (*listener)(JitQuestion question, UWord first, UWord second,
                                           UWord answer, Bool is_for_each_run));

/* If not, a question whose answer is only for the listener need not be asked. */
Bool jr_questions_are_heard(void);

#endif
