/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jitreg/core/host/questions.h"

static UWord (*overhear)(JitQuestion, UWord, UWord, UWord, Bool);

void jr_questions_listen(UWord (*listener)(JitQuestion, UWord, UWord, UWord, Bool))
{
    overhear = listener;
}

Bool jr_questions_are_heard(void)
{
    return overhear != NULL;
}

UWord VG_(jit_ask)(JitQuestion question, UWord first, UWord second)
{
    UWord answer = question(first, second);
    return overhear ? overhear(question, first, second, answer, False) : answer;
}

UWord VG_(jit_ask_each_run)(JitQuestion question, UWord first, UWord second)
{
    UWord answer = question(first, second);
    return overhear ? overhear(question, first, second, answer, True) : answer;
}
